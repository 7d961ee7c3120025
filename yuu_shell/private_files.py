"""Files that only the user can read."""

import os
from pathlib import Path
from typing import BinaryIO


def open_private(path: Path, mode: str) -> BinaryIO:
    """Unbuffered, so that what is written outlives a kill."""
    return open(path, mode, buffering=0, opener=lambda name, flags: os.open(name, flags, 0o600))  # type: ignore[return-value]


def write_private(path: Path, data: bytes, keep_as: Path | None = None) -> None:
    """A reader finds the whole new file or the whole old one, which moves to `keep_as` if that is given."""
    fresh = path.with_name(f"{path.name}.new")
    try:
        with open_private(fresh, "wb") as file:
            rest = memoryview(data)
            while rest:
                rest = rest[file.write(rest) :]
            os.fsync(file.fileno())
        if keep_as and path.exists():
            path.replace(keep_as)
        fresh.replace(path)
    finally:
        fresh.unlink(missing_ok=True)
