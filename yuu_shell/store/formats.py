"""The bytes of a checkpoint and of a journal."""

import re
import zlib
from pathlib import Path
from types import ModuleType

import msgspec

from yuu_shell.problem import Problem
from yuu_shell.scene.changes import Change
from yuu_shell.scene.scene import Contents
from yuu_shell.store.migrations import migrated

VERSION = 3
JOURNAL_HEADER = b"yuu journal %d\n" % VERSION
_CHECKPOINT_HEADER = b"yuu workspace %d\n" % VERSION


class Damaged(Exception):
    pass


class TooNew(Exception):
    pass


def too_new(path: Path) -> Problem:
    return Problem(f"{path} was saved by a newer Yuu, and was left as it is. Upgrade Yuu.")


class Checkpoint(msgspec.Struct, frozen=True):
    number: int
    """The first journal whose changes are not in it."""
    contents: Contents


def encode_checkpoint(checkpoint: Checkpoint) -> bytes:
    return _CHECKPOINT_HEADER + zlib.compress(msgspec.msgpack.encode(checkpoint), 1)


def decode_checkpoint(data: bytes) -> Checkpoint:
    version, body = _parts(data)
    try:
        return _decode(msgspec.msgpack, zlib.decompress(body), Checkpoint, version)
    except (zlib.error, ValueError, RecursionError) as error:
        raise Damaged from error


def encode_change(change: Change) -> bytes:
    return msgspec.json.encode(change) + b"\n"


def decode_journal(data: bytes) -> list[Change | None]:
    """None stands for a damaged line. A last line without its end was never acknowledged, and is left out."""
    version, body = _parts(data)
    *lines, unended = body.split(b"\n")
    # No write that was cut short has a zero in it. A power cut can leave them where the last changes were.
    changes: list[Change | None] = [None] if b"\0" in unended else []
    for line in lines:
        try:
            changes.append(_decode(msgspec.json, line, Change, version))
        except ValueError, RecursionError:
            changes.append(None)
    return changes


def _decode[Stored](encoding: ModuleType, data: bytes, kind: type[Stored], version: int) -> Stored:
    if version < VERSION:
        return msgspec.convert(migrated(encoding.decode(data)), kind)
    stored: Stored = encoding.decode(data, type=kind)
    return stored


def _parts(data: bytes) -> tuple[int, bytes]:
    """The version, and what follows the header."""
    header = re.match(rb"yuu (?:workspace|journal) (\d{1,9})\n", data)
    if header and int(header[1]) > VERSION:
        raise TooNew
    return (int(header[1]), data[header.end() :]) if header else (VERSION, data)
