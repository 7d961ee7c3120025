"""What the dictation service, its page and the shell say to each other."""

from typing import Literal

import msgspec

from yuu_shell.runtimes.downloads import Progress
from yuu_shell.settings import SpeechSettings


class _Message(msgspec.Struct, frozen=True, tag=str.lower):
    pass


# From the shell, through the page, onto the data channel.


class Listen(_Message, frozen=True):
    on: bool


class Commit(_Message, frozen=True):
    """Asks for every word that has been spoken so far."""

    number: int


Control = Listen | Commit


# From the data channel, through the page's title, to the shell.


class Status(_Message, frozen=True):
    state: Literal["starting", "off", "listening", "failed"]
    text: str = ""


class Partial(_Message, frozen=True):
    """The words since the last final. They may still change."""

    text: str


class Final(_Message, frozen=True):
    text: str


class Committed(_Message, frozen=True):
    """Comes after the finals of all speech before that commit, and before those of any after it."""

    number: int


class Level(_Message, frozen=True):
    level: float


Heard = Status | Partial | Final | Committed | Level


# On the pipe between the shell and the service.


class Configure(_Message, frozen=True):
    speech: SpeechSettings
    port: int
    """The one to try first."""
    load_now: bool
    """Otherwise the model is loaded when a page first needs it."""


class Share(_Message, frozen=True):
    """A local model is reading ahead, and gets on only while no decode runs."""

    on: bool


Told = Configure | Share


class Serving(_Message, frozen=True):
    port: int


class Loaded(_Message, frozen=True):
    error: str = ""


ServiceSaid = Serving | Progress | Loaded
