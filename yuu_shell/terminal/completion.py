"""`yuu completion`, and what Tab offers."""

import tempfile
from argparse import Namespace
from pathlib import Path

from argcomplete.shell_integration import shellcode

from yuu_shell.folders import Home
from yuu_shell.terminal.instance import running
from yuu_shell.terminal.requesting import request


def completion(options: Namespace) -> None:
    print(script(options.shell))


def script(shell: str) -> str:
    return str(shellcode(["yuu"], shell=shell))


def command_names(dev: bool) -> dict[str, str]:
    """With their summaries. With no app running, a home of its own keeps Tab from touching the user's."""
    own = Home.find(dev)
    with tempfile.TemporaryDirectory() as scratch:
        home = own if running(own) else Home(Path(scratch), Path(scratch), dev)
        commands = request(home, {"type": "do"}, start="scene only")
    return {command["name"]: command["summary"] for command in commands}
