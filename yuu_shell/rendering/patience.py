"""Cuts short work that holds up the canvas. A highlighter's pattern can backtrack for hours on a short text."""

import gc
import signal
import sys
import time
from collections.abc import Callable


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
        nonlocal end
        # The timer counts every thread's time.
        if (now := time.thread_time()) > end:
            end = now + seconds / 10  # A finaliser swallows what is raised in it, so this may have to be said again.
            raise _TooSlow

    signal.signal(signal.SIGVTALRM, ring)
    # A collection takes as long as the whole scene needs, which is no fault of this work.
    collecting = gc.isenabled()
    gc.disable()
    # It may ring between any two steps until it is stopped, so the stopping is covered too.
    try:
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds / 10)
            return work()
        finally:
            stop()
    except _TooSlow:
        stop()
        return None
    finally:
        if collecting:
            gc.enable()
