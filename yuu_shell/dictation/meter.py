"""How loud the microphone is."""

import math

import numpy as np

from yuu_shell.dictation.audio import Samples, frames_in

_EVERY = frames_in(0.09)
# No room is as quiet as this, in decibels below full scale. A microphone whose own switch is off is.
_NOTHING = -85
# Some microphones are that quiet between sentences, so one that has been heard is given longer.
_DEAD_AFTER, _DIED_AFTER = frames_in(4), frames_in(30)


class Meter:
    def __init__(self) -> None:
        self._frames = self._told_at = 0
        self._level, self._dead_at = 0.0, _DEAD_AFTER

    @property
    def dead(self) -> bool:
        return self._frames >= self._dead_at

    def push(self, frame: Samples, listening: bool = False) -> float | None:
        """The level when it is worth telling: from 0, at 60 dB below full scale, to 1.

        While the user is `listening` to an answer, their silence shows nothing.
        """
        self._frames, self._dead_at = self._frames + 1, self._dead_at + listening
        decibels = 10 * math.log10(float(np.square(frame).mean()) + 1e-12)
        self._dead_at = self._frames + _DIED_AFTER if decibels > _NOTHING else self._dead_at
        level = round(min(1, max(0, 1 + decibels / 60)), 1)
        if level == self._level or self._frames - self._told_at < _EVERY:
            return None
        self._level, self._told_at = level, self._frames
        return level
