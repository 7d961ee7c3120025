"""What the agent has to say on a call, and how far it has got."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from yuu_shell.dictation.messages import Speak
from yuu_shell.dictation.turn_taking import Mouth
from yuu_shell.dictation.voice import VOICE_RATE, Pcm

# Each made ahead takes a core from the model, and may never be played.
_AHEAD = 2
# After being held, it goes back this far, to a quiet spot, so that no word is broken.
_GOES_BACK = int(0.6 * VOICE_RATE)
_NEARLY_DONE = VOICE_RATE // 2
# In characters: about a second.
_ECHOING = 18
_STEP = VOICE_RATE // 50


@dataclass
class _Piece:
    words: Speak
    sound: asyncio.Future[Pcm] | None = None

    @property
    def samples(self) -> Pcm | None:
        return self.sound.result() if self.sound and self.sound.done() else None


class Playback:
    def __init__(self, voice: Callable[[str], asyncio.Future[Pcm]]) -> None:
        self._voice = voice
        self._pieces: deque[_Piece] = deque()
        self._at = self._furthest = self._played = 0
        self._last: Speak | None = None
        self.held = self.owing = False
        self.done = 0
        """The number of the last piece that was played or dropped."""

    @property
    def saying(self) -> str:
        return self._pieces[0].words.text if self._pieces and self._furthest else ""

    @property
    def mouth(self) -> Mouth:
        samples = self._pieces[0].samples if self._pieces else None
        words = self._pieces[0].words if self._furthest else self._last
        asks = words is not None and (words.asks or words.text.endswith(("?", "？")))
        if samples is None or not self._furthest:
            return Mouth(bool(self._pieces) or self.owing, asks, self._played / VOICE_RATE, "")
        last = len(self._pieces) == 1 and not self.owing and len(samples) - self._at < _NEARLY_DONE
        at = len(self.saying) * self._at // len(samples)
        return Mouth(
            True, asks or last, self._played / VOICE_RATE, self.saying[max(0, at - _ECHOING) : at + _ECHOING // 2]
        )

    def add(self, words: Speak) -> None:
        self._pieces.append(_Piece(words))
        self._make_ahead()

    def hold(self, held: bool) -> None:
        if self.held and not held and self._at > _GOES_BACK and (samples := self._pieces[0].samples) is not None:
            before = abs(samples[self._at - _GOES_BACK : self._at - _GOES_BACK // 3]).reshape(-1, _STEP)
            self._at += int(before.mean(axis=1).argmin()) * _STEP - _GOES_BACK
        elif self.held and not held:
            self._at = 0
        self.held = held

    def drop(self) -> tuple[int, float]:
        """Gives the number of the piece that it had come to, and the share of that which was heard."""
        samples = self._pieces[0].samples if self._pieces else None
        reached = self.done + 1, self._furthest / len(samples) if samples is not None and len(samples) else 0
        while self._pieces:
            self._next()
        self._last = None
        return reached

    def take(self, count: int) -> Pcm | None:
        """The next samples, or None if there are none to play now."""
        samples = self._pieces[0].samples if self._pieces and not self.held else None
        if samples is None:
            return None
        taken = samples[self._at : self._at + count]
        self._at, self._played = self._at + count, self._played + len(taken)
        self._furthest = max(self._furthest, self._at)
        if self._at >= len(samples):
            self._next()
            self._make_ahead()
        return np.pad(taken, (0, count - len(taken)))

    def _next(self) -> None:
        words = self._pieces.popleft().words
        self.done, self._last, self._at, self._furthest = words.number, words, 0, 0

    def _make_ahead(self) -> None:
        for piece in list(self._pieces)[:_AHEAD]:
            piece.sound = piece.sound or self._voice(piece.words.text)
