"""Cuts short work that holds up the canvas. Some of Pygments' patterns would run for hours on a short text."""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class _TooSlow(BaseException):
    """No library's handler is to catch it."""


@contextmanager
def for_at_most(seconds: float) -> Iterator[None]:
    """Of the main thread's processor time, after which the block is left. Windows has no such timer."""
    if sys.platform == "win32":
        yield
    else:
        end = time.thread_time() + seconds

        def ring(*_: object) -> None:
            nonlocal end
            # The timer counts every thread's time.
            if time.thread_time() > end:
                end = float("inf")
                raise _TooSlow

        signal.signal(signal.SIGVTALRM, ring)
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds / 10)
        try:
            with suppress(_TooSlow):
                yield
        finally:
            end = float("inf")
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
