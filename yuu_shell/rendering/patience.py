"""Cuts short work that holds up the canvas. Some of Pygments' patterns would run for hours on a short text."""

import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress


class _TooSlow(BaseException):
    """No library's handler is to catch it."""


def within[Result](seconds: float, work: Callable[[], Result]) -> Result | None:
    """None if it takes more of the main thread's processor time. Windows has no such timer."""
    if sys.platform == "win32":
        return work()
    end = time.thread_time() + seconds

    def stop() -> None:
        nonlocal end
        end = float("inf")
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def ring(*_: object) -> None:
        # The timer counts every thread's time.
        if time.thread_time() > end:
            stop()
            raise _TooSlow

    signal.signal(signal.SIGVTALRM, ring)
    # It may ring between any two steps until it is stopped, so the stopping is covered too.
    with suppress(_TooSlow):
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds / 10)
            return work()
        finally:
            stop()
    return None
