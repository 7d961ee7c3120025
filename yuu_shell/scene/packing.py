"""A turn's context is most of it and is seldom read again, so it is kept compressed, in memory too."""

import zlib


def packed(text: str) -> bytes:
    return zlib.compress(text.encode()) if text else b""


def unpacked(data: bytes) -> str:
    """A conversation goes on without a context that has been damaged."""
    try:
        return zlib.decompress(data).decode()
    except zlib.error, ValueError:
        return ""
