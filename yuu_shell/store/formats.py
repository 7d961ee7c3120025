"""The bytes of a checkpoint and of a journal."""

import re
import zlib
from pathlib import Path

import msgspec

from yuu_shell.problem import Problem
from yuu_shell.scene.changes import Change
from yuu_shell.scene.scene import Contents

VERSION = 2
JOURNAL_HEADER = b"yuu journal %d\n" % VERSION
_CHECKPOINT_HEADER = b"yuu workspace %d\n" % VERSION
_change_decoder = msgspec.json.Decoder(Change)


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
    try:
        return msgspec.msgpack.decode(zlib.decompress(_body(data)), type=Checkpoint)
    except (zlib.error, msgspec.DecodeError) as error:
        raise Damaged from error


def encode_change(change: Change) -> bytes:
    return msgspec.json.encode(change) + b"\n"


def decode_journal(data: bytes) -> list[Change | None]:
    """None stands for a damaged line. A last line without its end was never acknowledged, and is left out."""
    *lines, unended = _body(data).split(b"\n")
    # No write that was cut short has a zero in it. A power cut can leave them where the last changes were.
    changes: list[Change | None] = [None] if b"\0" in unended else []
    for line in lines:
        try:
            changes.append(_change_decoder.decode(line))
        except ValueError:
            changes.append(None)
    return changes


def _body(data: bytes) -> bytes:
    header = re.match(rb"yuu (?:workspace|journal) (\d{1,9})\n", data)
    if header and int(header[1]) > VERSION:
        raise TooNew
    return data[header.end() :] if header else data
