"""What a conversation keeps of its agent's doings, beside the words."""

from typing import Literal

import msgspec


class ToolUse(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    id: str
    name: str
    arguments: str
    """JSON, as the model wrote it."""
    result: str = "It was stopped before it gave a result."
    at: int = 0
    """How many characters of the reply came before it."""
    along: bool = False
    """The model asked for it in the same step as the one before."""


class Question(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """A decision that the agent wants from the user."""

    id: str
    question: str
    recommendation: str
    asked: bool = False


StepState = Literal["begun", "asking", "allowed", "denied", "done", "failed"]


class Step(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """One call that a coding agent makes to a tool of its own."""

    id: str
    title: str = ""
    state: StepState = "begun"
    command: str = ""
    """Or whatever else it is given, if it has neither a command nor a difference."""
    difference: str = ""
    output: str = ""
    at: int = 0
    """How many characters of the reply came before it."""
    permission: str = ""
    """While it is asking: what the user's answer must name."""
