"""What the shell and the cards of web pages say to each other, on a socket of their own."""

from typing import Annotated, Literal

import msgspec

_Length = Annotated[float, msgspec.Meta(ge=0, le=1e9)]
_Spot = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]


class _Message(msgspec.Struct, tag=str.lower):
    pass


class Viewport(msgspec.Struct, frozen=True):
    width: _Length
    height: _Length
    scale: _Length
    """How many of the screen's pixels one of the page's takes."""


class Showing(_Message):
    """Every card that is in view and close enough to read."""

    cards: dict[str, Viewport]


class Shown(_Message):
    """The card has drawn its frame, and can take another."""

    id: str


class Mouse(_Message):
    id: str
    action: Literal["mousePressed", "mouseReleased", "mouseMoved", "mouseWheel"]
    x: _Spot
    y: _Spot
    modifiers: int
    held: bool
    clicks: int = 0
    dx: _Spot = 0
    dy: _Spot = 0


class Key(_Message):
    id: str
    down: bool
    key: str
    code: str
    number: int
    modifiers: int
    text: str


class Insert(_Message):
    id: str
    text: str


class Copy(_Message):
    id: str
    cut: bool


class Answer(_Message):
    id: str
    accept: bool
    text: str


Input = Mouse | Key | Insert | Copy | Answer
FromCard = Showing | Shown | Input


class PageQuestion(msgspec.Struct):
    """A page's alert, confirm or prompt."""

    kind: str
    text: str
    suggested: str


class PageState(_Message):
    id: str
    mode: Literal["kept", "live", "reader"] = "kept"
    loading: bool = False
    back: bool = False
    forward: bool = False
    cursor: str = "default"
    question: PageQuestion | None = None
    problem: str = ""
    """Why there is no page to show."""


class Remark(_Message):
    """Something that the page was refused."""

    id: str
    text: str


class Copied(_Message):
    id: str
    text: str


class Frame(_Message):
    """The next message is its JPEG."""

    id: str
    scale: float


ToCard = PageState | Remark | Copied | Frame
