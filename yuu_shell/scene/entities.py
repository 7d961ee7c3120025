"""The things that a scene is made of."""

import secrets
from collections.abc import Collection
from typing import Annotated, Literal, NamedTuple, get_args

import msgspec

from yuu_shell.scene.records import Question, Step, ToolUse

Written = Literal["text", "code", "table", "checklist", "chart"]
"""The kinds that are a text to edit, each drawn in its own way."""
Kind = Literal["scratchpad", "brain", "conversation", "image", "file", "browser", "group", "plan", Written]
WRITTEN = get_args(Written)
TurnState = Literal["waiting", "working", "done", "stopped", "failed"]
TurnKind = Literal["typed", "spoken"]
Theme = Literal["light", "dark"]
Side = Literal["", "top", "right", "bottom", "left"]
End = Literal["", "none", "arrow"]
Point = tuple[float, float]

FARTHEST = 10**9
# What comes from outside is held to these.
Place = Annotated[float, msgspec.Meta(ge=-FARTHEST, le=FARTHEST)]
Weight = Annotated[int, msgspec.Meta(ge=0, le=3)]

SCRATCHPAD, BRAIN = "scratchpad", "brain"
FIXTURES = (SCRATCHPAD, BRAIN)
"""Always there and always pinned. They are no part of a copy, a snapshot or an export."""
MIN_ZOOM, MAX_ZOOM = 0.01, 4.0


def new_id() -> str:
    return secrets.token_hex(6)


def in_the_world(place: float) -> float:
    return min(max(place, -FARTHEST), FARTHEST)


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def overlaps(self, other: Box | Entity) -> bool:
        return (
            other.x < self.x + self.width
            and self.x < other.x + other.width
            and other.y < self.y + self.height
            and self.y < other.y + other.height
        )

    def holds(self, other: Box | Entity) -> bool:
        return (
            self.x <= other.x <= self.x + self.width - other.width
            and self.y <= other.y <= self.y + self.height - other.height
        )

    def grown(self, by: float) -> Box:
        return Box(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)


class Home(msgspec.Struct, frozen=True, gc=False):
    """The spot that a parked card left."""

    x: float
    y: float
    pinned: bool


class Entity(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    id: str
    kind: Kind
    x: float
    y: float
    width: float
    height: float
    z: int = 0
    title: str = ""
    text: str = ""
    """Of a conversation or the brain: its draft. Of a table or a chart: a Markdown table.
    Of a plan: its sections, with whatever is being typed in them."""
    pinned: bool = False
    """A pinned entity's box is in the window's pixels, from its top left corner."""
    scale: float = 1
    """How large its content is drawn while it is pinned."""
    color: str = ""
    """As in JSON Canvas: "1" to "6", or a hex colour."""
    weight: int = 0
    scroll: int = 0
    """How far its content is scrolled: a conversation's from the end, any other's from the top."""
    home: Home | None = None
    session: str = ""
    form: str = ""
    """The language of code; or bar, line or pie, for a chart; or the title that a web page gives itself."""
    saved: str = ""
    """Of the brain: the memory, as its file last held it. Of a plan: likewise. Of a box: what the agent wrote in it.
    Of a web page: the digest of its kept picture."""
    address: str = ""
    """A page's address, a file's path in the vault that it came from, or the file that a plan is bound to."""
    blob: str = ""
    """The digest of its bytes in the catalog. A file without one is a placeholder."""
    size: int = 0
    vault: str = ""
    """The folder that it was imported from."""
    embeds: tuple[tuple[str, str], ...] = ()
    """The pictures that its Markdown shows: each one's name there, and its digest."""
    extra: str = ""
    """Imported fields that Yuu has no use for, as a JSON object."""
    questions: tuple[Question, ...] = ()
    """Of a conversation: those that its agent has queued."""
    owner: str = ""
    """Of a plan: its conversation. Of a board: its plan. Of a box that the agent drew: its board.
    Of a task: the conversation that delegated it."""
    met: tuple[str, ...] = ()
    """The sections of a plan whose bars are marked as met."""
    folder: str = ""
    """The folder that the user has attached to a plan, or that a task's coding agent works in."""
    trouble: str = ""
    """Why a plan is out of step with its file."""
    coder: str = ""
    """The command line of the coding agent that the user has picked for a plan, or that runs a task."""
    coder_session: str = ""
    unreported: bool = False
    """Of a task: the conversation that delegated it is still to be told how it ended."""

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, self.width, self.height)

    @property
    def parked(self) -> bool:
        return self.home is not None


