"""A child process's end of the pipe to its parent."""

import asyncio
import os
import queue
import threading
import traceback
from collections.abc import Coroutine
from contextlib import suppress

import msgspec


class Parent[Told]:
    """Make it before any slow import: from then on, the process exits as soon as its parent is gone."""

    def __init__(self, decoder: msgspec.json.Decoder[Told]) -> None:
        self._decoder = decoder
        self._told: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._writing = threading.Lock()
        # Whatever a library prints goes to the log, and not between our lines.
        self._out = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        # On Windows, loading a library hangs while a thread waits on standard input itself.
        self._in = os.fdopen(os.dup(0), "rb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        threading.Thread(target=self._read, daemon=True).start()

    def say(self, message: msgspec.Struct) -> None:
        """From any thread. A broken pipe means that the parent is gone, which the reading thread acts on."""
        with self._writing, suppress(BrokenPipeError):
            self._out.write(msgspec.json.encode(message) + b"\n")
            self._out.flush()

    def run(self, main: Coroutine[None, None, None]) -> None:
        """An error ends the process at once, whatever its threads are waiting for."""
        try:
            asyncio.new_event_loop().run_until_complete(main)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)

    async def next(self) -> Told:
        return self._decoder.decode(await asyncio.to_thread(self._told.get))

    def deserted(self) -> None:
        """The last thing that the process does when its parent is gone, on a thread of its own."""

    def _read(self) -> None:
        for line in self._in:
            self._told.put(line)
        self.deserted()
        os._exit(0)
