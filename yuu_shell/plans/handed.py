"""The record of what an agent has been told of its task."""

import zlib

import msgspec


class Handed(msgspec.Struct):
    """Start an empty one after a compaction or with a new session. It encodes as JSON."""

    parts: dict[str, int] = {}
    """The CRC of each part as the agent last had it. A section goes by its key."""

    def has(self, name: str, text: str) -> bool:
        """A part that it was never told of is an empty one."""
        return self.parts.get(name, 0) == zlib.crc32(text.encode())

    def give(self, name: str, text: str) -> bool:
        """Says if that is news."""
        news = not self.has(name, text)
        self.parts[name] = zlib.crc32(text.encode())
        return news