def bounds(entities: Collection[Entity | Box]) -> Box:
    x, y = min(e.x for e in entities), min(e.y for e in entities)
    return Box(x, y, max(e.x + e.width for e in entities) - x, max(e.y + e.height for e in entities) - y)


class Link(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """With no sides, it joins the nearest two. With no ends, it has an arrow at its target."""

    id: str
    source: str
    target: str
    label: str = ""
    color: str = ""
    source_side: Side = ""
    target_side: Side = ""
    source_end: End = ""
    target_end: End = ""
    extra: str = ""


class Turn(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """A thought, all that went with it, and the reply. Until it has a card, the scratchpad holds it."""

    id: str
    conversation: str
    time: float
    thought: str
    context: bytes = b""
    """As `packing` keeps it."""
    reply: str = ""
    state: TurnState = "waiting"
    error: str = ""
    model: str = ""
    kind: TurnKind = "typed"
    memory: str = ""
    pictures: tuple[str, ...] = ()
    """The digests of those in the context."""
    directions: str = ""
    """What the model was told of the form that its reply should have."""
    raw: str = ""
    """The reply as the model wrote it, where it had more in it than the words that are shown."""
    made: tuple[tuple[str, int], ...] = ()
    """The entities that its reply made, each with the CRC of the text that it had then."""
    offers: tuple[str, ...] = ()
    """The conversations that it may have been meant for."""
    uses: tuple[ToolUse, ...] = ()
    joined: str = ""
    """The turn that ran it, if that was under way already. With no thought, it is that turn's work going on."""
    cut: bool = False
    """The user cut in, so the reply ends with the last that was heard."""
    question: str = ""
    """It has no thought, and its reply is this question from the queue, asked aloud."""
    report: str = ""
    """It has no thought, and its reply tells that a task has ended. This is how the agent is told."""
    started: float = 0
    """When it was put to the model, if that was on a task."""
    standing: str = ""
    handed: tuple[tuple[str, int], ...] = ()
    """What it changed in the record of what the agent knows of its task."""
    steps: tuple[Step, ...] = ()

    @property
    def unfinished(self) -> bool:
        return self.state in ("waiting", "working")


class Camera(msgspec.Struct, frozen=True):
    """`x` and `y` are the world point at the window's centre; the size is the window's."""

    x: float = 0
    y: float = 0
    zoom: float = 1
    width: float = 1280
    height: float = 800

    def to_world(self, box: Box) -> Box:
        return Box(
            self.x + (box.x - self.width / 2) / self.zoom,
            self.y + (box.y - self.height / 2) / self.zoom,
            box.width / self.zoom,
            box.height / self.zoom,
        )

    def to_window(self, box: Box) -> Box:
        return Box(
            self.width / 2 + (box.x - self.x) * self.zoom,
            self.height / 2 + (box.y - self.y) * self.zoom,
            box.width * self.zoom,
            box.height * self.zoom,
        )

    @property
    def box(self) -> Box:
        return self.to_world(Box(0, 0, self.width, self.height))


def new_fixtures(camera: Camera) -> list[Entity]:
    width, height, brain, margin = 608, 96, 40, 24
    bottom = camera.height - margin
    return [
        Entity(SCRATCHPAD, "scratchpad", (camera.width - width) / 2, bottom - height, width, height, pinned=True),
        Entity(BRAIN, "brain", camera.width - brain - 16, bottom - brain, brain, brain, pinned=True),
    ]
