"""Keeps a scene saved: each change in the journal at once, and a checkpoint every few seconds."""

import asyncio
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from yuu_shell.private_files import sync, write_private
from yuu_shell.scene.changes import Change, Operation
from yuu_shell.store.formats import Checkpoint, encode_checkpoint
from yuu_shell.store.journal import Journal, journals
from yuu_shell.store.recovery import previous, recover

_INTERVAL, _SYNCS_EVERY = 5.0, 1.0
# A huge scene is saved less often, so that saving takes no more than this share of the time.
_SHARE = 0.02
_RESERVE = 2 << 20


class Workspace:
    def __init__(self, path: Path, report: Callable[[str], None]) -> None:
        """`report` hears why saving fails, and an empty text once it works again."""
        self._path, self._report = path, report
        recovered = recover(path)
        self.scene, self.warning = recovered.scene, recovered.warning
        self.failure = ""
        self._checkpoint = recovered.checkpoint
        self._journal = Journal(path, recovered.next_journal)
        self._reserve = path.with_suffix(".reserve")
        """Room for the changes that a full disk is still refusing when Yuu has to close."""
        self._writer = ThreadPoolExecutor(1)
        self._behind, self._unsynced = asyncio.Event(), asyncio.Event()
        if recovered.behind:
            self._behind.set()
        self.scene.listeners.append(self._record)

    async def keep_saved(self) -> None:
        took = 0.0
        while await self._behind.wait():
            await asyncio.sleep(max(_INTERVAL, took / _SHARE))
            started = time.monotonic()
            await self.save()
            took = time.monotonic() - started
            if not self.failure and not self._reserve.exists():
                with suppress(OSError):
                    # Zeros would take no room on a disk that compresses.
                    await asyncio.to_thread(write_private, self._reserve, os.urandom(_RESERVE))

    async def keep_synced(self) -> None:
        """A change outlasts a kill as soon as it is written, and a power cut once it is synced."""
        while await self._unsynced.wait():
            await asyncio.sleep(_SYNCS_EVERY)
            self._unsynced.clear()
            await asyncio.get_running_loop().run_in_executor(self._writer, self._journal.sync)

    async def save(self) -> None:
        if not self._behind.is_set():
            return
        try:
            self._journal.flush()
            self._journal.close()
            self._journal = Journal(self._path, self._journal.number + 1)
            self._behind.clear()
            checkpoint = Checkpoint(self._journal.number, self.scene.contents())
            await asyncio.get_running_loop().run_in_executor(self._writer, self._write, checkpoint)
        except OSError as error:
            self._fail(error)
        else:
            if self.failure and not self._behind.is_set():
                self.failure = ""
                self._report("")

    async def close(self) -> None:
        await self.save()
        with suppress(OSError):
            if self._journal.holds_some:
                self._reserve.unlink(missing_ok=True)
                self._journal.flush()
            # Without a checkpoint, the next start only has more to replay.
            self.failure = ""
        self._writer.shutdown()
        self._journal.close()

    def _write(self, checkpoint: Checkpoint) -> None:
        write_private(self._path, encode_checkpoint(checkpoint), keep_as=previous(self._path))
        sync(self._path.parent)
        for number, path in journals(self._path).items():
            if number < self._checkpoint:
                path.unlink()
        self._checkpoint = checkpoint.number

    def _record(self, change: Change, _: list[Operation]) -> None:
        if change.durability != "transient":
            self._behind.set()
            self._unsynced.set()
            try:
                self._journal.append(change)
            except OSError as error:
                self._fail(error)

    def _fail(self, error: OSError) -> None:
        self._behind.set()
        self.failure = (
            f"Yuu cannot save in {self._path.parent}: {error.strerror}. "
            "Make room there, or make it writable; saving resumes by itself while Yuu is open."
        )
        self._report(self.failure)
