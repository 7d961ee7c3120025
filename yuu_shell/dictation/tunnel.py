"""WebRTC over the service's own HTTP port, for a browser behind `ssh -L`, which forwards no UDP.

A browser can send its packets over TCP, each after two bytes of length (RFC 4571). aioice has only UDP, so they
are passed to and from a session's socket here. The first packet is a short STUN request, which names the session
and so begins with a zero byte. No HTTP request does.
"""

import asyncio
import re
import socket
from collections.abc import Callable
from contextlib import closing, suppress

from aioice import stun

from yuu_shell.ports import HOST

_MOST_UNSENT = 1 << 18
_NAMES_ITSELF_WITHIN = 10


class Tunnel:
    def __init__(self) -> None:
        self._sessions: dict[str, tuple[int, asyncio.Event]] = {}

    async def serve(self, listener: socket.socket, http: Callable[[], asyncio.Protocol]) -> None:
        def packets() -> asyncio.Protocol:
            return asyncio.StreamReaderProtocol(asyncio.StreamReader(), self._carry)

        self._server = await asyncio.get_running_loop().create_server(lambda: _Fork(http, packets), sock=listener)

    def admit(self, answer: str, ended: asyncio.Event) -> None:
        """Lets packets through to the session that gave this answer, for as long as it runs."""
        name, port = re.findall(r"a=ice-ufrag:(\S+)", answer)[0], re.findall(rf" {HOST} (\d+) typ host", answer)[0]
        self._sessions = {other: session for other, session in self._sessions.items() if not session[1].is_set()}
        self._sessions[name] = int(port), ended

    async def _carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        async def read() -> bytes:
            return await reader.readexactly(int.from_bytes(await reader.readexactly(2)))

        with closing(writer), suppress(EOFError, OSError, ValueError, KeyError):
            packet = await asyncio.wait_for(read(), _NAMES_ITSELF_WITHIN)
            port, ended = self._sessions[stun.parse_message(packet).attributes["USERNAME"].partition(":")[0]]
            session, _ = await asyncio.get_running_loop().create_datagram_endpoint(
                lambda: _Answers(writer), (HOST, 0), (HOST, port)
            )
            with closing(session):
                while not ended.is_set():
                    session.sendto(packet)
                    packet = await read()


class _Answers(asyncio.DatagramProtocol):
    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self._writer = writer

    def datagram_received(self, data: bytes, addr: object) -> None:
        # On a stalled link packets are lost, as WebRTC expects.
        if not self._writer.is_closing() and self._writer.transport.get_write_buffer_size() < _MOST_UNSENT:
            self._writer.write(len(data).to_bytes(2) + data)


class _Fork(asyncio.Protocol):
    def __init__(self, http: Callable[[], asyncio.Protocol], packets: Callable[[], asyncio.Protocol]) -> None:
        self._http, self._packets = http, packets

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = transport

    def data_received(self, data: bytes) -> None:
        protocol = self._http() if data[0] else self._packets()
        self._transport.set_protocol(protocol)
        protocol.connection_made(self._transport)
        protocol.data_received(data)
