"""Child processes that speak JSON lines. Each exits when its input closes, so none outlives its parent."""

import asyncio
import logging
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import IO

import msgspec

from yuu_shell import threads

_MAX_LINE = 64 << 20
_GRACE = 3.0
_STEADY = 30.0
_log = logging.getLogger(__name__)


def python_module(name: str) -> list[str]:
    # -P keeps the files of the current folder from standing in for ours.
    return [sys.executable, "-P", "-m", name]


class Deaths:
    """How many times in a row a process has died young. Each makes the pause before its next start longer."""

    def __init__(self) -> None:
        self._count, self._began = 0, time.monotonic()

    def add(self) -> int:
        self._count = self._count + 1 if time.monotonic() - self._began < _STEADY else 1
        return self._count

    async def pause(self) -> None:
        await asyncio.sleep(min(_STEADY, 0.1 * 3 ** min(self._count - 1, 9)))
        self._began = time.monotonic()


class Child[Said]:
    def __init__(
        self,
        command: Sequence[str],
        decoder: msgspec.json.Decoder[Said],
        hear: Callable[[Said], None],
        log: IO[bytes] | None = None,
        environment: Mapping[str, str] = threads.QUIET_POOLS,
    ) -> None:
        self.command, self._decoder, self.hear = command, decoder, hear
        self._log, self._environment = log, environment
        self._process: asyncio.subprocess.Process | None = None
        self.on_lost_line: Callable[[], None] = lambda: None

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    def send(self, message: msgspec.Struct) -> None:
        """Does nothing while the child is down: `started` is the place to tell it all that it needs."""
        if self._process and self._process.stdin and not self._process.stdin.is_closing():
            self._process.stdin.write(msgspec.json.encode(message) + b"\n")

    async def keep_running(self, started: Callable[[], None], ended: Callable[[int], None]) -> None:
        """Restarts it, ever more slowly. `ended` hears how many times in a row it has died young."""
        deaths = Deaths()
        while True:
            await self.run(started)
            ended(deaths.add())
            await deaths.pause()

    async def spawn(self) -> asyncio.subprocess.Process:
        """May come before `run`, to give it a head start."""
        self._process = self._process or await asyncio.create_subprocess_exec(
            *self.command,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=self._log,
            env={**os.environ, **self._environment},
            limit=_MAX_LINE,
            # Ctrl+C is for the shell, which then ends its children in order. The flag does that on Windows.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        return self._process

    async def run(self, started: Callable[[], None]) -> None:
        """Returns when the child ends. Cancelling this ends it."""
        process = await self.spawn()
        assert process.stdin
        assert process.stdout
        try:
            started()
            while not process.stdout.at_eof():
                try:
                    # A line that is too long is thrown away, and its rest is read as one more that is no use.
                    if line := await process.stdout.readline():
                        self.hear(self._decoder.decode(line))
                except (ValueError, msgspec.DecodeError) as error:
                    _log.error("A line from %s could not be used: %s", self.command[-1], error)
                    self.on_lost_line()
                except Exception:
                    _log.exception("A line from %s could not be used", self.command[-1])
        finally:
            self._process = None
            process.stdin.close()
            try:
                with suppress(TimeoutError):
                    await asyncio.wait_for(process.communicate(), _GRACE)
            finally:
                # This kills it if need be, and lets go of its pipes, which its own children may still hold.
                process._transport.close()  # type: ignore[attr-defined]
                await process.wait()
