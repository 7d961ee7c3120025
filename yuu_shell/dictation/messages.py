"""What the dictation service, its page and the shell say to each other."""

from typing import Annotated, Literal

import msgspec

from yuu_shell.runtimes.downloads import Progress
from yuu_shell.settings import SpeechSettings


class _Message(msgspec.Struct, frozen=True, tag=str.lower):
    pass


# From the shell, through the page, onto the data channel.


class Listen(_Message, frozen=True):
    on: bool
    call: bool = False
    """A call is on, so speech goes to that. With `on` false, it is muted."""


class Commit(_Message, frozen=True):
    """Asks for every word that has been spoken so far."""

    number: int


class Language(_Message, frozen=True):
    """The bare page's own choice. Empty for that of the settings."""

    code: Annotated[str, msgspec.Meta(pattern="^[a-z]{0,4}$")]


class Inherit(_Message, frozen=True):
    """Asks for the words that an earlier session of this user's had not given when its page went."""

    session: str


# From the shell, to the page alone.


class Focus(_Message, frozen=True):
    """Whether Yuu is in use."""

    on: bool


class Choose(_Message, frozen=True):
    device: str
    """Its name. Empty for the system's."""


Request = Listen | Commit | Language | Inherit
Control = Request | Focus | Choose


# From the data channel, through the page's title, to the shell.


class Status(_Message, frozen=True):
    """Of the connection. A page that has just loaded is idle, and stays so until it has a microphone."""

    state: Literal["idle", "starting", "off", "listening", "failed"]
    text: str = ""


class Connected(_Message, frozen=True):
    session: str


class Devices(_Message, frozen=True):
    """From the page itself."""

    names: list[str]
    held: bool
    problem: str


class Remark(_Message, frozen=True):
    """Why no words come, if there is a reason."""

    text: str


class Began(_Message, frozen=True):
    """An utterance has. Each has one final, in the same order."""


class Paused(_Message, frozen=True):
    on: bool


class Partial(_Message, frozen=True):
    """The words since the last final. They may still change."""

    text: str


class Final(_Message, frozen=True):
    text: str
    rest: str = ""
    """What remains of the partial."""
    alone: bool = False
    """A pause came before it."""


class Committed(_Message, frozen=True):
    """Comes after the finals of all speech before that commit, and before those of any after it."""

    number: int


class Level(_Message, frozen=True):
    level: float


class Floor(_Message, frozen=True):
    """How a call stands."""

    user: bool
    """The user is speaking, or may not have finished, so the voice keeps still."""
    hearing: str
    saying: str
    done: int
    """The number of the last piece that was played or dropped."""


class Cut(_Message, frozen=True):
    """The voice has dropped all that it had to say. It had played that share of that piece."""

    number: int
    share: float


class Asked(_Message, frozen=True):
    text: str
    amends: bool
    """It is the last ask again, with what the user went on to say."""


class Unsent(_Message, frozen=True):
    """What the user had said, and had not been asked, when they hung up."""

    text: str


OnCall = Floor | Cut | Asked | Unsent
Heard = OnCall | Began | Paused | Status | Connected | Devices | Remark | Partial | Final | Committed | Level


# On the pipe between the shell and the service.


class Configure(_Message, frozen=True):
    speech: SpeechSettings
    port: int
    """The one to try first."""
    load_now: bool
    """Otherwise the model is loaded when a page first needs it."""
    canvas_port: int = 0
    """The canvas that may frame the page."""


class Share(_Message, frozen=True):
    """A local model is reading ahead, and gets on only while no decode runs."""

    on: bool


class Names(_Message, frozen=True):
    """Those that the user of that session can see, and so may say."""

    session: str
    names: list[str]


class Speak(_Message, frozen=True):
    session: str
    number: int
    text: str
    cuts: int
    """How many of this call's the shell has heard of."""
    asks: bool = False
    """It is part of a question from the queue."""


class Owing(_Message, frozen=True):
    """Whether an answer is still being written."""

    session: str
    on: bool


class Hush(_Message, frozen=True):
    session: str


ToCall = Speak | Owing | Hush
Told = Configure | Share | Names | ToCall


class Serving(_Message, frozen=True):
    port: int


class Loaded(_Message, frozen=True):
    """Speech becomes text from now on, or else is kept until it can."""

    error: str = ""
    more: bool = False
    """A more accurate model is on its way, and `Improved` will follow."""


class Improved(_Message, frozen=True):
    error: str = ""


class VoiceLoaded(_Message, frozen=True):
    error: str = ""


ServiceSaid = VoiceLoaded | Serving | Progress | Loaded | Improved
