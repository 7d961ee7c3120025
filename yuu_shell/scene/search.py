"""Full-text search of the scene."""

import heapq
import re
import unicodedata
from bisect import bisect_right

import msgspec

from yuu_shell.scene import plan_text
from yuu_shell.scene.changes import Change, Operation, touched
from yuu_shell.scene.entities import FIXTURES, Entity, Kind
from yuu_shell.scene.plan_records import Thread
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import label, shorten

_MOST = 50
# Latin, Greek and Cyrillic accents, and Hebrew and Arabic vowel marks: people leave them out when they search.
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670\ufe0f]")


class Hit(msgspec.Struct):
    id: str
    kind: Kind
    title: str
    snippet: str
    words: str
    """What matched, as it is written there."""
    turn: str
    """The turn that the snippet is from, if it is from one."""
    parked: bool


class Found(msgspec.Struct):
    count: int
    hits: list[Hit]


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _MARKS.sub("", unicodedata.normalize("NFKD", text.casefold())))


class Search:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._folded: dict[str, str] = {}
        self._stale: set[str] | None = None
        """None until the first search, so that a scene that is never searched pays nothing."""
        scene.listeners.append(self._note)

    def find(self, query: str) -> Found:
        """Entities with every word in them. The phrase itself comes first, and then the nearer the start the better."""
        self._catch_up()
        words, folded = fold(query).split(), self._folded
        if not words:
            return Found(0, [])
        longest, *others = sorted(set(words), key=len, reverse=True)
        ids = [id for id, text in folded.items() if longest in text]
        for word in others:
            ids = [id for id in ids if word in folded[id]]
        phrase = " ".join(words)
        best = heapq.nsmallest(_MOST, ids, key=lambda id: folded[id].find(phrase) % (1 << 40))
        return Found(len(ids), [self._hit(id, phrase if phrase in folded[id] else longest) for id in best])

    def _catch_up(self) -> None:
        scene = self._scene
        for id in scene.entities if self._stale is None else self._stale:
            if not (entity := scene.entities.get(id)) or id in FIXTURES:
                self._folded.pop(id, None)
            elif entity.kind == "text" and not scene.is_linked(id):
                self._folded[id] = fold(entity.text)
            else:
                self._folded[id] = fold("\n".join(text for _, text in self._passages(entity)))
        self._stale = set()

    def _passages(self, entity: Entity) -> list[tuple[str, str]]:
        own = [entity.title, entity.text, entity.address]
        if entity.kind == "plan":
            own[1:2] = plan_text.sections(entity.text).values()
            own += [said.text for thread in self._scene.records(entity.id, Thread).values() for said in thread.comments]
        labels = [link.label for link in self._scene.links_of(entity.id) if link.source == entity.id]
        turns = self._scene.turns_of(entity.id).values()
        said = [(turn.id, text) for turn in turns for text in (turn.thought, turn.reply)]
        return [("", text) for text in own + labels if text] + said

    def _hit(self, id: str, word: str) -> Hit:
        entity = self._scene.entities[id]
        turn, text = next((passage for passage in self._passages(entity) if word in fold(passage[1])), ("", ""))
        line = next((line for line in text.splitlines() if word in fold(line)), "")
        at, places = fold(line).find(word), range(len(line) + 1)
        # Folding changes lengths, so a place in the folded line is found again by folding what comes before it.
        first, last = (bisect_right(places, end, key=lambda n: len(fold(line[:n]))) - 1 for end in (at, at + len(word)))
        start = (line.find(" ", first - 32, first) + 1 or first - 24) if first > 32 else 0
        snippet = ("…" if start else "") + shorten(re.sub(r"\*\*|`|^#+ ", "", line[start:]).strip(), 120)
        return Hit(id, entity.kind, label(entity), snippet, line[first:last], turn, entity.parked)

    def _note(self, change: Change, inverse: list[Operation]) -> None:
        if self._stale is not None:
            self._stale.update(filter(None, map(touched, change.operations + inverse)))
