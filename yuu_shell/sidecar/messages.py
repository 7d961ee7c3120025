"""The JSON lines between the shell and the sidecar."""

import msgspec

from yuu_shell.runtimes.downloads import Progress
from yuu_shell.settings import AgentSettings
from yuu_shell.sidecar.profiles import Exchange, Profile


class _Message(msgspec.Struct, frozen=True, tag=str.lower):
    pass


class Configure(_Message, frozen=True):
    agent: AgentSettings


class Ask(_Message, frozen=True):
    request: str
    profile: Profile
    session: str
    exchanges: list[Exchange]
    """The conversation so far. The last one is the one to answer."""


class Cancel(_Message, frozen=True):
    request: str


class Upgrade(_Message, frozen=True):
    """Try again to download the better local model."""


Told = Configure | Ask | Cancel | Upgrade


class Ready(_Message, frozen=True):
    model: str
    better: str = ""
    """The local model that this one stands in for."""
    better_size: int = 0
    upgrade_error: str = ""


class Unready(_Message, frozen=True):
    error: str


class Started(_Message, frozen=True):
    request: str
    model: str


class Token(_Message, frozen=True):
    request: str
    text: str


class Done(_Message, frozen=True):
    request: str
    prompt_tokens: int = 0
    cached_tokens: int = 0
    reply_tokens: int = 0


class Failed(_Message, frozen=True):
    request: str
    error: str


Answer = Started | Token | Done | Failed
Said = Progress | Ready | Unready | Answer
