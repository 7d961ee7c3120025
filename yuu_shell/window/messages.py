"""What the shell and the canvas page say to each other. `web/canvas/messages.js` is generated from this."""

from typing import Annotated, Any

import msgspec

from yuu_shell.calls.call import Phase
from yuu_shell.commands.shortcuts import Shortcut
from yuu_shell.notices import Cue, Notice
from yuu_shell.orchestrator.microphone import State
from yuu_shell.plans.showing import PlanView
from yuu_shell.scene.entities import FARTHEST, Camera, End, Kind, Side, Theme, TurnKind, TurnState
from yuu_shell.scene.records import Question, Step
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
    label: str
    color: str
    marks: Marks | None


class Marks(msgspec.Struct, gc=False):
    """What few entities have."""

    pinned: bool
    scale: float
    weight: int
    parked: bool
    picture: str
    """The digest of what it looks like."""


class LinkView(msgspec.Struct, array_like=True, gc=False):
    id: str
    source: str
    target: str
    label: str
    color: str
    source_side: Side
    target_side: Side
    source_end: End
    target_end: End


class Body(msgspec.Struct):
    id: str
    text: str
    html: str
    turns: list[str]
    """The ids of the turns that the card shows."""
    earlier: int
    """How many come before those."""
    scroll: int
    about: str
    """A file's kind and size, or why it is missing; or the form of code or a chart."""
    title: str = ""
    resources: list[str] = []
    unsaved: bool = False
    questions: list[Question] = []
    plan: PlanView | None = None
    works_in: str = ""
    """The folder of the coding agent that runs this conversation."""


class TurnView(msgspec.Struct):
    id: str
    conversation: str
    thought: str
    html: str
    state: TurnState
    error: str
    model: str
    offers: list[str]
    kind: TurnKind
    cut: bool
    tools: list[str]
    steps: list[Step]


class Destination(msgspec.Struct):
    conversation: str | None
    name: str
    reason: str
    choices: int
    """How many conversations it could continue."""
    coder: str
    """The name of the coding agent that would get it in place of the model, if any."""


class Indicator(msgspec.Struct):
    """A request that waits or runs."""

    turn: str
    card: str
    thought: str
    waiting: bool
    at: list[float] | None
    """Where in the world its result will land. None for on its card."""
    asking: bool
    """It waits for the user's permission."""


class CallView(msgspec.Struct):
    conversation: str
    phase: Phase
    muted: bool
    hearing: str
    saying: str
    problem: str


class Live(msgspec.Struct):
    """What is going on, as opposed to what is saved."""

    ready: bool
    dictation: State
    problem: str
    partial: str
    level: float
    destination: Destination
    working: list[Indicator]
    notices: list[Notice]
    drafting: bool
    in_parking_lot: bool
    dev: bool
    leaves_to: str
    """Where Enter sends a thought, if that is off this machine."""
    call: CallView | None
    calls_tools: bool


class Result(msgspec.Struct):
    number: int
    value: Any
    error: str


class Update(msgspec.Struct, omit_defaults=True):
    seen: int
    """How many of the page's messages this takes account of."""
    outlines: list[Outline] = []
    removed: list[str] = []
    links: list[LinkView] = []
    unlinked: list[str] = []
    turns: list[TurnView] = []
    bodies: list[Body] = []
    results: list[Result] = []
    camera: Camera | None = None
    theme: Theme | None = None
    selection: list[str] | None = None
    live: Live | None = None
    shortcuts: list[Shortcut] | None = None
    cues: list[Cue] = []
    flashes: list[Notice] = []
    edited: bool = False
    """An earlier offer to undo or redo no longer means what it says."""
    frame: str | None = None
    """The address of the dictation page, for a tab to load in a frame. An empty one takes the frame away."""
    orders: list[Any] = []
    """For that frame."""


class _FromPage(msgspec.Struct, tag=str.lower):
    pass


class Run(_FromPage):
    command: str
    arguments: dict[str, Any]


class Drawn(_FromPage):
    """The page has drawn the scene for the first time, and can be used."""


class Watch(_FromPage):
    """Names the entities that are shown up close, and so need their bodies."""

    ids: list[str]


class Earlier(_FromPage):
    """Asks for more of a conversation: back to that turn, or else the next few."""

    id: str
    turn: str = ""


class Scrolled(_FromPage):
    id: str
    scroll: Annotated[int, msgspec.Meta(ge=-FARTHEST, le=FARTHEST)]


class Grown(_FromPage):
    """A note has become too short for what is being written in it."""

    id: str
    height: Annotated[float, msgspec.Meta(ge=1, le=FARTHEST)]


class Typed(_FromPage):
    id: str
    before: str
    after: str


class Looked(_FromPage):
    camera: Camera


class Pointed(_FromPage):
    selection: list[str] | None = None
    link: str = ""
    caret: Caret | None = None


class Used(_FromPage):
    """The user has turned to this page."""


class Relayed(_FromPage):
    """What the dictation page in its frame has said."""

    heard: Any


class Unreachable(_FromPage):
    """That frame did not load."""


class Picked(_FromPage):
    """A plan's coding agent. This and `Decided` are not commands, so that only the user's hand can do them."""

    id: str
    command: str


class Decided(_FromPage):
    permission: str
    allow: bool


FromPage = (
    Picked
    | Decided
    | Run
    | Drawn
    | Watch
    | Earlier
    | Scrolled
    | Grown
    | Typed
    | Looked
    | Pointed
    | Used
    | Relayed
    | Unreachable
)
