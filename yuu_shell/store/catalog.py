"""`canvas.db`: the bytes of pictures and files, and the snapshots."""

import hashlib
import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import msgspec

from yuu_shell.private_files import open_private
from yuu_shell.problem import Problem
from yuu_shell.scene.scene import Contents
from yuu_shell.store.formats import Checkpoint, Damaged, TooNew, decode_checkpoint, encode_checkpoint, too_new
from yuu_shell.store.recovery import damaged_folder

VERSION = 1
_TABLES = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS blobs (digest TEXT PRIMARY KEY, bytes BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS snapshots (
        name TEXT PRIMARY KEY, time REAL NOT NULL, entities INTEGER NOT NULL, scene BLOB NOT NULL
    );
    PRAGMA user_version = {VERSION};
    COMMIT;
"""
# Made by the first write that needs it, so that an older file opens on a full disk.
_UNUSED = "CREATE TABLE IF NOT EXISTS unused (digest TEXT PRIMARY KEY, since REAL NOT NULL)"
_PATIENCE = 60
KEPT_UNUSED_FOR = 30 * 86_400
"""A card that was cut may still be on the clipboard."""


class Snapshot(NamedTuple):
    name: str
    time: float
    entities: int


class Catalog:
    """Any thread may use it. Its file is made when it is first used."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.warning = ""
        try:
            if path.exists():
                self.snapshots()
        except Problem as problem:
            if getattr(problem.__cause__, "sqlite_errorname", "") not in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
                raise
            kept = path.rename(damaged_folder(path) / path.name)
            self.warning = (
                f"{path.name} was damaged, so pictures, files and snapshots are missing. It is kept as {kept}."
            )

    def keep(self, data: bytes) -> str:
        """Gives the digest that the bytes are known by. The same bytes are kept once."""
        digest = hashlib.sha256(data).hexdigest()
        with self._open() as database:
            database.execute(_UNUSED)
            database.execute("INSERT OR IGNORE INTO blobs VALUES (?, ?)", (digest, data))
            database.execute("DELETE FROM unused WHERE digest = ?", (digest,))
        return digest

    def read(self, digest: str) -> bytes | None:
        with self._open() as database:
            row = database.execute("SELECT bytes FROM blobs WHERE digest = ?", (digest,)).fetchone()
        return row[0] if row else None

    def sweep(self, contents: Contents) -> None:
        """Drops bytes that have long been in neither the scene, as it was opened, nor a snapshot. It can be slow."""
        # A file that was set aside may refer to any of them.
        if not self._path.exists() or any(self._path.parent.glob("*-damaged-*")):
            return
        with suppress(Problem), self._open() as database:
            unused = {digest for [digest] in database.execute("SELECT digest FROM blobs").fetchall()}
            for scene in chain([contents], (self.snapshot(snapshot.name) for snapshot in self.snapshots())):
                if not (unused := unused and unused - _digests(scene)):
                    break
            database.execute(_UNUSED)
            known = dict(database.execute("SELECT digest, since FROM unused"))
            database.executemany("DELETE FROM unused WHERE digest = ?", zip(known.keys() - unused))
            database.executemany("INSERT INTO unused VALUES (?, ?)", ((d, time.time()) for d in unused - known.keys()))
            long_ago = time.time() - KEPT_UNUSED_FOR
            old = "DELETE FROM blobs WHERE digest IN (SELECT digest FROM unused WHERE since < ?)"
            if database.execute(old, [long_ago]).rowcount:
                database.executescript("VACUUM")

    def snapshots(self) -> list[Snapshot]:
        """The newest first."""
        with self._open() as database:
            return [
                Snapshot(*row)
                for row in database.execute("SELECT name, time, entities FROM snapshots ORDER BY rowid DESC")
            ]

    def save_snapshot(self, name: str, contents: Contents) -> str:
        """A name that is taken gets a number. Gives the name."""
        taken = {snapshot.name for snapshot in self.snapshots()}
        name = next(n for n in (name, *(f"{name} ({n + 2})" for n in range(len(taken)))) if n not in taken)
        row = name, time.time(), len(contents.entities), encode_checkpoint(Checkpoint(0, contents))
        with self._open() as database:
            database.execute("INSERT INTO snapshots VALUES (?, ?, ?, ?)", row)
        return name

    def snapshot(self, name: str) -> Contents:
        with self._open() as database:
            row = database.execute("SELECT scene FROM snapshots WHERE name = ?", (name,)).fetchone()
        if not row:
            raise _no_snapshot(name)
        try:
            return decode_checkpoint(row[0]).contents
        except (Damaged, TooNew) as error:
            raise Problem(f'The snapshot "{name}" is damaged, or from a newer Yuu. Choose another.') from error

    def delete_snapshot(self, name: str) -> None:
        with self._open() as database:
            if not database.execute("DELETE FROM snapshots WHERE name = ?", (name,)).rowcount:
                raise _no_snapshot(name)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            # Closing any descriptor of the file would drop the locks that other threads hold on it.
            if not self._path.exists():
                open_private(self._path, "ab").close()
            with closing(sqlite3.connect(self._path, timeout=_PATIENCE)) as database, database:
                [version] = database.execute("PRAGMA user_version").fetchone()
                if version > VERSION:
                    raise too_new(self._path)
                if not version:
                    database.executescript(_TABLES)
                yield database
        except (sqlite3.Error, OSError) as error:
            raise Problem(
                f"Yuu cannot use {self._path}: {error}. Make room there, or make it writable, and try again."
            ) from error


def _digests(contents: Contents) -> set[str]:
    """Every text of that shape, whichever field holds it. MessagePack begins one with these two bytes."""
    return {found.decode() for found in re.findall(rb"\xd9\x40([0-9a-f]{64})", msgspec.msgpack.encode(contents))}


def _no_snapshot(name: str) -> Problem:
    return Problem(f'There is no snapshot "{name}". `yuu do snapshot.list` lists them.')
