"""The JSON lines between the shell and the sidecar."""

from typing import Any

import msgspec

from yuu_shell.runtimes.downloads import Progress
from yuu_shell.scene.records import ToolUse
from yuu_shell.settings import AgentSettings
from yuu_shell.sidecar.abilities import Abilities as Abilities
from yuu_shell.sidecar.profiles import Exchange, Profile, Section

Schema = dict[str, Any]


class Tool(msgspec.Struct, frozen=True):
    name: str
    description: str
    parameters: Schema


class Listed(msgspec.Struct, frozen=True):
    """A model that a server offers."""

    name: str
    window: int = 0


class _Message(msgspec.Struct, frozen=True, tag=str.lower):
    pass


class Configure(_Message, frozen=True):
    agent: AgentSettings
    wait: bool = False
    """Download and start nothing until the first ask."""


class Ask(_Message, frozen=True):
    request: str
    profile: Profile
    session: str
    exchanges: list[Exchange]
    """The conversation so far, which is the truth whatever a backend holds. The last one is the one to answer."""
    schema: Schema | None = None
    """The reply should be JSON of this shape. It still arrives as tokens, and may turn out to be anything."""
    conversation: str = ""
    tools: tuple[Tool, ...] = ()
    """The only ones that this turn has."""
    sections: tuple[Section, ...] = ()
    standing: str = ""
    """The agent's task in whole, for a model that no longer has all that the exchanges told of it."""


class Returned(_Message, frozen=True):
    """What a tool gives back to the model."""

    call: str
    text: str


class Cancel(_Message, frozen=True):
    request: str


class Prefill(_Message, frozen=True):
    profile: Profile
    session: str
    exchanges: list[Exchange]
    tools: tuple[Tool, ...] = ()
    sections: tuple[Section, ...] = ()
    standing: str = ""


class Warm(_Message, frozen=True):
    """Get a new session ready, without asking the model anything."""

    session: str


class Retire(_Message, frozen=True):
    session: str


class Upgrade(_Message, frozen=True):
    """Try again to download the better local model."""


class Roll(_Message, frozen=True):
    """A line was lost, which may have been the end of one of these requests. `Running` answers."""

    requests: list[str]


Told = Configure | Ask | Returned | Cancel | Prefill | Warm | Retire | Upgrade | Roll


class Ready(_Message, frozen=True):
    model: str
    abilities: Abilities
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


class Called(_Message, frozen=True):
    """The model waits for `Returned`. The name is one of the turn's tools; the arguments are some JSON object."""

    request: str
    call: str
    use: ToolUse
    last: bool
    """Its result ends the step: the model is asked again next."""


class Done(_Message, frozen=True):
    request: str
    prompt_tokens: int = 0
    cached_tokens: int = 0
    reply_tokens: int = 0
    characters: int | None = None
    """In all its tokens, so that the shell can tell if one was lost."""


class Failed(_Message, frozen=True):
    request: str
    error: str
    prompt_tokens: int = 0
    cached_tokens: int = 0
    reply_tokens: int = 0


class Retrying(_Message, frozen=True):
    request: str
    cause: str
    wait: float


class Compacted(_Message, frozen=True):
    session: str
    exchanges: int
    """How many of the oldest a summary now stands for."""


class Prefilled(_Message, frozen=True):
    session: str
    prompt_tokens: int
    cached_tokens: int
    seconds: float


class Running(_Message, frozen=True):
    asked_about: list[str]
    requests: list[str]


Answer = Started | Retrying | Token | Called | Done | Failed
Said = Progress | Ready | Unready | Answer | Compacted | Prefilled | Running
