"""What a live page and a reader view have in common."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import NamedTuple

from yuu_shell.browsing.devtools import Refused
from yuu_shell.browsing.messages import Input, PageState, ToCard, Viewport

LONGEST_TEXT = 30_000
A_DOWNLOAD = "That is a download, and Yuu saves none. Open the page in your browser to get it."


class Reading(NamedTuple):
    address: str
    title: str
    text: str


class Outlet(NamedTuple):
    """Where a page's news goes."""

    say: Callable[[ToCard], None]
    draw: Callable[[str, bytes, float], None]
    keep: Callable[[str, Reading | None, bytes | None], None]
    end: Callable[[str, str], None]
    """Asks to be closed, perhaps with a problem to show in its place."""


def plain(text: object) -> str:
    """Without the halves of surrogate pairs, which no file can hold."""
    return str(text).encode(errors="replace").decode().replace("\0", "")


async def happens_within(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[None, None, None]) -> None:
        self._running.add(task := asyncio.create_task(work))
        task.add_done_callback(self._ended)

    def cancel(self) -> None:
        for task in self._running:
            task.cancel()

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (fault := task.exception()) and not isinstance(fault, Refused):
            logging.getLogger(__name__).error("Work on a web page failed", exc_info=fault)


class OpenPage(ABC):
    def __init__(self, state: PageState, outlet: Outlet) -> None:
        self.state, self._outlet, self._tasks = state, outlet, Tasks()
        self.typed_in = False
        """Closing it could lose the user's words."""

    @property
    def spent(self) -> bool:
        """It is stuck, or has nothing to reload, and so is best opened afresh."""
        return False

    @abstractmethod
    def go(self, address: str) -> None: ...

    @abstractmethod
    def step(self, by: int) -> None:
        """Through its history. By 0, it reloads."""

    @abstractmethod
    def stop(self) -> None: ...

    def look(self, viewport: Viewport | None) -> None:  # noqa: B027
        """None when no window shows it."""

    def obey(self, message: Input) -> None:  # noqa: B027
        pass

    def close(self) -> bytes | None:
        """Gives its last picture, if that has not been kept yet."""
        self._tasks.cancel()
        return None

    def _show(self, **changes: object) -> None:
        if any(getattr(self.state, name) != value for name, value in changes.items()):
            for name, value in changes.items():
                setattr(self.state, name, value)
            self._outlet.say(self.state)
