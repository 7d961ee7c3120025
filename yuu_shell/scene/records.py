"""What a conversation keeps of its agent's doings, beside the words."""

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
