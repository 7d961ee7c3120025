"""Every edit of the scene is a change: a list of operations, with its origin and how long it lasts."""

from typing import Literal

import msgspec
from msgspec import UNSET, UnsetType

from yuu_shell.scene.entities import Camera, Entity, Theme, Turn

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


class Splice(_Operation, frozen=True):
    """Replaces `text[start:end]`, so that a keystroke costs the journal the same in any length of text."""

    id: str
    start: int
    end: int
    text: str


class Remove(_Operation, frozen=True):
    """Takes a conversation's turns with it."""

    id: str


class PutTurn(_Operation, frozen=True):
    turn: Turn


class DropTurn(_Operation, frozen=True):
    turn: Turn


class Look(_Operation, frozen=True):
    camera: Camera


class SetTheme(_Operation, frozen=True):
    theme: Theme


Operation = Put | Edit | Splice | Remove | PutTurn | DropTurn | Look | SetTheme


class Change(msgspec.Struct, frozen=True):
    origin: Origin
    durability: Durability
    operations: list[Operation]
