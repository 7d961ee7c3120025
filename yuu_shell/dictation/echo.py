"""Tells the user's voice from what is left of the agent's, which the browser takes seconds to learn to cancel."""

from collections import deque

import numpy as np

from yuu_shell.dictation.audio import Samples

# Sound that is sent comes back within this many seconds.
_RETURNS_WITHIN = 0.7
# How loud the echo may be beside what was played: at first, and once the canceller has heard so many seconds.
_AT_FIRST, _LEARNT, _LEARNS_IN = 0.3, 0.01, 4.0
_MOST_CAUTION = 8
_QUIET_ROOM, _ROOM_RISES, _ABOVE_THE_ROOM = 0.003, 1.05, 8
# In frames. A key's click is shorter.
_LASTS = 2


def loudness(samples: Samples) -> float:
    return float(np.sqrt(np.square(samples).mean()))


class EchoGate:
    def __init__(self) -> None:
        self._played: deque[tuple[float, float]] = deque()
        self._seconds, self._caution = 0.0, 1.0

    def played(self, level: float, seconds: float, now: float) -> None:
        self._played.append((now, level))
        self._seconds += seconds

    def fooled(self) -> None:
        """Echo got through, so these speakers are louder than most."""
        self._caution = min(self._caution * 2, _MOST_CAUTION)

    def explains(self, level: float, now: float) -> bool:
        while self._played and self._played[0][0] < now - _RETURNS_WITHIN:
            self._played.popleft()
        share: float = _AT_FIRST * (_LEARNT / _AT_FIRST) ** min(1, self._seconds / _LEARNS_IN)
        return level < self._caution * share * max((played for _, played in self._played), default=0)


class Onset:
    """Notices a sound that is loud and lasts. The voice detector is slow on speech that the canceller has mangled."""

    def __init__(self) -> None:
        self._room, self._run = 1.0, 0

    def push(self, level: float) -> bool:
        self._room = max(_QUIET_ROOM, min(level, self._room * _ROOM_RISES))
        self._run = self._run + 1 if level > self._room * _ABOVE_THE_ROOM else 0
        return self._run >= _LASTS
