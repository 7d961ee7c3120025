"""Which user of this machine is at the other end of a loopback connection."""

import os
import socket
import struct
import sys
from contextlib import suppress

_SOCK_DIAG, _BY_FAMILY, _REQUEST = 4, 20, 1
_LOOPBACK, _OWNER_AT = 1, 80

Endpoint = tuple[str, int]


def is_another_user(theirs: Endpoint, ours: Endpoint) -> bool:
    """Only Linux tells. Root is let in: it can read the files anyway, and a container's forwarder runs as it."""
    if sys.platform == "linux":
        ends = struct.pack("!HH16s16s", theirs[1], ours[1], *map(socket.inet_aton, (theirs[0], ours[0])))
        # An inet_diag_req_v2 for that one socket, in any state and with any cookie. Unless the query names the
        # loopback device, a socket that is tied to it is not found.
        query = struct.pack("=BBxxi36sIq", socket.AF_INET, socket.IPPROTO_TCP, -1, ends, _LOOPBACK, -1)
        with suppress(OSError), socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _SOCK_DIAG) as kernel:
            kernel.send(struct.pack("=IHH8x", 16 + len(query), _BY_FAMILY, _REQUEST) + query)
            answer = kernel.recv(4096)
            if struct.unpack_from("=4xH", answer)[0] == _BY_FAMILY:
                user, inode = struct.unpack_from("=II", answer, _OWNER_AT)
                # One that has been closed has no inode, and may pass for root's.
                return not inode or user not in (0, os.geteuid())
    return False
