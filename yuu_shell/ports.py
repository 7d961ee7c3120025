"""Yuu listens on loopback alone."""

import socket

HOST = "127.0.0.1"


def listen(preferred_port: int = 0) -> socket.socket:
    """On another free port if the preferred one is taken."""
    try:
        return socket.create_server((HOST, preferred_port))
    except OSError:
        return socket.create_server((HOST, 0))
