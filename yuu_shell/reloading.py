"""Dev mode follows Yuu's own source."""

import asyncio
import sys
from collections.abc import Callable

from yuu_shell import folders
from yuu_shell.user_files import saves

_SOURCE = (".py", ".js", ".css", ".html")


async def follow_source(reload_pages: Callable[[], None], report: Callable[[str], None], until: asyncio.Event) -> bool:
    """Reloads the pages when they change. Returns True when the Python has, and is fit to start again."""
    watched = {folders.PACKAGE, folders.NATIVE_BRIDGE, folders.WEB / "canvas", folders.WEB / "dictation"}
    async for changed in saves(watched, lambda path: path.suffix in _SOURCE, until, recursive=True):
        if not any(path.suffix == ".py" for path in changed):
            reload_pages()
            continue
        check = [sys.executable, "-P", "-c", "import yuu_shell.cli, yuu_shell.terminal.launch, yuu_shell.app"]
        trial = await asyncio.create_subprocess_exec(*check, stderr=asyncio.subprocess.PIPE)
        _, error = await trial.communicate()
        if not trial.returncode:
            return True
        report("Yuu has not restarted, because its source does not load:\n" + error.decode(errors="replace")[-400:])
    return False
