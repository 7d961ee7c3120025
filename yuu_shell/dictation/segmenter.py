"""Cuts a stream of frames into utterances."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from yuu_shell.dictation.audio import Samples, frames_in

_STARTS, _GOES_ON = 0.45, 0.35
_LEAD_IN = frames_in(0.32)
TAIL = frames_in(0.064)
"""An utterance takes this much of the silence after it."""
_SHORTEST = 2


class Cuts(NamedTuple):
    """In seconds."""

    pauses: Sequence[tuple[float, float]]
    """Once an utterance is so long, so short a pause ends it."""
    longest: float
    """Then it is cut in its later part, at the calmest stretch that is as long as `calm`."""
    calm: float


# Each cut inside a sentence costs accuracy, and each second of the last utterance costs time after Enter.
LIVE = Cuts(((0, 0.8), (6, 0.4), (9, 0.224), (12, 0.064)), 12, 0.3)
# Nobody waits for each sentence, so a piece fills the recogniser's window, of which 3 s must be empty.
RECORDED = Cuts(((0, 3),), 27, 0.6)
_LATER_PART = 5 / 12


class Utterance(NamedTuple):
    start: int
    """The place of its first frame in the stream."""
    frames: list[Samples]
    voiced: int = 0
    """How many of them have speech."""
    after: int = 0
    """The frames of silence before its speech."""

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.start + len(self.frames)

    @property
    def samples(self) -> Samples:
        return np.concatenate(self.frames)


class Segmenter:
    def __init__(self, cuts: Cuts = LIVE) -> None:
        self._longest, self._calm = frames_in(cuts.longest), np.hanning(frames_in(cuts.calm) | 1)
        self._pauses = [(frames_in(length), frames_in(pause)) for length, pause in cuts.pauses]
        self._start = 0
        self._frames: list[Samples] = []
        self._speech: list[float] = []
        self._voiced = 0
        self.silence = 0
        """Frames since the open utterance last had speech."""
        self.quiet = self._after = self._longest
        """Frames since there last was any."""

    @property
    def open(self) -> Utterance | None:
        """The utterance as it would be if it ended now."""
        if self._voiced < _SHORTEST:
            return None
        frames = self._frames[: len(self._frames) - max(0, self.silence - TAIL)]
        return Utterance(self._start, frames, self._voiced, self._after)

    def push(self, frame: Samples, speech: float) -> Utterance | None:
        """Takes a frame with its probability of speech, and gives the utterance that it ends."""
        self._frames.append(frame)
        self._speech.append(speech)
        self.quiet += 1
        if speech >= (_GOES_ON if self._voiced else _STARTS):
            self._after = self._after if self._voiced else self.quiet - 1
            self._voiced, self.silence, self.quiet = self._voiced + 1, 0, 0
        elif self._voiced:
            self.silence += 1
        else:
            self._take(len(self._frames) - _LEAD_IN)
        if any(len(self._frames) >= length and self.silence >= pause for length, pause in self._pauses):
            return self.flush()
        return self._cut() if len(self._frames) >= self._longest else None

    def flush(self) -> Utterance | None:
        utterance = self.open
        if utterance:
            self._take(len(utterance.frames))
        self._voiced = self.silence = 0
        return utterance

    def _cut(self) -> Utterance:
        """In the middle of the clearest recent pause or, where there is none, of the quietest stretch."""
        within = round(self._longest * _LATER_PART)
        loudness = np.square(np.stack(self._frames[-within:])).mean(axis=1) ** 0.5
        busy = np.array(self._speech[-within:]) + loudness / (loudness.max() + 1e-9)
        calmest = int(np.convolve(busy, self._calm, "valid").argmin()) + len(self._calm) // 2
        end = len(self._frames) - within + calmest
        # Whisper may invent words for a silence at the end.
        spoken = max((n for n, speech in enumerate(self._speech[:end]) if speech >= _GOES_ON), default=end)
        utterance = self._take(min(end, spoken + _LEAD_IN))
        self._after = 0
        self._voiced = sum(speech >= _GOES_ON for speech in self._speech)
        self.silence = self.silence if self._voiced else 0
        return utterance

    def _take(self, count: int) -> Utterance:
        count = max(0, count)
        taken = Utterance(self._start, self._frames[:count], self._voiced, self._after)
        del self._frames[:count], self._speech[:count]
        self._start += count
        return taken
