"""Reading and watching the files that people write themselves."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import BinaryIO

from yuu_shell.problem import Problem

MAX_FILE, MAX_WRITTEN = 256 << 20, 4 << 20


def read_stream(stream: BinaryIO, name: object, limit: int = MAX_FILE) -> bytes:
    if len(data := stream.read(limit + 1)) > limit:
        raise _too_large(name, limit)
    return data


def read_file(path: Path, limit: int = MAX_FILE) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise Problem(f"{path} is not a file. Name one.")
        if path.stat().st_size > limit:
            raise _too_large(path, limit)
        return path.read_bytes()
    except OSError as error:
        raise Problem(f"Could not read {path}: {error.strerror}. Check its name and its permissions.") from error


def decode_text(data: bytes, name: object) -> str:
    """UTF-8, or whichever Unicode form its byte-order mark names, with any kind of line end."""
    try:
        return data.decode(json.detect_encoding(data)).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        raise Problem(f"{name} is not UTF-8 text. Save it as UTF-8.") from error


def read_optional(path: Path) -> str:
    """A file that is not there is an empty one."""
    return decode_text(read_file(path, MAX_WRITTEN), path) if path.exists() else ""


async def saves(
    folders: set[Path], concerns: Callable[[Path], bool], until: asyncio.Event, recursive: bool = False
) -> AsyncIterator[set[Path]]:
    """Watches folders, since an editor replaces a file and it may not be there yet.

    Cancelling alone would wait up to five seconds for the watching thread; `until` ends it at once.
    """
    import watchfiles

    async for changes in watchfiles.awatch(
        *folders, watch_filter=lambda _, path: concerns(Path(path)), recursive=recursive, step=100, stop_event=until
    ):
        yield {Path(path) for _, path in changes}


def _too_large(name: object, limit: int) -> Problem:
    return Problem(f"{name} is larger than {limit >> 20} MB, which is the limit. Use a smaller one.")
