"""Every edit of the scene is a change: a list of operations, with its origin and how long it lasts."""

from typing import Any, Literal

import msgspec
from msgspec import UNSET, UnsetType

from yuu_shell.scene.entities import Camera, Entity, Home, Link, Theme, Turn
from yuu_shell.scene.plan_records import Record
from yuu_shell.scene.records import Question

Origin = Literal["user", "speech", "agent", "yuu"]
Durability = Literal["transient", "durable", "undoable"]


class _Operation(msgspec.Struct, frozen=True, tag=str.lower, tag_field="op"):
    pass


class Put(_Operation, frozen=True):
    entity: Entity


class Edit(_Operation, frozen=True):
    id: str
    x: float | UnsetType = UNSET
    y: float | UnsetType = UNSET
    width: float | UnsetType = UNSET
    height: float | UnsetType = UNSET
    z: int | UnsetType = UNSET
    title: str | UnsetType = UNSET
    pinned: bool | UnsetType = UNSET
    scale: float | UnsetType = UNSET
    color: str | UnsetType = UNSET
    weight: int | UnsetType = UNSET
    scroll: int | UnsetType = UNSET
    form: str | UnsetType = UNSET
    saved: str | UnsetType = UNSET
    home: Home | UnsetType | None = UNSET
    questions: tuple[Question, ...] | UnsetType = UNSET
    address: str | UnsetType = UNSET
    met: tuple[str, ...] | UnsetType = UNSET
    folder: str | UnsetType = UNSET
    trouble: str | UnsetType = UNSET
    coder: str | UnsetType = UNSET
    coder_session: str | UnsetType = UNSET
    unreported: bool | UnsetType = UNSET

    @property
    def given(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in msgspec.to_builtins(self) if name != "op"}


class Splice(_Operation, frozen=True):
    """Replaces `text[start:end]`, so that a keystroke costs the journal the same in any length of text."""

    id: str
    start: int
    end: int
    text: str


class Remove(_Operation, frozen=True):
    """Takes its links with it, a conversation's turns and a plan's records."""

    id: str


class PutTurn(_Operation, frozen=True, omit_defaults=True):
    turn: Turn
    before: str = ""
    """A new turn goes before this one, or else last."""


class DropTurn(_Operation, frozen=True):
    turn: Turn


class PutRecord(_Operation, frozen=True):
    record: Record


class DropRecord(_Operation, frozen=True):
    record: Record


class PutLink(_Operation, frozen=True):
    link: Link


class DropLink(_Operation, frozen=True):
    id: str


class Select(_Operation, frozen=True):
    ids: list[str]


class SetExtra(_Operation, frozen=True):
    extra: str


class Look(_Operation, frozen=True):
    camera: Camera


class SetTheme(_Operation, frozen=True):
    theme: Theme


Operation = (
    Put
    | Edit
    | Splice
    | Remove
    | PutTurn
    | DropTurn
    | PutRecord
    | DropRecord
    | PutLink
    | DropLink
    | Select
    | SetExtra
    | Look
    | SetTheme
)


class Change(msgspec.Struct, frozen=True, omit_defaults=True):
    origin: Origin
    durability: Durability
    operations: list[Operation]
    step: str = ""
    """Changes in a row that name the same step are undone together. A durable one joins its step wherever that is."""


def touched(operation: Operation) -> str:
    """The entity that it changes, if any. A link counts as its source's."""
    match operation:
        case Put(entity):
            return entity.id
        case Edit(id) | Splice(id) | Remove(id):
            return id
        case PutTurn(turn) | DropTurn(turn):
            return turn.conversation
        case PutRecord(record) | DropRecord(record):
            return record.plan
        case PutLink(link):
            return link.source
    return ""
