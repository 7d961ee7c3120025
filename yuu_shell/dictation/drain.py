"""Holds each commit until the audio that it overtook has arrived."""

from collections import deque

# Sound takes this long at the least from the microphone to us: its capture, and a packet.
IN_FLIGHT = 0.05
# A key that is pressed on a word's last syllable comes this long before its end, or less.
LAST_SYLLABLE = 0.45
# If audio stops coming, a commit waits no longer than this.
PATIENCE = 1.0
_DRIFT = 0.001


class Drain:
    """Goes by the audio's own clock, so a stream that a busy machine has delayed is still waited for."""

    def __init__(self) -> None:
        self._lag = float("inf")
        self._position = 0.0
        self._waiting: deque[tuple[int, float]] = deque()

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def commit(self, number: int, now: float) -> None:
        self._waiting.append((number, now))

    def restart(self) -> None:
        """The audio's clock may have stood still since it last came."""
        self._lag = float("inf")

    def arrived(self, position: float, now: float) -> None:
        """Audio up to `position` seconds into the stream is here."""
        self._lag = min(self._lag + _DRIFT * abs(position - self._position), now - position)
        if now - position > self._lag + PATIENCE:
            self._lag = now - position
        self._position = position

    def due(self, now: float, speaking: bool) -> list[int]:
        heard_to = self._position + self._lag if self._lag < float("inf") else 0
        reached = max(heard_to - (LAST_SYLLABLE if speaking else IN_FLIGHT), now - PATIENCE)
        numbers = []
        while self._waiting and reached >= self._waiting[0][1]:
            numbers.append(self._waiting.popleft()[0])
        return numbers
