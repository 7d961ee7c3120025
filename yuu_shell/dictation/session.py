"""One connected page: its audio in, its transcript out."""

import asyncio
import math
import re
import secrets
import time
from collections.abc import Callable

import aioice.ice
import av
import msgspec
import numpy as np
from aiortc import MediaStreamTrack, RTCConfiguration, RTCDataChannel, RTCPeerConnection, RTCSessionDescription
from aiortc.mediastreams import MediaStreamError

from yuu_shell.dictation.audio import Framer, Samples
from yuu_shell.dictation.drain import PATIENCE, Drain
from yuu_shell.dictation.messages import Commit, Control, Heard, Level, Status
from yuu_shell.dictation.transcriber import Decode, Transcriber
from yuu_shell.dictation.voice_activity import VoiceActivity
from yuu_shell.ports import HOST

# aioice would bind every address but this one.
aioice.ice.get_host_addresses = lambda use_ipv4, use_ipv6: [HOST]

_CONNECTS_WITHIN = 20
_LEVEL_EVERY = 0.08
_control = msgspec.json.Decoder(Control)


class Session:
    def __init__(self, decode: Decode, sharing: Callable[[], bool]) -> None:
        self.id = secrets.token_hex(6)
        # With no list of its own, aiortc asks a public STUN server.
        self._peer = RTCPeerConnection(RTCConfiguration(iceServers=[]))
        self._channel: RTCDataChannel | None = None
        self._opened, self._ended = asyncio.Event(), asyncio.Event()
        self._transcriber = Transcriber(decode, self._say, sharing)
        self._voice = VoiceActivity()
        self._drain = Drain()
        self._listening = self._announced = False
        self._level, self._level_at = 0.0, 0.0
        self._peer.on("datachannel", self._open)
        self._peer.on("connectionstatechange", self._watch)

    async def answer(self, offer: str) -> str:
        """The page's own addresses are dropped, so we never call out: it reaches us, on loopback, or not at all."""
        offer = re.sub(r"a=(candidate:|end-of-candidates).*\n", "", offer)
        try:
            await self._peer.setRemoteDescription(RTCSessionDescription(offer, "offer"))
            [receiver] = self._peer.getReceivers()
            self._track: MediaStreamTrack = receiver.track
            await self._peer.setLocalDescription(await self._peer.createAnswer())
        except BaseException:
            await self._peer.close()
            raise
        return self._peer.localDescription.sdp

    async def run(self) -> None:
        """Until the page goes away."""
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
            await self._peer.close()

    def _open(self, channel: RTCDataChannel) -> None:
        self._channel = channel
        channel.on("message", self._obey)
        channel.on("close", self._ended.set)
        self._opened.set()
        self._say(Status("off"))

    def _watch(self) -> None:
        if self._peer.connectionState in ("failed", "closed"):
            self._ended.set()

    def _obey(self, message: str) -> None:
        control = _control.decode(message)
        if isinstance(control, Commit):
            self._drain.commit(control.number, time.monotonic())
            asyncio.get_running_loop().call_later(PATIENCE + 0.01, self._release_commits)
        else:
            self._listening, self._announced = control.on, False
            if not control.on:
                self._say(Status("off"))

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
                        self._transcriber.push(frame, self._voice.probability(frame))
                        self._meter(frame)
                    self._release_commits()
        except MediaStreamError:
            self._ended.set()

    def _release_commits(self) -> None:
        for number in self._drain.due(time.monotonic()):
            self._transcriber.commit(number)

    def _meter(self, frame: Samples) -> None:
        """From 0, at 60 dB below full scale, to 1."""
        if time.monotonic() - self._level_at >= _LEVEL_EVERY:
            decibels = 10 * math.log10(float(np.square(frame).mean()) + 1e-12)
            level = round(min(1, max(0, 1 + decibels / 60)), 1)
            if level != self._level:
                self._level, self._level_at = level, time.monotonic()
                self._say(Level(level))

    def _say(self, heard: Heard) -> None:
        if self._channel and self._channel.readyState == "open":
            self._channel.send(msgspec.json.encode(heard).decode())
