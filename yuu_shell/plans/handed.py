"""The record of what an agent has been told of its task."""

import zlib
from collections.abc import Iterable

import msgspec

Changes = tuple[tuple[str, int], ...]
_GONE = -1


class Handed(msgspec.Struct):
    """Each turn keeps what it changed, so the record is always that of the turns which the model is given."""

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

    def since(self, before: Handed) -> Changes:
        gone = ((name, _GONE) for name in before.parts if name not in self.parts)
        return (*((name, crc) for name, crc in self.parts.items() if before.parts.get(name) != crc), *gone)


def after(changes: Iterable[Changes]) -> Handed:
    latest = {name: crc for change in changes for name, crc in change}
    return Handed({name: crc for name, crc in latest.items() if crc != _GONE})
