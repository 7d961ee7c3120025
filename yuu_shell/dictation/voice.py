"""The agent's voice: words in, sound out."""

import asyncio
from collections import deque
from collections.abc import Callable

import av
import msgspec
import numpy as np
from numpy.typing import NDArray

from yuu_shell.background import in_background
from yuu_shell.children import Child, python_module
from yuu_shell.dictation.messages import ServiceSaid, VoiceLoaded
from yuu_shell.dictation.piper_program import Sound, Text
from yuu_shell.dictation.speaker import Speaker
from yuu_shell.problem import Problem
from yuu_shell.runtimes.voices import ENGLISH, usual_voice, voice_file
from yuu_shell.settings import SpeechSettings

VOICE_RATE = 48_000
Pcm = NDArray[np.int16]
_AUDIBLE = 200
_ATTEMPTS = 3


class Voice:
    """It runs only while there is a call."""

    def __init__(self, settings: SpeechSettings, say: Callable[[ServiceSaid], None]) -> None:
        self._say = say
        self._child: Child[Sound] | None = None
        self._waiting: deque[tuple[str, asyncio.Future[Pcm]]] = deque()
        self._failed = False
        self._running = asyncio.create_task(self._run(settings))
        # The first words take longest.
        self.sound("Hello.")

    def sound(self, text: str) -> asyncio.Future[Pcm]:
        """Empty if there is no voice, so that the call goes on in captions."""
        self._waiting.append((text, made := asyncio.get_running_loop().create_future()))
        if self._failed:
            self._made(Sound(VOICE_RATE, b""))
        elif self._child:
            self._child.send(Text(text))
        return made

    def close(self) -> None:
        self._running.cancel()

    async def _run(self, settings: SpeechSettings) -> None:
        def started() -> None:
            self._child = child
            for text, _ in self._waiting:
                child.send(Text(text))
            self._say(VoiceLoaded())

        try:
            command = [*python_module("yuu_shell.dictation.piper_program"), await self._fetch(settings)]
            child = Child[Sound](command, msgspec.json.Decoder(Sound), self._made)
            for _ in range(_ATTEMPTS):
                await child.run(started)
                self._child = None
            raise Problem("The voice keeps stopping, and yuu.log says why. Try another `voice` under [speech].")
        except Problem as problem:
            self._failed = True
            self._say(VoiceLoaded(f"{problem} On this call, answers are only written."))
            while self._waiting:
                self._made(Sound(VOICE_RATE, b""))

    async def _fetch(self, settings: SpeechSettings) -> str:
        name = settings.voice or usual_voice(Speaker(settings).language)
        try:
            return str(await in_background(lambda: voice_file(name, self._say)))
        except Problem:
            if settings.voice or name == ENGLISH:
                raise
        return await self._fetch(msgspec.structs.replace(settings, voice=ENGLISH))

    def _made(self, sound: Sound) -> None:
        _, made = self._waiting.popleft()
        if not made.cancelled():
            made.set_result(_playable(sound))


def _playable(sound: Sound) -> Pcm:
    """Without the silence that it begins with, which the caller would only wait through."""
    samples = np.frombuffer(sound.samples, np.int16)
    if not len(heard := np.flatnonzero(abs(samples) > _AUDIBLE)):
        return samples[:0]
    frame = av.AudioFrame.from_ndarray(samples[None, max(0, heard[0] - sound.rate // 100) :], "s16", "mono")
    # Any other threads would live on until the resampler is collected.
    frame.sample_rate, resampler = sound.rate, av.AudioResampler("s16", "mono", VOICE_RATE, threads=1)
    pieces = resampler.resample(frame) + resampler.resample(None)
    return np.concatenate([np.asarray(piece.to_ndarray()[0], np.int16) for piece in pieces])
