"""One page's sound: it goes to dictation or to a call, and each commit waits for the sound before it."""

import asyncio
import functools
import time
from collections.abc import Callable

import av

from yuu_shell.dictation.audio import Framer, Samples
from yuu_shell.dictation.call import Call
from yuu_shell.dictation.drain import PATIENCE, Drain
from yuu_shell.dictation.messages import Commit, Committed, Heard, Language, Level, Listen, Remark, Status, Unsent
from yuu_shell.dictation.meter import Meter
from yuu_shell.dictation.models import Models
from yuu_shell.dictation.outlet import Outlet
from yuu_shell.dictation.speaker import Speaker
from yuu_shell.dictation.transcriber import Transcriber
from yuu_shell.dictation.voice import Voice
from yuu_shell.dictation.voice_activity import VoiceActivity

# The number of the commit that turning off makes by itself.
_STOP = 0
_NO_SOUND = "No sound is coming from the microphone. Unmute it, or choose another."


class Session:
    def __init__(
        self,
        models: Models,
        pace: Callable[[], float],
        voice: Callable[[], Voice],
        outlet: Outlet,
        send: Callable[[Heard], None],
    ) -> None:
        self._models, self._pace, self._new_voice, self._outlet, self._send = models, pace, voice, outlet, send
        self.speaker = Speaker(models.settings)
        self.transcriber = Transcriber(models.decode, self.speaker, self._say, pace)
        self.call: Call | None = None
        self._ear: Call | Transcriber = self.transcriber
        """Where the sound that comes belongs, which after a hang-up is still the call."""
        self._framer, self._activity, self._drain, self._meter = Framer(), VoiceActivity(), Drain(), Meter()
        self._listening = self._announced = False
        self._hindrance = self._remarked = ""
        self._unsent: list[Heard] = []
        self._pass_on: Callable[[Heard], None] = send
        """Takes the words that a call leaves, which may be ready only when its page has gone."""

    def hinder(self, why: str) -> None:
        """Why speech has to wait to become text."""
        self._hindrance = why
        self._remark()

    def obey(self, request: Listen | Commit | Language) -> None:
        match request:
            case Commit(number):
                self._commit(number)
            case Language(code):
                self.speaker.choose(code)
            case Listen(True, call):
                self._route(call)
                if (ear := self.call or self.transcriber) is not self._ear:
                    self._flush_call()
                    self._ear = ear
                if not self._listening and not self._drain:
                    self._drain.restart()
                self._listening, self._announced = True, False
                self._meter = Meter()
            case Listen(False, call):
                self._route(call)
                self._listening = False
                self._commit(_STOP)

    def hear(self, sound: av.AudioFrame) -> None:
        self._drain.arrived(((sound.pts or 0) + sound.samples) / sound.sample_rate, time.monotonic())
        if self._listening and not self._announced:
            self._announced = True
            self._say(Status("listening"))
        if self._listening or self._drain:
            for frame in self._framer.frames(sound):
                self._take(frame)
            self._release_commits()

    def end_call(self) -> None:
        """The page has gone."""
        if self._pass_on is self._send:
            self._pass_on = self._unsent.append
        self._route(call=False)
        self._flush_call()

    def bequeath(self, heir: Session) -> None:
        self._pass_on = heir._say
        while self._unsent:
            heir._say(self._unsent.pop(0))

    def _route(self, call: bool) -> None:
        if call and not self.call:
            # The caller is waiting, and so is the model, for these same cores.
            decode = functools.partial(self._models.decode, hurried=True)
            self.call = Call(
                self._new_voice(), lambda say: Transcriber(decode, self.speaker, say, self._pace), self._say
            )
        elif self.call and not call:
            self.call.hang_up()
            self.call = None
        self._outlet.play(self.call.packet if self.call else None)

    def _commit(self, number: int) -> None:
        """While nothing is being heard, there is no audio to wait for."""
        self._drain.commit(number, time.monotonic() - (0 if self._announced else PATIENCE))
        self._release_commits()
        asyncio.get_running_loop().call_later(PATIENCE + 0.01, self._release_commits)

    def _take(self, frame: Samples) -> None:
        self._ear.push(frame, self._activity.probability(frame))
        if (level := self._meter.push(frame, bool(self.call and self.call.answering))) is not None:
            self._say(Level(level))
        self._remark()

    def _release_commits(self) -> None:
        for number in self._drain.due(time.monotonic(), self._ear.speaking):
            self.transcriber.commit(number)
            if number == _STOP and not self._listening:
                self._flush_call()
                self._announced = False
                self._say(Status("off"))
                self._remark()

    def _flush_call(self) -> None:
        if isinstance(self._ear, Call):
            self._ear.flush()

    def _remark(self) -> None:
        text = self._hindrance or (_NO_SOUND if self._listening and self._meter.dead else "")
        if text != self._remarked:
            self._remarked = text
            self._say(Remark(text))

    def _say(self, heard: Heard) -> None:
        if isinstance(heard, Unsent):
            self._pass_on(heard)
        elif heard != Committed(_STOP):
            self._send(heard)
