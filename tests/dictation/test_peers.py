import asyncio
import re
import socket

import pytest
from aioice import stun
from aiortc import RTCConfiguration, RTCPeerConnection

from yuu_shell.dictation.peers import network_addresses, take_offer


@pytest.fixture
async def sockets_for():
    """The places that a session listens at, for a browser of that make."""
    page, service = (RTCPeerConnection(RTCConfiguration(iceServers=[])) for _ in range(2))

    async def answer(maker):
        page.createDataChannel("words")
        await take_offer(service, (await page.createOffer()).sdp.replace("o=-", f"o={maker}"))
        await service.setLocalDescription(await service.createAnswer())
        return {host: int(port) for host, port in re.findall(r"(\S+) (\d+) typ host", service.localDescription.sdp)}

    yield answer
    await asyncio.gather(page.close(), service.close())


async def test_any_browser_but_firefox_gets_loopback_alone(sockets_for):
    assert list(await sockets_for("-")) == ["127.0.0.1"]


@pytest.mark.skipif(not network_addresses(), reason="This machine has only loopback.")
async def test_firefox_s_socket_answers_only_its_own_address(sockets_for):
    own, loop = network_addresses()[0], asyncio.get_running_loop()
    port = (await sockets_for("mozilla...THIS_IS_SDPARTA"))[own]
    with socket.socket(type=socket.SOCK_DGRAM) as other, socket.socket(type=socket.SOCK_DGRAM) as same:
        for caller, address in [(other, "127.0.0.1"), (same, own)]:
            caller.bind((address, 0))
            caller.setblocking(False)
            caller.sendto(bytes(stun.Message(stun.Method.BINDING, stun.Class.REQUEST)), (own, port))

        assert stun.parse_message(await loop.sock_recv(same, 1500)).message_class == stun.Class.ERROR
        with pytest.raises(BlockingIOError):
            other.recv(1500)
