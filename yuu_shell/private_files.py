"""Writes files so that no fault leaves half of one. Only the user can read Yuu's own."""

import os
import zlib
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from yuu_shell.problem import Problem

PRIVATE = 0o600


def open_private(path: Path, mode: str) -> BinaryIO:
    return _open(path, mode, PRIVATE)


def write_private(path: Path, data: bytes, keep_as: Path | None = None) -> None:
    """The old file moves to `keep_as`, if that is given."""
    _write_whole(path, data, PRIVATE, keep_as=keep_as)


def replace_file(path: Path, data: bytes, if_new: int = 0o666) -> None:
    """One among the user's own files, which keeps its permissions."""
    try:
        if path.exists() and not os.access(path, os.W_OK):
            raise Problem(f"{path.name} is read-only. Make it writable, or choose another file.")
        had = path.stat().st_mode if path.exists() else None
        _write_whole(path, data, if_new if had is None else PRIVATE, then=had)
    except OSError as error:
        raise Problem(f"Could not write {path}: {error.strerror}. Make room there, or check its folder.") from error


def sync(*paths: Path) -> None:
    """A file's name outlasts a power cut only once its folder is synced, which not every system can do."""
    for path in paths:
        with suppress(OSError):
            descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def _open(path: Path, mode: str, permissions: int) -> BinaryIO:
    """Unbuffered, so that what is written outlives a kill."""
    return open(path, mode, buffering=0, opener=lambda name, flags: os.open(name, flags, permissions))  # type: ignore[return-value]


def _write_whole(path: Path, data: bytes, first: int, then: int | None = None, keep_as: Path | None = None) -> None:
    """`first` and `then` are its permissions: as it is made, less the umask, and exactly once it is written."""
    # No file of the user's has such a name, and what a kill leaves of it goes with the next write.
    fresh = path.with_name(f".yuu-{zlib.crc32(os.fsencode(path.name)):08x}.new")
    fresh.unlink(missing_ok=True)
    try:
        with _open(fresh, "xb", first) as file:
            rest = memoryview(data)
            while rest:
                rest = rest[file.write(rest) :]
            os.fsync(file.fileno())
        if then is not None:
            fresh.chmod(then)
        if keep_as and path.exists():
            path.replace(keep_as)
        fresh.replace(path)
    finally:
        fresh.unlink(missing_ok=True)
