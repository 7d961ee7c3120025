"""Where speech lands. Words go where the caret was when they were said, however late they come."""

import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from yuu_shell.dictation.messages import Final
from yuu_shell.orchestrator.microphone import Microphone
from yuu_shell.scene.changes import Remove
from yuu_shell.scene.entities import new_id
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import dictate, join, rewrite
from yuu_shell.scene.view import Caret, View

_MOST_TO_SCRATCH = 50


@dataclass(eq=False)
class _Claim:
    take: Callable[[str], None]


class Speech:
    def __init__(self, scene: Scene, view: View, microphone: Microphone) -> None:
        self._scene, self._view, self._microphone = scene, view, microphone
        self._claims: list[_Claim] = []
        self._written: deque[tuple[str, str]] = deque(maxlen=_MOST_TO_SCRATCH)
        self.hands_free = False
        self.on_send: Callable[[], object] = lambda: None
        microphone.on_words, view.on_leaving = self._hear, self._leave

    @property
    def partial(self) -> str:
        """The words on their way to the caret."""
        return "" if self._claims else self._microphone.partial

    def claim(self, take: Callable[[str], None], then: Callable[[], None]) -> None:
        """`take` gets the words that have been said and have not come yet; `then` follows the last of them."""

        def settled() -> None:
            self._claims.remove(claim)
            then()

        self._claims.append(claim := _Claim(take))
        self._microphone.settle(settled)

    def write(self, words: str, caret: Caret) -> None:
        """Each utterance is a step to undo."""
        if target := self._scene.entities.get(caret.id):
            splice = rewrite(target, dictate(target.text, words, caret.from_end, caret.selected))
            self._scene.change("speech", "undoable", [splice], step=new_id())
            self._written.append((caret.id, words))

    def _hear(self, final: Final) -> None:
        command = re.sub(r"\W", "", final.text.lower()) if self.hands_free and final.alone else ""
        words = "\n" if command in ("newline", "knewline") else final.text
        if command in ("sendit", "sentit"):
            # With a claim, Enter has just been pressed as well, or the caret has gone.
            if not self._claims:
                self.on_send()
        elif command in ("scratchthat", "scratchedthat"):
            if not self._claims:
                self._scratch()
        elif words and self._claims:
            self._claims[0].take(words)
        elif words:
            self.write(words, self._view.caret)
            self._view.caret = replace(self._view.caret, selected=0)

    def _scratch(self) -> None:
        """Takes the last utterance back, unless the hand has changed it."""
        caret = self._view.caret
        target = self._scene.entities[caret.id]
        id, words = self._written.pop() if self._written else ("", "")
        before, found, after = target.text.rpartition(words or "\0")
        if found and id == caret.id:
            text = before + after if words == "\n" else join(before.rstrip(" "), after.lstrip(" "))
            self._scene.change("speech", "undoable", [rewrite(target, text)], step=new_id())

    def _leave(self, caret: Caret) -> None:
        def take(words: str) -> None:
            self.write(words, replace(caret, selected=0) if caret.id in self._scene.entities else Caret())

        def discard_if_blank() -> None:
            note = self._scene.entities.get(caret.id)
            unused = note and note.kind == "text" and not note.text and not self._scene.is_linked(note.id)
            if unused and self._view.caret.id != caret.id:
                self._scene.change("user", "undoable", [Remove(caret.id)], step=f"blank {caret.id}")

        self.claim(take, discard_if_blank)
