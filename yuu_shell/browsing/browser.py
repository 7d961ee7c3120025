"""The one running browser: its process, the rules for all its pages, and which tab each event is for."""

import asyncio
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO

import psutil

from yuu_shell.background import in_background, joined
from yuu_shell.browsing.devtools import DevTools, Fields
from yuu_shell.browsing.launching import launch
from yuu_shell.browsing.page import Tasks

_GRACE = 3.0


class Browser:
    def __init__(self, program: str, profile: Path, own_hosts: Iterable[str], log: IO[bytes]) -> None:
        self.process, to_it, from_it = launch(program, profile, own_hosts, log)
        self.devtools = DevTools(to_it, from_it, self._hear)
        self.listeners: dict[str, Callable[[str, Fields], None]] = {}
        """By session, and by target."""
        self.on_popup: Callable[[str, str, str], None] = lambda *_: None
        """Hears the target that opened it, if that is known, and its own target and session."""
        self._opening, self._tasks = asyncio.Lock(), Tasks()
        self._unclaimed: dict[str, asyncio.Future[str]] = {}
        self._rules = asyncio.ensure_future(self._lay_down_rules())

    async def open(self) -> tuple[str, str]:
        """A blank page's target and session."""
        await joined(self._rules)
        async with self._opening:
            target = (await self.devtools.call("Target.createTarget", url="about:blank"))["targetId"]
            session = await self._session_of(target)
            del self._unclaimed[target]
        return target, session

    async def close(self) -> None:
        self._tasks.cancel()
        self._rules.cancel()
        self.devtools.tell("Browser.close")
        self.devtools.close()
        await asyncio.gather(self._rules, in_background(self._wait_or_kill), return_exceptions=True)

    def _wait_or_kill(self) -> None:
        try:
            self.process.wait(_GRACE)
        except subprocess.TimeoutExpired:
            family = psutil.Process(self.process.pid).children(recursive=True)
            self.process.kill()
            self.process.wait()
            for process in filter(psutil.Process.is_running, family):
                process.kill()

    async def _lay_down_rules(self) -> None:
        """A browser that will not take them opens no page."""
        call = self.devtools.call
        await call("Browser.setDownloadBehavior", behavior="deny")
        # To grant none is to deny all.
        await call("Browser.grantPermissions", permissions=[])
        # Or a site that wants a password would wait for a dialog that nobody sees.
        await call("Fetch.enable", patterns=[{"resourceType": "Document"}], handleAuthRequests=True)
        pages = [{"type": "page"}]
        await call("Target.setAutoAttach", autoAttach=True, waitForDebuggerOnStart=True, flatten=True, filter=pages)

    def _session_of(self, target: str) -> asyncio.Future[str]:
        return self._unclaimed.setdefault(target, asyncio.get_running_loop().create_future())

    def _hear(self, session: str, event: str, fields: Fields) -> None:
        if event == "Target.attachedToTarget":
            self._session_of(fields["targetInfo"]["targetId"]).set_result(fields["sessionId"])
            self._tasks.start(self._offer(fields["targetInfo"]))
        elif event == "Fetch.requestPaused":
            self.devtools.tell("Fetch.continueRequest", requestId=fields["requestId"])
        elif event == "Fetch.authRequired":
            cancel = {"response": "CancelAuth"}
            self.devtools.tell("Fetch.continueWithAuth", requestId=fields["requestId"], authChallengeResponse=cancel)
        if listener := self.listeners.get(session or fields.get("sessionId") or fields.get("frameId", "")):
            listener(event, fields)

    async def _offer(self, info: Fields) -> None:
        """A page that `open` does not claim was opened by another page."""
        async with self._opening:
            session = self._unclaimed.pop(info["targetId"], None)
        if session:
            self.on_popup(info.get("openerId", ""), info["targetId"], session.result())
