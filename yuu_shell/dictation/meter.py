"""How loud the microphone is."""

import math

import numpy as np

from yuu_shell.dictation.audio import Samples, frames_in

_EVERY = frames_in(0.09)
# No room is as quiet as this, in decibels below full scale. A microphone whose own switch is off is.
_NOTHING = -85
_DEAD_AFTER = frames_in(4)


class Meter:
    def __init__(self) -> None:
        self._frames = self._told_at = 0
        self._level, self._alive = 0.0, False

    @property
    def dead(self) -> bool:
        return not self._alive and self._frames >= _DEAD_AFTER

    def push(self, frame: Samples) -> float | None:
        """The level when it is worth telling: from 0, at 60 dB below full scale, to 1."""
        self._frames += 1
        decibels = 10 * math.log10(float(np.square(frame).mean()) + 1e-12)
        self._alive = self._alive or decibels > _NOTHING
        level = round(min(1, max(0, 1 + decibels / 60)), 1)
        if level == self._level or self._frames - self._told_at < _EVERY:
            return None
        self._level, self._told_at = level, self._frames
        return level
