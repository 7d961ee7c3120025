"""Cuts a stream of frames into utterances."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from yuu_shell.dictation.audio import Samples, frames_in

_STARTS, _GOES_ON = 0.45, 0.35
_LEAD_IN = frames_in(0.32)
TAIL = frames_in(0.064)
"""An utterance takes this much of the silence after it."""
# Once an utterance is so many seconds long, so short a pause ends it. Each cut inside a sentence costs accuracy,
# and each second of the last utterance costs time after Enter.
LIVE = ((0, 0.8), (6, 0.4), (9, 0.224))
RECORDED = ((0, 3), (9, 0.4))
LONGEST = frames_in(12)
"""The recogniser's window is 15 s, and needs 3 s of that to be empty."""
_CUT_WITHIN = frames_in(5)
_SHORTEST = 2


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
    def __init__(self, pauses: Sequence[tuple[float, float]] = LIVE) -> None:
        self._pauses = [(frames_in(length), frames_in(pause)) for length, pause in pauses] + [(LONGEST, TAIL)]
        self._start = 0
        self._frames: list[Samples] = []
        self._speech: list[float] = []
        self._voiced = 0
        self.silence = 0
        """Frames since the open utterance last had speech."""
        self.quiet = self._after = LONGEST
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
        return self._cut() if len(self._frames) >= LONGEST else None

    def flush(self) -> Utterance | None:
        utterance = self.open
        if utterance:
            self._take(len(utterance.frames))
        self._voiced = self.silence = 0
        return utterance

    def _cut(self) -> Utterance:
        """In the middle of the clearest recent pause or, where there is none, of the quietest stretch."""
        loudness = np.square(np.stack(self._frames[-_CUT_WITHIN:])).mean(axis=1) ** 0.5
        busy = np.array(self._speech[-_CUT_WITHIN:]) + loudness / (loudness.max() + 1e-9)
        calmest = int(np.convolve(busy, np.hanning(9), "valid").argmin()) + 4
        utterance = self._take(len(self._frames) - _CUT_WITHIN + calmest)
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
