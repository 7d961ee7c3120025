"""The WebRTC connection to one page: sound and requests in, sound and words out."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress

import av
import msgspec
from aiortc import MediaStreamTrack, RTCConfiguration, RTCDataChannel, RTCPeerConnection
from aiortc.jitterbuffer import JitterBuffer, JitterFrame
from aiortc.mediastreams import MediaStreamError
from aiortc.rtp import RtpPacket

from yuu_shell.dictation.messages import Heard, Request
from yuu_shell.dictation.outlet import Outlet
from yuu_shell.dictation.peers import take_offer

_CONNECTS_WITHIN = 20
_request = msgspec.json.Decoder(Request)


class _AsItComes(JitterBuffer):
    """aiortc holds 80 ms of sound back for packets that come out of order, and on loopback none do."""

    def add(self, packet: RtpPacket, retransmitted: bool = False) -> tuple[bool, list[JitterFrame]]:
        return False, [JitterFrame(packet.payload, packet.timestamp)]


class Connection:
    def __init__(self) -> None:
        # With no list of its own, aiortc asks a public STUN server.
        self._peer = RTCPeerConnection(RTCConfiguration(iceServers=[]))
        self._channel: RTCDataChannel | None = None
        self.outlet, self.ended = Outlet(), asyncio.Event()
        self._peer.on("connectionstatechange", self._watch)

    async def answer(self, offer: str) -> str:
        try:
            await take_offer(self._peer, offer)
            [receiver] = self._peer.getReceivers()
            self._track: MediaStreamTrack = receiver.track
            receiver._RTCRtpReceiver__jitter_buffer = _AsItComes(capacity=1)  # type: ignore[attr-defined]
            self._peer.addTrack(self.outlet)
            await self._peer.setLocalDescription(await self._peer.createAnswer())
        except BaseException:
            await self._peer.close()
            raise
        # On loopback, bits are free.
        rich = r"\g<0>a=fmtp:\1 maxaveragebitrate=96000\r\n"
        return re.sub(r"a=rtpmap:(\d+) opus.*\n", rich, self._peer.localDescription.sdp)

    async def carry(
        self, opened: Callable[[], None], obey: Callable[[Request], None], hear: Callable[[av.AudioFrame], None]
    ) -> None:
        """Until the page goes away."""
        never_came = asyncio.get_running_loop().call_later(_CONNECTS_WITHIN, self.ended.set)

        def open_channel(channel: RTCDataChannel) -> None:
            never_came.cancel()
            self._channel = channel
            channel.on("message", lambda message: obey(_request.decode(message)))
            channel.on("close", self.ended.set)
            opened()

        self._peer.on("datachannel", open_channel)
        hearing = asyncio.create_task(self._receive(hear))
        hearing.add_done_callback(lambda _: self.ended.set())
        await self.ended.wait()
        hearing.cancel()
        await self._peer.close()

    def send(self, heard: Heard) -> None:
        if self._channel and self._channel.readyState == "open":
            self._channel.send(msgspec.json.encode(heard).decode())

    async def _receive(self, hear: Callable[[av.AudioFrame], None]) -> None:
        with suppress(MediaStreamError):
            while isinstance(sound := await self._track.recv(), av.AudioFrame):
                hear(sound)

    def _watch(self) -> None:
        if self._peer.connectionState in ("failed", "closed"):
            self.ended.set()
