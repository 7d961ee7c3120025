"""The track that carries sound to the page. Between calls it sends nothing, and costs nothing."""

import asyncio
import time
from collections.abc import Callable
from fractions import Fraction

import av
from aiortc import MediaStreamTrack

from yuu_shell.dictation.voice import VOICE_RATE, Pcm

PACKET = VOICE_RATE // 50
_MOST_LATE = 0.2


class Outlet(MediaStreamTrack):
    kind = "audio"

    def __init__(self) -> None:
        super().__init__()
        self._source: Callable[[], Pcm] | None = None
        self._opened = asyncio.Event()
        self._began, self._sent = time.monotonic(), 0

    def play(self, source: Callable[[], Pcm] | None) -> None:
        """`source` gives a packet's samples each time."""
        self._source = source
        self._opened.set() if source else self._opened.clear()

    async def recv(self) -> av.AudioFrame:
        await asyncio.sleep(self._began + self._sent / VOICE_RATE - time.monotonic())
        while not self._source:
            await self._opened.wait()
        if (late := time.monotonic() - self._began - self._sent / VOICE_RATE) > _MOST_LATE:
            self._sent += int(late * VOICE_RATE) // PACKET * PACKET
        frame = av.AudioFrame.from_ndarray(self._source()[None], "s16", "mono")
        frame.sample_rate, frame.pts, frame.time_base = VOICE_RATE, self._sent, Fraction(1, VOICE_RATE)
        self._sent += PACKET
        return frame
