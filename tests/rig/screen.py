"""An X display with a window manager, and a hand at its keyboard and mouse."""

import os
import subprocess
from contextlib import ExitStack, contextmanager

from PIL import ImageGrab


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def virtual_screen(width=1440, height=960):
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with ExitStack() as stack:
        size = f"{width}x{height}x24"
        server = stack.enter_context(running("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", size, **quiet))
        screen = Screen(f":{server.stdout.readline().strip()}")
        manager = running("openbox", "--sm-disable", "--startup", "echo up", env=screen.environment, **quiet)
        assert "up\n" in stack.enter_context(manager).stdout
        yield screen


class Screen:
    def __init__(self, display):
        self.display = display
        self.environment = {**os.environ, "DISPLAY": display, "LC_ALL": "C.UTF-8"}
        self.margins = 0, 0, 0, 0
        """From each edge of a browser's window to that of its page."""

    def run(self, *command, **options):
        command = [str(part) for part in command]
        options = {"stdout": subprocess.PIPE, "text": True, "check": True, "timeout": 60, **options}
        return subprocess.run(command, env=self.environment, **options).stdout

    def xdotool(self, *arguments):
        return self.run("xdotool", *arguments).strip()

    def window(self):
        return self.xdotool("search", "--sync", "--onlyvisible", "--class", "^Yuu$")

    def box(self):
        """Left, top, right and bottom of the window's inside."""
        lines = (line.strip().partition(": ") for line in self.run("xwininfo", "-id", self.window()).splitlines())
        facts = {name: value for name, _, value in lines}
        x, y = int(facts["Absolute upper-left X"]), int(facts["Absolute upper-left Y"])
        edges = x, y, x + int(facts["Width"]), y + int(facts["Height"])
        return tuple(edge + margin for edge, margin in zip(edges, self.margins, strict=True))

    def picture(self):
        return ImageGrab.grab(self.box(), xdisplay=self.display)
