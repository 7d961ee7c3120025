"""Slow work that must not hold up the canvas, nor the end of the program."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future


async def in_background[Result](work: Callable[[], Result]) -> Result:
    """Like `asyncio.to_thread`, for work that may be cut short: quitting does not wait for it."""
    outcome: Future[Result] = Future()

    def run() -> None:
        outcome.set_running_or_notify_cancel()
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)


class Signal(asyncio.Event):
    """Wakes whoever is waiting at that moment."""

    def send(self) -> None:
        self.set()
        self.clear()


async def joined[Result](task: asyncio.Future[Result]) -> Result:
    """Waits for a task that goes on if the waiter is cancelled. `asyncio.shield` would log its failure as a bug."""
    if not task.done():
        await asyncio.wait([task])
    return task.result()
