"""Opens the canvas in the user's browser."""

import os
import sys
import webbrowser
from html import escape
from pathlib import Path

from yuu_shell.private_files import write_private

_DOOR = """<!doctype html>
<meta charset="utf-8">
<title>Yuu</title>
<meta http-equiv="refresh" content="0;url={url}">
<a href="{url}">Open Yuu</a>
"""


def has_a_desktop() -> bool:
    """Without one, `webbrowser` would run a text browser in the terminal."""
    if sys.platform in ("darwin", "win32"):
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def write_door(door: Path, url: str) -> None:
    """Any user can read a command line. So the browser is given a private file, which sends it on to the address."""
    write_private(door, _DOOR.format(url=escape(url)).encode())


def open_door(door: Path) -> bool:
    """May last as long as the browser runs."""
    return webbrowser.open(door.as_uri())
