"""The scene, and the one way to change it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

import msgspec
from msgspec.structs import replace

from yuu_shell.problem import Problem
from yuu_shell.scene import changes as op
from yuu_shell.scene.changes import Change, Durability, Operation, Origin
from yuu_shell.scene.entities import FIXTURES, Box, Camera, Entity, Kind, Link, Theme, Turn, new_fixtures
from yuu_shell.scene.grid import Grid
from yuu_shell.scene.plan_records import Record, Revision, Section, Thread, Unsent

Listener = Callable[[Change, list[Operation]], None]
"""Hears each change, with the operations that would take it back."""


class Contents(msgspec.Struct, frozen=True):
    """A scene, or a part of one, at one instant. It shares nothing that can change, so another thread may read it."""

    entities: list[Entity] = []
    turns: list[Turn] = []
    links: list[Link] = []
    extra: str = ""
    """Imported fields of the canvas itself that Yuu has no use for, as a JSON object."""
    camera: Camera = Camera()
    theme: Theme = "light"
    selection: list[str] = []
    records: list[Record] = []


class Scene:
    def __init__(self, contents: Contents | None = None) -> None:
        contents = contents or Contents()
        self.camera, self.theme, self.extra = contents.camera, contents.theme, contents.extra
        self.entities: dict[str, Entity] = {}
        self.pinned: dict[str, Entity] = {}
        self.parked: dict[str, Entity] = {}
        self.plans: dict[str, Entity] = {}
        self.turns: dict[str, dict[str, Turn]] = {}
        """By conversation, then by id, oldest first."""
        self.links: dict[str, Link] = {}
        self.selection = dict.fromkeys(contents.selection)
        self.top = self.bottom = 0
        self.latest = max((turn.time for turn in contents.turns), default=0)
        """The time of the most recent turn that it has had."""
        self.listeners: list[Listener] = []
        self._grids: dict[Kind, Grid] = defaultdict(Grid)
        self._links_at: dict[str, dict[str, Link]] = {}
        self._owned: dict[str, dict[str, Entity]] = {}
        self._records: dict[str, dict[type, dict[Any, Any]]] = {}
        for entity in (*new_fixtures(self.camera), *contents.entities):
            self._store(entity)
        for turn in contents.turns:
            self.turns.setdefault(turn.conversation, {})[turn.id] = turn
        for link in contents.links:
            if link.source in self.entities and link.target in self.entities:
                self._join(link)
        for record in contents.records:
            self._shelf(record)[record.id] = record

    def contents(self) -> Contents:
        turns = [turn for turns in self.turns.values() for turn in turns.values()]
        lists = list(self.entities.values()), turns, list(self.links.values())
        records = [record for plan in self._records for record in self.records_of(plan)]
        return Contents(*lists, self.extra, self.camera, self.theme, list(self.selection), records)

    def find(self, id: str, kind: Kind | None = None) -> Entity:
        entity = self.entities.get(id)
        if not entity or kind not in (None, entity.kind):
            raise Problem(f'There is no {kind or "entity"} "{id}". `yuu scene` lists what there is.')
        return entity

    def chosen(self, ids: Iterable[str] | None) -> list[Entity]:
        """Those entities or, with None, the selected ones."""
        return [self.find(id) for id in (self.selection if ids is None else dict.fromkeys(ids))]

    def within(self, box: Box, kind: Kind | None = None) -> list[Entity]:
        """The entities that overlap a box of the world. A pinned one is not in the world."""
        return list(self._grids[kind].within(box) if kind else self.overlapping(box))

    def overlapping(self, box: Box) -> Iterator[Entity]:
        """The same, found as they are asked for. The scene must not change meanwhile."""
        return chain.from_iterable(grid.within(box) for grid in self._grids.values())

    def is_linked(self, id: str) -> bool:
        return id in self._links_at

    def links_of(self, id: str) -> list[Link]:
        return list(self._links_at.get(id, {}).values())

    def resources_of(self, card: Entity) -> list[Entity]:
        """What is linked to a conversation, either way round, and goes with its turns."""
        if card.kind != "conversation":
            return []
        ends = dict.fromkeys(end for link in self.links_of(card.id) for end in (link.source, link.target))
        return [
            entity for entity in map(self.entities.__getitem__, ends) if entity.kind not in ("conversation", "group")
        ]

    def owned_by(self, id: str) -> list[Entity]:
        return list(self._owned.get(id, {}).values())

    def records[OneKind: (Section, Revision, Thread, Unsent)](
        self, plan: str, kind: type[OneKind]
    ) -> dict[Any, OneKind]:
        """By id, oldest first."""
        return self._records.get(plan, {}).get(kind, {})

    def records_of(self, plan: str) -> list[Record]:
        return [record for shelf in self._records.get(plan, {}).values() for record in shelf.values()]

    def turns_of(self, conversation: str) -> dict[str, Turn]:
        return self.turns.get(conversation, {})

    def last_turn(self, conversation: str) -> Turn | None:
        return next(reversed(self.turns_of(conversation).values()), None)

    def change(
        self, origin: Origin, durability: Durability, operations: Iterable[Operation], step: str = ""
    ) -> list[Operation]:
        """Returns the operations that take it back. An operation on something that is gone does nothing."""
        change = Change(origin, durability, list(operations), step)
        steps = [self._apply(operation) for operation in change.operations]
        inverse = [operation for step in reversed(steps) for operation in step]
        if inverse:
            for listener in self.listeners:
                listener(change, inverse)
        return inverse

    def edit(self, operations: Iterable[Operation]) -> None:
        """The usual change: the user's, and one step to undo."""
        self.change("user", "undoable", operations)

    def _apply(self, operation: Operation) -> list[Operation]:
        match operation:
            case op.Put(entity):
                replaced = self._store(entity)
                return [op.Put(replaced) if replaced else op.Remove(entity.id)]
            case op.Edit(id) if old := self.entities.get(id):
                self._store(new := replace(old, **(fields := operation.given)))
                return [op.Edit(**{name: getattr(old, name) for name in fields})] if new != old else []
            case op.Splice(id, start, end, text) if (old := self.entities.get(id)) and (text or start < end):
                self._store(replace(old, text=old.text[:start] + text + old.text[end:]))
                return [op.Splice(id, start, start + len(text), old.text[start:end])]
            case op.Remove(id) if id in self.entities and id not in FIXTURES:
                self._unfile(removed := self.entities.pop(id))
                self.selection.pop(id, None)
                links = [op.PutLink(self._part(link)) for link in self.links_of(id)]
                records = [*map(op.PutRecord, self.records_of(id))]
                self._records.pop(id, None)
                return [op.Put(removed), *map(op.PutTurn, self.turns.pop(id, {}).values()), *records, *links]
            case op.PutRecord(record) if record.plan in self.entities:
                shelf = self._shelf(record)
                shelved, shelf[record.id] = shelf.get(record.id), record
                return [op.PutRecord(shelved) if shelved else op.DropRecord(record)]
            case op.DropRecord(record) if record.plan in self.entities and record.id in self._shelf(record):
                return [op.PutRecord(self._shelf(record).pop(record.id))]
            case op.PutTurn(turn, before) if turn.conversation in self.entities:
                turns = self.turns.setdefault(turn.conversation, {})
                earlier, turns[turn.id] = turns.get(turn.id), turn
                self.latest = max(self.latest, turn.time)
                for later in list(turns)[list(turns).index(before) : -1] if before in turns and not earlier else ():
                    turns[later] = turns.pop(later)
                return [op.PutTurn(earlier) if earlier else op.DropTurn(turn)]
            case op.DropTurn(turn) if turn.id in self.turns_of(turn.conversation):
                ids = [*self.turns[turn.conversation], ""]
                return [op.PutTurn(self.turns[turn.conversation].pop(turn.id), ids[ids.index(turn.id) + 1])]
            case op.PutLink(link) if link.source in self.entities and link.target in self.entities:
                was = self.links.get(link.id)
                back: Operation = op.PutLink(self._part(was)) if was else op.DropLink(link.id)
                self._join(link)
                return [back]
            case op.DropLink(id) if id in self.links:
                return [op.PutLink(self._part(self.links[id]))]
            case op.Select(ids) if ids != (selected := list(self.selection)):
                self.selection = {id: None for id in ids if id in self.entities}
                return [op.Select(selected)]
            case op.SetExtra(extra) if extra != self.extra:
                extra, self.extra = self.extra, extra
                return [op.SetExtra(extra)]
            case op.Look(camera) if camera != self.camera:
                camera, self.camera = self.camera, camera
                return [op.Look(camera)]
            case op.SetTheme(theme) if theme != self.theme:
                theme, self.theme = self.theme, theme
                return [op.SetTheme(theme)]
        return []

    def _store(self, entity: Entity) -> Entity | None:
        """Gives the entity that it replaces."""
        if old := self.entities.get(entity.id):
            self._unfile(old)
        self.entities[entity.id] = entity
        if entity.pinned:
            self.pinned[entity.id] = entity
        else:
            self._grids[entity.kind].add(entity)
        if entity.home:
            self.parked[entity.id] = entity
        if entity.kind == "plan":
            self.plans[entity.id] = entity
        if entity.owner:
            self._owned.setdefault(entity.owner, {})[entity.id] = entity
        if not self.bottom <= entity.z <= self.top:
            self.top, self.bottom = max(self.top, entity.z), min(self.bottom, entity.z)
        return old

    def _unfile(self, entity: Entity) -> None:
        self.parked.pop(entity.id, None)
        self.plans.pop(entity.id, None)
        if entity.owner:
            del self._owned[entity.owner][entity.id]
        if not self.pinned.pop(entity.id, None):
            self._grids[entity.kind].remove(entity)

    def _shelf(self, record: Record) -> dict[Any, Record]:
        return self._records.setdefault(record.plan, {}).setdefault(type(record), {})

    def _join(self, link: Link) -> None:
        self.links[link.id] = link
        for end in (link.source, link.target):
            self._links_at.setdefault(end, {})[link.id] = link

    def _part(self, link: Link) -> Link:
        del self.links[link.id]
        for end in {link.source, link.target}:
            del self._links_at[end][link.id]
            if not self._links_at[end]:
                del self._links_at[end]
        return link
