"""One connected page: its audio in, its transcript out."""

import asyncio
import functools
import re
import secrets
import time
from collections.abc import Callable

import av
import msgspec
from aiortc import MediaStreamTrack, RTCConfiguration, RTCDataChannel, RTCPeerConnection
from aiortc.jitterbuffer import JitterBuffer, JitterFrame
from aiortc.mediastreams import MediaStreamError
from aiortc.rtp import RtpPacket

from yuu_shell.dictation.audio import Framer, Samples
from yuu_shell.dictation.call import Call
from yuu_shell.dictation.drain import PATIENCE, Drain
from yuu_shell.dictation.messages import (
    Commit,
    Committed,
    Connected,
    Heard,
    Language,
    Level,
    Listen,
    Remark,
    Request,
    Status,
)
from yuu_shell.dictation.meter import Meter
from yuu_shell.dictation.models import Models
from yuu_shell.dictation.outlet import Outlet
from yuu_shell.dictation.peers import take_offer
from yuu_shell.dictation.speaker import Speaker
from yuu_shell.dictation.transcriber import Transcriber
from yuu_shell.dictation.voice import Voice
from yuu_shell.dictation.voice_activity import VoiceActivity

_CONNECTS_WITHIN = 20
# The number of the commit that turning off makes by itself.
_STOP = 0
_NO_SOUND = "No sound is coming from the microphone. Unmute it, or choose another."
_request = msgspec.json.Decoder(Request)


class _AsItComes(JitterBuffer):
    """aiortc holds 80 ms of sound back for packets that come out of order, and on loopback none do."""

    def add(self, packet: RtpPacket, retransmitted: bool = False) -> tuple[bool, list[JitterFrame]]:
        return False, [JitterFrame(packet.payload, packet.timestamp)]


class Session:
    def __init__(self, models: Models, pace: Callable[[], float], voice: Callable[[], Voice]) -> None:
        self.id = secrets.token_hex(6)
        # With no list of its own, aiortc asks a public STUN server.
        self._peer = RTCPeerConnection(RTCConfiguration(iceServers=[]))
        self._channel: RTCDataChannel | None = None
        self._opened, self._ended = asyncio.Event(), asyncio.Event()
        self.speaker = Speaker(models.settings)
        self._transcriber = Transcriber(models.decode, self.speaker, self._say, pace)
        self._models, self._pace, self._new_voice = models, pace, voice
        self._activity, self._outlet = VoiceActivity(), Outlet()
        self.call: Call | None = None
        self._ear: Call | Transcriber = self._transcriber
        """Where the sound that comes belongs, which after a hang-up is still the call."""
        self._drain = Drain()
        self._listening = self._announced = False
        self._meter = Meter()
        self._hindrance = self._remarked = ""
        self._peer.on("datachannel", self._open)
        self._peer.on("connectionstatechange", self._watch)

    async def answer(self, offer: str) -> str:
        try:
            await take_offer(self._peer, offer)
            [receiver] = self._peer.getReceivers()
            self._track: MediaStreamTrack = receiver.track
            receiver._RTCRtpReceiver__jitter_buffer = _AsItComes(capacity=1)  # type: ignore[attr-defined]
            self._peer.addTrack(self._outlet)
            await self._peer.setLocalDescription(await self._peer.createAnswer())
        except BaseException:
            await self._peer.close()
            raise
        # On loopback, bits are free.
        rich = r"\g<0>a=fmtp:\1 maxaveragebitrate=96000\r\n"
        return re.sub(r"a=rtpmap:(\d+) opus.*\n", rich, self._peer.localDescription.sdp)

    def start(self) -> asyncio.Task[None]:
        """It runs until the page goes away."""
        self._running = asyncio.create_task(self._run())
        return self._running

    async def _run(self) -> None:
        try:
            await asyncio.wait_for(self._opened.wait(), _CONNECTS_WITHIN)
            async with asyncio.TaskGroup() as group:
                work = [group.create_task(self._hear()), group.create_task(self._transcriber.report())]
                await self._ended.wait()
                for task in work:
                    task.cancel()
        except TimeoutError:
            pass
        finally:
            self._route(call=False)
            self._flush_call()
            await self._peer.close()

    def hinder(self, why: str) -> None:
        """Why speech has to wait to become text."""
        self._hindrance = why
        self._remark()

    def _open(self, channel: RTCDataChannel) -> None:
        self._channel = channel
        channel.on("message", self._obey)
        channel.on("close", self._ended.set)
        self._opened.set()
        self._say(Connected(self.id))
        self._say(Status("off"))
        self._remark()

    def _watch(self) -> None:
        if self._peer.connectionState in ("failed", "closed"):
            self._ended.set()

    def _obey(self, message: str) -> None:
        match _request.decode(message):
            case Commit(number):
                self._commit(number)
            case Language(code):
                self.speaker.choose(code)
            case Listen(True, call):
                self._route(call)
                if (ear := self.call or self._transcriber) is not self._ear:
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

    async def _hear(self) -> None:
        framer = Framer()
        try:
            while isinstance(sound := await self._track.recv(), av.AudioFrame):
                self._drain.arrived(((sound.pts or 0) + sound.samples) / sound.sample_rate, time.monotonic())
                if self._listening and not self._announced:
                    self._announced = True
                    self._say(Status("listening"))
                if self._listening or self._drain:
                    for frame in framer.frames(sound):
                        self._take(frame)
                    self._release_commits()
        except MediaStreamError:
            self._ended.set()

    def _take(self, frame: Samples) -> None:
        self._ear.push(frame, self._activity.probability(frame))
        if (level := self._meter.push(frame)) is not None:
            self._say(Level(level))
        self._remark()

    def _release_commits(self) -> None:
        for number in self._drain.due(time.monotonic(), self._ear.speaking):
            self._transcriber.commit(number)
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
        if text != self._remarked and self._channel:
            self._remarked = text
            self._say(Remark(text))

    def _say(self, heard: Heard) -> None:
        if self._channel and self._channel.readyState == "open" and heard != Committed(_STOP):
            self._channel.send(msgspec.json.encode(heard).decode())
