"""A turn while it waits or runs."""

import asyncio
from dataclasses import dataclass, field
from typing import Any

from yuu_shell.orchestrator.context import Context, Sight
from yuu_shell.orchestrator.replies import Decision
from yuu_shell.orchestrator.routing import Route
from yuu_shell.scene.entities import SCRATCHPAD, Point, Turn


@dataclass(eq=False)
class Request:
    turn: Turn
    """As the scene has it."""
    card: str
    """The id that its card has, or will have."""
    session: str
    route: Route
    seen: Sight | None = None
    context: Context | None = None
    decides: bool = False
    """Its reply opens with a decision, which is obeyed."""
    may_show: bool = False
    """The thought asked for an entity."""
    schema: dict[str, Any] | None = None
    lifts: str = ""
    """The kind of entity to make from its reply's Markdown, for a model that cannot make one."""
    spot: Point | None = None
    """Where the user has said that its result should land."""
    expected: Point | None = None
    """Or else where it will, if it has no card yet."""
    moves: int | None = None
    asked: str = ""
    """The id of its ask, while it has a slot."""
    delay: str = ""
    """Why it is about to be tried again."""
    raw: str = ""
    decision: Decision | None = None
    entities: list[str] = field(default_factory=list)
    created: bool = False
    ended: bool = False
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    id: str = ""
    """That of the turn that it began with. Work that goes on after a spoken ask is a new turn of the same request."""
    lane: str = ""
    """Whose slots it takes, if not those of its kind."""
    chores: set[asyncio.Task[None]] = field(default_factory=set)
    """What is being done for its ask: tools that run, and pictures that are read."""
    wanted: asyncio.Event = field(default_factory=asyncio.Event)
    """A spoken ask is waiting to join it."""
    awaited: asyncio.Event = field(default_factory=asyncio.Event)
    """A spoken ask is waiting, to join it or for it to end."""
    source: str = ""
    """The entity whose text its thought was."""
    unheard: int | None = None
    """After a cut, its words are dropped. This many characters of the present step have been."""

    @property
    def homeless(self) -> bool:
        return self.turn.conversation == SCRATCHPAD

    @property
    def spoken(self) -> bool:
        return self.turn.kind == "spoken"

    @property
    def step(self) -> str:
        """The send and all that comes of it are undone together."""
        return f"turn {self.id or self.turn.id} {id(self)}"
