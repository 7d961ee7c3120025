"""The scene, and the one way to change it."""

from collections.abc import Callable, Iterable

import msgspec
from msgspec.structs import asdict, replace

from yuu_shell.problem import Problem
from yuu_shell.scene.changes import (
    Change,
    DropTurn,
    Durability,
    Edit,
    Look,
    Operation,
    Origin,
    Put,
    PutTurn,
    Remove,
    SetTheme,
    Splice,
)
from yuu_shell.scene.entities import SCRATCHPAD, Camera, Entity, Kind, Theme, Turn, new_scratchpad

Listener = Callable[[Change, list[Operation]], None]
"""Hears each change, with the operations that would take it back."""


class Contents(msgspec.Struct, frozen=True):
    """A scene at one instant. It shares nothing that can change, so another thread may read it."""

    entities: list[Entity] = []
    turns: list[Turn] = []
    camera: Camera = Camera()
    theme: Theme = "light"


class Scene:
    def __init__(self, contents: Contents | None = None) -> None:
        contents = contents or Contents()
        self.camera, self.theme = contents.camera, contents.theme
        self.entities = {entity.id: entity for entity in contents.entities}
        self.entities.setdefault(SCRATCHPAD, new_scratchpad(self.camera))
        self.turns: dict[str, dict[str, Turn]] = {}
        """By conversation, then by id, oldest first."""
        for turn in contents.turns:
            self.turns.setdefault(turn.conversation, {})[turn.id] = turn
        self.top = max(entity.z for entity in self.entities.values())
        self.listeners: list[Listener] = []

    def contents(self) -> Contents:
        turns = [turn for turns in self.turns.values() for turn in turns.values()]
        return Contents(list(self.entities.values()), turns, self.camera, self.theme)

    def find(self, id: str, kind: Kind | None = None) -> Entity:
        entity = self.entities.get(id)
        if not entity or kind not in (None, entity.kind):
            raise Problem(f'There is no {kind or "entity"} "{id}". `yuu scene` lists what there is.')
        return entity

    def turns_of(self, conversation: str) -> dict[str, Turn]:
        return self.turns.get(conversation, {})

    def last_turn(self, conversation: str) -> Turn | None:
        return next(reversed(self.turns_of(conversation).values()), None)

    def change(self, origin: Origin, durability: Durability, operations: Iterable[Operation]) -> list[Operation]:
        """Returns the operations that take it back. An operation on something that is gone does nothing."""
        change = Change(origin, durability, list(operations))
        steps = [self._apply(operation) for operation in change.operations]
        inverse = [operation for step in reversed(steps) for operation in step]
        if inverse:
            for listener in self.listeners:
                listener(change, inverse)
        return inverse

    def _apply(self, operation: Operation) -> list[Operation]:
        match operation:
            case Put(entity):
                replaced = self.entities.get(entity.id)
                self._store(entity)
                return [Put(replaced) if replaced else Remove(entity.id)]
            case Edit(id) if old := self.entities.get(id):
                fields = {k: v for k, v in asdict(operation).items() if v is not msgspec.UNSET}
                self._store(new := replace(old, **fields))
                return [Edit(**{name: getattr(old, name) for name in fields})] if new != old else []
            case Splice(id, start, end, text) if (old := self.entities.get(id)) and (text or start < end):
                self._store(replace(old, text=old.text[:start] + text + old.text[end:]))
                return [Splice(id, start, start + len(text), old.text[start:end])]
            case Remove(id) if id in self.entities and id != SCRATCHPAD:
                return [Put(self.entities.pop(id)), *map(PutTurn, self.turns.pop(id, {}).values())]
            case PutTurn(turn) if turn.conversation in self.entities:
                turns = self.turns.setdefault(turn.conversation, {})
                earlier, turns[turn.id] = turns.get(turn.id), turn
                return [PutTurn(earlier) if earlier else DropTurn(turn)]
            case DropTurn(turn) if turn.id in self.turns_of(turn.conversation):
                return [PutTurn(self.turns[turn.conversation].pop(turn.id))]
            case Look(camera) if camera != self.camera:
                camera, self.camera = self.camera, camera
                return [Look(camera)]
            case SetTheme(theme) if theme != self.theme:
                theme, self.theme = self.theme, theme
                return [SetTheme(theme)]
        return []

    def _store(self, entity: Entity) -> None:
        self.entities[entity.id] = entity
        self.top = max(self.top, entity.z)
