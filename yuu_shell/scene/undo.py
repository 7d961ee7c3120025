"""Undo and redo, read from the stream of changes."""

from collections import deque
from collections.abc import Callable

from yuu_shell.scene.changes import Change, Operation, Splice
from yuu_shell.scene.scene import Scene

_STEPS = 1000
_TYPING_PAUSE = 2.0


class Undo:
    def __init__(self, scene: Scene, clock: Callable[[], float]) -> None:
        self._scene, self._clock = scene, clock
        self._done: deque[list[Operation]] = deque(maxlen=_STEPS)
        self._undone: deque[list[Operation]] = deque()
        self._last_step, self._last_time = "", 0.0
        scene.listeners.append(self._note)

    def undo(self) -> None:
        self._step(self._done, self._undone)

    def redo(self) -> None:
        self._step(self._undone, self._done)

    def _step(self, source: deque[list[Operation]], target: deque[list[Operation]]) -> None:
        self._last_step = ""
        if source:
            target.append(self._scene.change("user", "durable", source.pop()))

    def _note(self, change: Change, inverse: list[Operation]) -> None:
        """A run of typing in one entity is one step."""
        if change.durability != "undoable":
            return
        self._undone.clear()
        typed = inverse[0].id if len(inverse) == 1 and isinstance(inverse[0], Splice) else ""
        step = change.step or typed
        if step and step == self._last_step and (change.step or self._clock() - self._last_time < _TYPING_PAUSE):
            inverse = inverse + self._done.pop()
        self._done.append(inverse)
        self._last_step, self._last_time = step, self._clock()
