"""What the shell and the canvas page say to each other. `web/canvas/messages.js` is generated from this."""

from typing import Any

import msgspec

from yuu_shell.commands.shortcuts import Binding
from yuu_shell.notices import Notice
from yuu_shell.orchestrator.microphone import State
from yuu_shell.scene.entities import Camera, Kind, Theme, TurnState
from yuu_shell.scene.view import Caret


class Outline(msgspec.Struct, array_like=True, gc=False):
    """All that the page knows of an entity that it is not showing up close."""

    id: str
    kind: Kind
    x: float
    y: float
    width: float
    height: float
    z: int
    pinned: bool
    label: str


class Body(msgspec.Struct):
    id: str
    text: str
    html: str
    turns: list[str]
    """The ids of the turns that the card shows."""
    earlier: int
    """How many come before those."""


class TurnView(msgspec.Struct):
    id: str
    conversation: str
    thought: str
    html: str
    state: TurnState
    error: str
    model: str


class Destination(msgspec.Struct):
    conversation: str | None
    reason: str
    choices: int
    """How many conversations it could continue."""


class Live(msgspec.Struct):
    """What is going on, as opposed to what is saved."""

    ready: bool
    dictation: State
    problem: str
    partial: str
    level: float
    destination: Destination
    working: list[str]
    """The thought of each active request."""
    notices: list[Notice]


class Result(msgspec.Struct):
    number: int
    value: Any
    error: str


class Update(msgspec.Struct, omit_defaults=True):
    seen: int
    """How many of the page's messages this takes account of."""
    outlines: list[Outline] = []
    removed: list[str] = []
    turns: list[TurnView] = []
    bodies: list[Body] = []
    results: list[Result] = []
    camera: Camera | None = None
    theme: Theme | None = None
    selection: list[str] | None = None
    live: Live | None = None
    bindings: list[Binding] | None = None


class _FromPage(msgspec.Struct, tag=str.lower):
    pass


class Run(_FromPage):
    command: str
    arguments: dict[str, Any]


class Watch(_FromPage):
    """Names the entities that are shown up close, and so need their bodies."""

    ids: list[str]


class Earlier(_FromPage):
    id: str


class Typed(_FromPage):
    id: str
    before: str
    after: str


class Looked(_FromPage):
    camera: Camera


class Pointed(_FromPage):
    selection: list[str] | None = None
    caret: Caret | None = None


FromPage = Run | Watch | Earlier | Typed | Looked | Pointed
