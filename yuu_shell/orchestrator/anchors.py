"""Where each utterance that is on its way will land: at the caret as it was when the user began to say it."""

from collections import deque
from dataclasses import dataclass

from yuu_shell.scene.changes import Change, Operation, Splice
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.view import Caret


@dataclass
class _Anchor:
    id: str
    at: int
    selected: int


class Anchors:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._anchors: deque[_Anchor] = deque()
        self.paused = True
        """Typing during speech goes before its words, as the screen shows. Typing after it follows them."""
        scene.listeners.append(self._carry)

    def __bool__(self) -> bool:
        return bool(self._anchors)

    def drop_at(self, caret: Caret) -> None:
        at = max(0, len(self._scene.entities[caret.id].text) - caret.from_end)
        self._anchors.append(_Anchor(caret.id, at, caret.selected))

    def lift(self) -> Caret | None:
        """The oldest."""
        anchor = self._anchors.popleft() if self._anchors else None
        if anchor and (entity := self._scene.entities.get(anchor.id)):
            return Caret(anchor.id, max(0, len(entity.text) - anchor.at), anchor.selected)
        return None

    def clear(self) -> None:
        self._anchors.clear()

    def _carry(self, change: Change, _: list[Operation]) -> None:
        for anchor in self._anchors:
            for splice in (op for op in change.operations if isinstance(op, Splice) and op.id == anchor.id):
                speaking = anchor is self._anchors[-1] and not self.paused
                anchor.selected = 0
                if splice.start < anchor.at or (splice.start == anchor.at and (speaking or change.origin == "speech")):
                    anchor.at = max(anchor.at, splice.end) + len(splice.text) - (splice.end - splice.start)
