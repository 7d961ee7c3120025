"""What turns an utterance into text, here or on another machine."""

import threading
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from yuu_shell.dictation.audio import Samples
from yuu_shell.dictation.vocabulary import Vocabulary


@dataclass(frozen=True)
class Job:
    samples: Samples
    language: str
    """What the speaker has been speaking."""
    may_switch: bool = False
    """If this is clearly another language, it is written in that."""
    final: bool = True
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    home: str = ""
    """The locale's language, which even a short utterance may be in."""
    abandoned: threading.Event = field(default_factory=threading.Event)


class Words(NamedTuple):
    text: str
    language: str
    as_before: bool = False
    """It was asked whether the language had changed, and is sure that it has not."""


class Recogniser(Protocol):
    def transcribe(self, job: Job) -> Words:
        """Blocks, and may be called from several threads. Sound that is not speech gives no text."""
