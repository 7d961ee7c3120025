"""Reading and watching the files that people write themselves."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from pathlib import Path

from yuu_shell.problem import Problem

MAX_FILE = 256 << 20


def too_large(name: object) -> Problem:
    return Problem(f"{name} is larger than {MAX_FILE >> 20} MB, which is the limit for one file. Use a smaller one.")


def read_file(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise Problem(f"{path} is not a file. Name one.")
        if path.stat().st_size > MAX_FILE:
            raise too_large(path)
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
    return decode_text(read_file(path), path) if path.exists() else ""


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
