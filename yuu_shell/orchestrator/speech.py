"""Where speech lands. Words go where the caret was when they were said, however late they come."""

import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from yuu_shell.dictation.messages import Began, Final, Paused
from yuu_shell.orchestrator.anchors import Anchors
from yuu_shell.orchestrator.microphone import Microphone
from yuu_shell.scene.changes import PutRecord, Remove
from yuu_shell.scene.entities import new_id
from yuu_shell.scene.plan_records import Unsent
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import dictate, rewrite, unsay
from yuu_shell.scene.view import Caret, View

_MOST_TO_SCRATCH = 50


@dataclass(eq=False)
class _Claim:
    take: Callable[[str], None]
    retract: Callable[[str], None]


class Speech:
    def __init__(self, scene: Scene, view: View, microphone: Microphone) -> None:
        self._scene, self._view, self._microphone = scene, view, microphone
        self._claims: list[_Claim] = []
        self._anchors = Anchors(scene)
        self._said: deque[tuple[str, str]] = deque(maxlen=_MOST_TO_SCRATCH)
        self.hands_free = False
        self.on_send: Callable[[], object] = lambda: None
        microphone.on_words, view.on_leaving = self._hear, self._leave

    @property
    def partial(self) -> str:
        """The words on their way to the caret."""
        return "" if self._claims else self._microphone.partial

    @property
    def owed(self) -> bool:
        """Something has been said that has not come yet."""
        return bool(self._anchors)

    def insist(self) -> bool:
        """While the recogniser is failing, a second Enter sends without the words that the first is waiting for."""
        if stuck := bool(self._claims and self._microphone.model_error):
            self._microphone.stop_waiting()
        return stuck

    def claim(
        self, take: Callable[[str], None], then: Callable[[], None], retract: Callable[[str], None] = lambda _: None
    ) -> None:
        """`take` gets the words that have been said and have not come yet; `then` follows the last of them."""

        def settled() -> None:
            self._claims.remove(claim)
            then()

        self._claims.append(claim := _Claim(take, retract))
        self._microphone.settle(settled)

    def write(self, words: str, caret: Caret) -> None:
        """Each utterance is a step to undo."""
        self._rewrite(caret, lambda text: dictate(text, words, caret.from_end, caret.selected))

    def _rewrite(self, caret: Caret, edit: Callable[[str], str]) -> None:
        if caret.comment and caret.id in self._scene.plans:
            old = self._scene.records(caret.id, Unsent).get(caret.comment) or Unsent(caret.id, caret.comment)
            self._scene.change("speech", "durable", [PutRecord(replace(old, text=edit(old.text)))])
        elif target := self._scene.entities.get(caret.id):
            self._scene.change("speech", "undoable", [rewrite(target, edit(target.text))], step=new_id())

    def _hear(self, heard: Began | Paused | Final | None) -> None:
        """None says that no more will come."""
        match heard:
            case Began():
                self._anchors.drop_at(self._view.caret)
            case Paused(on):
                self._anchors.paused = on
            case Final():
                self._take(heard, self._anchors.lift())
            case None:
                self._anchors.clear()

    def _take(self, final: Final, anchor: Caret | None) -> None:
        command = re.sub(r"\W", "", final.text.lower()) if self.hands_free and final.alone else ""
        words = "\n" if command in ("newline", "knewline") else final.text
        if command in ("sendit", "sentit"):
            # With a claim, Enter has just been pressed as well, or the caret has gone.
            if not self._claims:
                self.on_send()
        elif command in ("scratchthat", "scratchedthat"):
            self._scratch()
        elif words and self._claims:
            self._said.append(("", words))
            self._claims[0].take(words)
        elif words:
            caret = self._view.caret
            caret = anchor if anchor and anchor.id == caret.id and not caret.comment else caret
            self._said.append((caret.id, words))
            if caret == self._view.caret:
                self._view.caret = replace(caret, selected=0)
            self.write(words, caret)

    def _scratch(self) -> None:
        """Takes the last utterance back, unless the hand has changed it."""
        if not self._said:
            return
        id, words = self._said.pop()
        if self._claims:
            self._claims[0].retract(words)
        target = self._scene.entities.get(id)
        if target and (self._claims or id == self._view.caret.id):
            self._rewrite(self._view.caret if id == self._view.caret.id else Caret(id), lambda text: unsay(text, words))
        if not self._claims and not (target and words in target.text):
            self._said.clear()

    def _leave(self, caret: Caret) -> None:
        def take(words: str) -> None:
            self.write(words, replace(caret, selected=0) if caret.id in self._scene.entities else Caret())

        def discard_if_blank() -> None:
            note = self._scene.entities.get(caret.id)
            unused = note and note.kind == "text" and not note.text and not self._scene.is_linked(note.id)
            if unused and self._view.caret.id != caret.id:
                self._scene.change("user", "undoable", [Remove(caret.id)], step=f"blank {caret.id}")

        self.claim(take, discard_if_blank)
