"""The window: fetches and runs the host, and carries dictation down to its hidden page and back."""

import asyncio
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO
from urllib.parse import unquote, urlsplit

import msgspec

from yuu_shell.background import in_background
from yuu_shell.dictation.messages import Control, Heard, Status
from yuu_shell.dictation.titles import TitleReader
from yuu_shell.folders import Home
from yuu_shell.notices import Notices
from yuu_shell.orchestrator.events import Events
from yuu_shell.private_files import write_private
from yuu_shell.problem import Problem
from yuu_shell.runtimes.downloads import Progress
from yuu_shell.runtimes.host import host_runtime
from yuu_shell.scene.changes import SetTheme
from yuu_shell.scene.scene import Scene
from yuu_shell.window import appearance, gl_probe, host

_heard = msgspec.json.Decoder(Heard)
_ATTEMPTS = 4
_COMES_TO_REST = 0.5
_COLLECTS_EVERY = 30


class Desktop:
    def __init__(
        self, scene: Scene, notices: Notices, events: Events, home: Home, log: IO[bytes], early: host.Host | None
    ) -> None:
        self._scene, self._notices, self._events = scene, notices, events
        self._home, self._log = home, log
        self._remembered = appearance.Remembered.read(home.window)
        self.on_heard: Callable[[Heard, str], None] = lambda *_: None
        self.on_dropped: Callable[[str], None] = lambda _: None
        self.on_closed: Callable[[], None] = lambda: None
        self.opens_at_once = early is not None
        self._host, self._told = early, early is not None
        self._addresses: dict[host.PageName, str] = {}
        self._titles = TitleReader()
        self._shown, self._moved, self._worked = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self._has_icon, self._failures = False, 0

    @property
    def pid(self) -> int | None:
        return self._host.process.pid if self._host else None

    async def run(self) -> None:
        # A window that has had a head start does not wait for the probe. Its answer is for the next start.
        beside = [self._probe_later()] if self._host else []
        beside += [self._follow_theme(), self._follow_window(), self._collect_garbage()]
        tasks = [asyncio.create_task(work) for work in beside]
        try:
            self._host = self._host or host.new_host(await self._fetch_runtime(), await self._probe(), self._log)
            self._host.process.hear = self._hear
            await self._host.process.keep_running(self._started, self._ended)
        finally:
            for task in tasks:
                task.cancel()
            self._remembered.write(self._home.window)

    def load(self, page: host.PageName, url: str) -> None:
        self._addresses[page] = url
        camera, was = self._scene.camera, self._remembered
        self.send(host.Load(page, url, round(camera.width), round(camera.height), was.place, was.maximised))

    def tell(self, control: Control) -> None:
        self.send(host.Execute("dictation", f"window.yuu && yuu.obey({msgspec.json.encode(control).decode()})"))

    def send(self, message: msgspec.Struct) -> None:
        if self._host:
            self._host.process.send(message)

    def follow_browser_theme(self, dark: bool) -> None:
        """How a browser tells whether its system is dark. While Yuu has a window, only that one's desktop counts."""
        if not self._host:
            self._match_theme(dark)

    async def _fetch_runtime(self) -> Path:
        loop = asyncio.get_running_loop()

        def report(step: Progress) -> None:
            loop.call_soon_threadsafe(self._notices.progress, "window", step)

        runtime = await in_background(lambda: host_runtime(report))
        self._notices.clear("window")
        return runtime

    async def _probe(self) -> str:
        renderer = await gl_probe.read_renderer()
        with suppress(OSError):
            write_private(self._home.renderer, renderer.encode())
        return renderer

    async def _probe_later(self) -> None:
        await self._shown.wait()
        await self._probe()

    async def _follow_theme(self) -> None:
        async for dark in appearance.darkness():
            self._match_theme(dark)

    def _match_theme(self, dark: bool) -> None:
        """The user's own choice holds until the desktop changes."""
        if dark != self._remembered.desktop_is_dark:
            self._scene.change("yuu", "durable", [SetTheme("dark" if dark else "light")])
            self._remembered.desktop_is_dark = dark
            self._remembered.write(self._home.window)

    async def _follow_window(self) -> None:
        """A new window reports its place at once. The pause also keeps drawing the icon out of the start."""
        while await self._moved.wait():
            await asyncio.sleep(_COMES_TO_REST)
            self._moved.clear()
            self._remembered.write(self._home.window)
            if not self._has_icon:
                self._has_icon = True
                self.send(await in_background(appearance.icon))

    async def _collect_garbage(self) -> None:
        """Chromium 66 goes by the script's heap, and overlooks the megabytes that old tracks and messages hold."""
        while await self._worked.wait():
            await asyncio.sleep(_COLLECTS_EVERY)
            self._worked.clear()
            self.send(host.Execute("dictation", "gc()"))

    def _started(self) -> None:
        self._has_icon = False
        self._events.record("window.start", gpu=bool(self._host and self._host.gpu))
        for page, url in () if self._told else self._addresses.items():
            self.load(page, url)
        self._told = False

    def _ended(self, deaths: int) -> None:
        self.on_heard(Status("starting"), "")
        if self._host and deaths >= 2:
            self._host.process.command = host.host_command(self._host.runtime, gpu=False)
            self._host = self._host._replace(gpu=False)
        self._failures = 0 if self._shown.is_set() else self._failures + 1
        if self._failures == _ATTEMPTS:
            raise Problem(
                "The window could not open. `yuu doctor` checks the display, yuu.log has the details, "
                "and `yuu --headless` runs without a window."
            )
        self._shown.clear()

    def _hear(self, said: host.HostSaid) -> None:
        match said:
            case host.Title("dictation", title):
                if message := self._titles.read(title):
                    self._shown.set()
                    self._worked.set()
                    self.on_heard(_heard.decode(message), "title")
            case host.Link(url) if url.startswith("file:"):
                self.on_dropped(unquote(urlsplit(url).path))
            case host.Link(url):
                self._events.record("window.link", url=url)
                threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
            case host.Refused(page, what):
                self._events.record("window.refused", page=page, what=what)
            case host.Crashed(page):
                self._events.record("window.crash", page=page)
                if page == "dictation":
                    self.on_heard(Status("starting"), "")
            case host.Moved(place, maximised):
                self._remembered.place, self._remembered.maximised = place, maximised
                self._moved.set()
            case host.Closed():
                self.on_closed()
