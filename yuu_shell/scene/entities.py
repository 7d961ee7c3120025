"""The things that a scene is made of."""

import secrets
from typing import Literal, NamedTuple

import msgspec

Kind = Literal["scratchpad", "text", "conversation"]
TurnState = Literal["waiting", "working", "done", "stopped", "failed"]
Theme = Literal["light", "dark"]

SCRATCHPAD = "scratchpad"
MIN_ZOOM, MAX_ZOOM = 0.01, 4.0


def new_id() -> str:
    return secrets.token_hex(6)


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def overlaps(self, other: "Box | Entity") -> bool:
        return (
            other.x < self.x + self.width
            and self.x < other.x + other.width
            and other.y < self.y + self.height
            and self.y < other.y + other.height
        )

    def holds(self, other: "Box") -> bool:
        return (
            self.x <= other.x <= self.x + self.width - other.width
            and self.y <= other.y <= self.y + self.height - other.height
        )

    def grown(self, by: float) -> "Box":
        return Box(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)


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
    """Of a conversation: the draft in its reply box."""
    pinned: bool = False
    """A pinned entity's box is in the window's pixels, from its top left corner."""

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, self.width, self.height)


class Turn(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """A thought, what was in view when it was sent, and the reply."""

    id: str
    conversation: str
    time: float
    thought: str
    context: str = ""
    reply: str = ""
    state: TurnState = "waiting"
    error: str = ""
    model: str = ""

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

    @property
    def box(self) -> Box:
        return self.to_world(Box(0, 0, self.width, self.height))


def new_scratchpad(camera: Camera) -> Entity:
    width, height, margin = 608, 96, 24
    x, y = (camera.width - width) / 2, camera.height - height - margin
    return Entity(SCRATCHPAD, "scratchpad", x, y, width, height, pinned=True)
