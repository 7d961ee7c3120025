"""A call, as sound: it hears the user, plays the agent, and tells the shell whose turn it is."""

import time
from collections.abc import Callable

import numpy as np

from yuu_shell.dictation.audio import FRAME, RATE, Samples
from yuu_shell.dictation.echo import EchoGate, Onset, loudness
from yuu_shell.dictation.messages import Asked, Committed, Cut, Final, Floor, Heard, Hush, Owing, Speak, ToCall, Unsent
from yuu_shell.dictation.outlet import PACKET
from yuu_shell.dictation.playback import Playback
from yuu_shell.dictation.transcriber import Transcriber
from yuu_shell.dictation.turn_taking import END, Ear, TurnTaking, words_after
from yuu_shell.dictation.voice import VOICE_RATE, Pcm, Voice
from yuu_shell.scene.text import join


class Call:
    def __init__(
        self, voice: Voice, transcriber: Callable[[Callable[[Heard], None]], Transcriber], say: Callable[[Heard], None]
    ) -> None:
        self._voice, self._new_transcriber, self._say = voice, transcriber, say
        self._playback, self._echo, self._turns = Playback(voice.sound), EchoGate(), TurnTaking()
        self._onset, self._cuts = Onset(), 0
        self._floor: Floor | None = None
        self._spoke_at = self._length = 0.0
        self._over = False
        self._open_ear()

    @property
    def speaking(self) -> bool:
        return self._transcriber.speaking

    @property
    def answering(self) -> bool:
        return self._playback.mouth.busy

    def hang_up(self) -> None:
        """It goes on hearing until the next flush, and then tells what was left."""
        self._over = True
        self._voice.close()

    def push(self, frame: Samples, speech: float) -> None:
        now = time.monotonic()
        if not self._transcriber.speaking and self._echo.explains(loudness(frame), now):
            frame, speech = frame * 0, 0
        if self._onset.push(loudness(frame)) and self._playback.saying:
            speech = 1
        self._transcriber.push(frame, speech)
        if not self._transcriber.quiet:
            self._length = (self._length if now - self._spoke_at < END else 0) + FRAME / RATE
        self._spoke_at = now - self._transcriber.quiet * FRAME / RATE
        self._step()

    def flush(self) -> None:
        """No more sound will come for now."""
        self._transcriber.commit(0)

    def obey(self, order: ToCall) -> None:
        match order:
            case Speak(cuts=self._cuts):
                self._playback.add(order)
            case Speak():
                # It was sent before the shell knew of a cut, and so is part of what was cut.
                self._playback.done = order.number
            case Owing(_, on):
                self._playback.owing = on
            case Hush():
                self._cut()

    def _cut(self) -> None:
        self._cuts += 1
        self._say(Cut(*self._playback.drop()))

    def packet(self) -> Pcm:
        self._step()
        if (samples := self._playback.take(PACKET)) is None:
            return np.zeros(PACKET, np.int16)
        self._echo.played(loudness(samples.astype(np.float32)) / 32768, PACKET / VOICE_RATE, time.monotonic())
        return samples

    def _open_ear(self) -> None:
        self._settled = ""
        self._transcriber = self._new_transcriber(self._hear)

    def _hear(self, heard: Heard) -> None:
        if isinstance(heard, Final):
            self._settled = join(self._settled, heard.text)
        elif isinstance(heard, Committed) and self._over:
            self._say(Unsent(words_after(self._turns.asked, self._settled)))
            self._transcriber.close()

    def _step(self) -> None:
        if self._over:
            return
        text = join(self._settled, self._transcriber.shown)
        ear = Ear(text, self._transcriber.pending, time.monotonic() - self._spoke_at, self._length)
        step = self._turns.step(ear, self._playback.mouth)
        if step.ask:
            self._cut()
            self._say(Asked(step.ask, step.amends))
        if step.echo:
            self._echo.fooled()
        if step.clear:
            self._transcriber.close()
            self._open_ear()
        self._playback.hold(step.hold)
        floor = Floor(step.hold, text if step.hold else "", self._playback.saying, self._playback.done)
        if floor != self._floor:
            self._floor = floor
            self._say(floor)
