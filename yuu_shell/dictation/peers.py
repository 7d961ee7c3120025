"""Who can be the service's peer: a page on this machine, and no other.

A session's socket is on loopback. Firefox refuses a peer there, even one that calls it first, so its sessions also
get a socket on each of this machine's own addresses, which drops every packet that is not from that same address.
"""

import re
import socket
from contextvars import ContextVar

import aioice.ice
import psutil
from aiortc import RTCPeerConnection, RTCSessionDescription

from yuu_shell.ports import HOST

_binds: ContextVar[list[str]] = ContextVar("binds")


class _FromThisMachine(aioice.ice.StunProtocol):
    def datagram_received(self, data: bytes | str, addr: tuple[str, int]) -> None:
        assert self.transport
        if self.transport.get_extra_info("sockname")[0] in (HOST, addr[0]):
            super().datagram_received(data, addr)


# aioice would bind every address but loopback, and answer anyone.
aioice.ice.get_host_addresses = lambda use_ipv4, use_ipv6: _binds.get([HOST])
aioice.ice.StunProtocol = _FromThisMachine  # type: ignore[misc]


def network_addresses() -> list[str]:
    cards = psutil.net_if_addrs().values()
    found = {one.address for card in cards for one in card if one.family == socket.AF_INET}
    return sorted(address for address in found if not address.startswith("127."))


async def take_offer(peer: RTCPeerConnection, offer: str) -> None:
    """The page's own addresses are dropped, so we never call out. The same task must then set the answer."""
    _binds.set([HOST, *network_addresses()] if re.search("^o=mozilla", offer, re.MULTILINE) else [HOST])
    offer = re.sub(r"a=(candidate:|end-of-candidates).*\n?", "", offer)
    await peer.setRemoteDescription(RTCSessionDescription(offer, "offer"))
