"""Undo and redo, read from the stream of changes."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from yuu_shell.scene.changes import Change, Operation, Select, Splice, touched
from yuu_shell.scene.entities import Entity
from yuu_shell.scene.scene import Scene

NUDGE = "nudge"
"""A step that goes on until the selection changes."""
_STEPS = 1000
_TYPING_PAUSE = 2.0


class _Step(NamedTuple):
    name: str
    operations: list[Operation]


class Undo:
    def __init__(self, scene: Scene, clock: Callable[[], float]) -> None:
        self._scene, self._clock = scene, clock
        self._done: deque[_Step] = deque(maxlen=_STEPS)
        self._undone: deque[_Step] = deque()
        self._last_time = 0.0
        scene.listeners.append(self._note)

    def undo(self) -> list[Entity]:
        """Gives the entities that it touched: as they are now or, if they are gone, as they were."""
        return self._step(self._done, self._undone)

    def redo(self) -> list[Entity]:
        return self._step(self._undone, self._done)

    def _step(self, source: deque[_Step], target: deque[_Step]) -> list[Entity]:
        self._last_time = float("-inf")
        if not source:
            return []
        name, operations = source.pop()
        ids, entities = dict.fromkeys(map(touched, operations)), self._scene.entities
        before = {id: entities.get(id) for id in ids}
        target.append(_Step(name, self._scene.change("user", "durable", operations)))
        return [entity for id in ids if (entity := entities.get(id) or before[id])]

    def _note(self, change: Change, inverse: list[Operation]) -> None:
        """A run of typing in one entity is one step."""
        if isinstance(change.operations[0], Select) and self._done and self._done[-1].name == NUDGE:
            self._done[-1] = self._done[-1]._replace(name="")
        if change.durability == "durable" and change.step:
            named = next((step for step in reversed(self._done) if step.name == change.step), None)
            if named:
                named.operations[:0] = inverse
        if change.durability != "undoable":
            return
        self._undone.clear()
        typed = inverse[0].id if len(inverse) == 1 and isinstance(inverse[0], Splice) else ""
        name, goes_on = change.step or typed, change.step or self._clock() - self._last_time < _TYPING_PAUSE
        if name and goes_on and self._done and self._done[-1].name == name:
            self._done[-1].operations[:0] = inverse
        else:
            self._done.append(_Step(name, list(inverse)))
        self._last_time = self._clock()
