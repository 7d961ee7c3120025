"""Holds each commit until the audio that it overtook has arrived."""

from collections import deque

# Sound takes this long at the least from the microphone to us: capture, a packet, and the jitter buffer.
IN_FLIGHT = 0.16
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

    def arrived(self, position: float, now: float) -> None:
        """Audio up to `position` seconds into the stream is here."""
        self._lag = min(self._lag + _DRIFT * abs(position - self._position), now - position)
        if now - position > self._lag + PATIENCE:
            self._lag = now - position
        self._position = position

    def due(self, now: float) -> list[int]:
        heard_to = self._position + self._lag if self._lag < float("inf") else 0
        numbers = []
        while self._waiting and max(heard_to - IN_FLIGHT, now - PATIENCE) >= self._waiting[0][1]:
            numbers.append(self._waiting.popleft()[0])
        return numbers
