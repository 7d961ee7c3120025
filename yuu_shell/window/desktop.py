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
from yuu_shell.notices import Notices
from yuu_shell.orchestrator.events import Events
from yuu_shell.problem import Problem
from yuu_shell.runtimes.downloads import Progress
from yuu_shell.runtimes.host import host_runtime
from yuu_shell.scene.scene import Scene
from yuu_shell.store.private import write_private
from yuu_shell.window import gl_probe, host

_heard = msgspec.json.Decoder(Heard)
_ATTEMPTS = 4


class Desktop:
    def __init__(
        self,
        scene: Scene,
        notices: Notices,
        events: Events,
        renderer_file: Path,
        log: IO[bytes],
        early: host.Host | None,
    ) -> None:
        self._scene, self._notices, self._events = scene, notices, events
        self._renderer_file, self._log = renderer_file, log
        self.on_heard: Callable[[Heard, str], None] = lambda *_: None
        self.on_dropped: Callable[[str], None] = lambda _: None
        self.on_closed: Callable[[], None] = lambda: None
        self.opens_at_once = early is not None
        self._host, self._told = early, early is not None
        self._addresses: dict[host.PageName, str] = {}
        self._titles = TitleReader()
        self._shown = asyncio.Event()

    @property
    def pid(self) -> int | None:
        return self._host.process.pid if self._host else None

    async def run(self) -> None:
        # The window does not wait for the probe if it has an earlier answer. A new one is for the next start.
        probing = asyncio.create_task(self._probe_later()) if self._host else None
        self._host = self._host or host.new_host(await self._fetch_runtime(), await self._probe(), self._log)
        self._host.process.hear = self._hear
        try:
            await self._host.process.keep_running(self._started, self._ended)
        finally:
            if probing:
                probing.cancel()

    def load(self, page: host.PageName, url: str) -> None:
        self._addresses[page] = url
        self.send(host.Load(page, url, round(self._scene.camera.width), round(self._scene.camera.height)))

    def tell(self, control: Control) -> None:
        self.send(host.Execute("dictation", f"window.yuu && yuu.obey({msgspec.json.encode(control).decode()})"))

    def send(self, message: msgspec.Struct) -> None:
        if self._host:
            self._host.process.send(message)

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
            write_private(self._renderer_file, renderer.encode())
        return renderer

    async def _probe_later(self) -> None:
        await self._shown.wait()
        await self._probe()

    def _started(self) -> None:
        self._events.record("window.start", gpu=bool(self._host and self._host.gpu))
        for page, url in () if self._told else self._addresses.items():
            self.load(page, url)
        self._told = False

    def _ended(self, deaths: int) -> None:
        self.on_heard(Status("starting"), "")
        if self._host and deaths >= 2:
            self._host.process.command = host.host_command(self._host.runtime, gpu=False)
            self._host = self._host._replace(gpu=False)
        if deaths >= _ATTEMPTS and not self._shown.is_set():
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
            case host.Closed():
                self.on_closed()
