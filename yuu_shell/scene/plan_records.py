"""What a plan keeps beside its text: its saved sections, its revisions and its threads."""

from typing import Annotated, Literal

import msgspec

Author = Literal["user", "agent", "other"]
""""other" is whoever changed the plan outside Yuu."""
Key = Literal[
    "preface",
    "context",
    "goal",
    "approach",
    "interfaces",
    "alternatives",
    "hard_parts",
    "not_doing",
    "plan_of_attack",
    "testing",
    "open_questions",
    "assumptions",
]
_Offset = Annotated[int, msgspec.Meta(ge=0, le=10**9)]
Span = tuple[_Offset, _Offset]
_Time = Annotated[float, msgspec.Meta(ge=0, le=1e10)]


class _Record(msgspec.Struct, frozen=True, omit_defaults=True, tag=str.lower):
    plan: str


class Section(_Record, frozen=True):
    """As it was last saved."""

    id: Key
    text: str = ""
    author: Author = "user"
    """Who changed it last."""
    anchors: dict[str, Span] = {}
    """The passage of each thread. One whose passage is gone has none."""
    fresh: tuple[Span, ...] = ()
    """What the agent wrote here during `turn`."""
    turn: str = ""
    theirs: tuple[Span, ...] = ()
    """What is left of the words that people wrote here."""


class Delta(msgspec.Struct, frozen=True):
    section: Key
    start: _Offset
    removed: str
    added: str


class Revision(_Record, frozen=True):
    """Holds only what changed. An earlier text is found by taking revisions back from the saved one."""

    id: int
    """They count from 1."""
    author: Author
    time: _Time
    deltas: tuple[Delta, ...]
    note: str = ""


class Comment(msgspec.Struct, frozen=True):
    author: Author
    time: _Time
    text: str


class Thread(_Record, frozen=True):
    id: str
    section: Key
    quote: str
    """The passage, as it was when the thread began."""
    comments: tuple[Comment, ...]
    resolved: bool = False


class Unsent(_Record, frozen=True):
    """A comment that is being written."""

    id: str
    """The thread that it answers, or the section in which it begins one."""
    text: str = ""
    quote: str = ""
    near: _Offset = 0
    """Where the quote was, for one that is there twice."""


Record = Section | Revision | Thread | Unsent
