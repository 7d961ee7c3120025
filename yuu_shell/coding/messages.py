"""The JSON lines between the shell and a coding agent's bridge."""

import msgspec

from yuu_shell.scene.records import Step
from yuu_shell.sidecar.messages import Cancel as Cancel
from yuu_shell.sidecar.messages import Done, Failed, Token


class _Message(msgspec.Struct, frozen=True, tag=str.lower):
    pass


class Prompt(_Message, frozen=True):
    request: str
    command: str
    folder: str
    session: str
    """The agent's own, if it has had one."""
    text: str
    afresh: str
    """In place of the text, for a session that knows nothing of what came before."""


class Verdict(_Message, frozen=True):
    permission: str
    allow: bool


class Opened(_Message, frozen=True):
    session: str
    resumable: bool


class Stepped(_Message, frozen=True):
    request: str
    step: Step


Told = Prompt | Cancel | Verdict
Said = Opened | Token | Stepped | Done | Failed
