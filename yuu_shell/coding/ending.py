"""Ends an agent, with the commands that it has started."""

import os
import signal
import sys
from contextlib import suppress

import psutil

_GRACE = 1.0


def end_descendants() -> None:
    """Of this process. They get a moment to save their session."""
    processes = psutil.Process().children(recursive=True)
    for process in processes:
        with suppress(psutil.Error):
            process.terminate()
    for process in psutil.wait_procs(processes, _GRACE)[1]:
        with suppress(psutil.Error):
            process.kill()


def end_group(bridge: int) -> None:
    """A bridge leads a process group, which also holds those whose parent is gone."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(bridge, signal.SIGKILL)
