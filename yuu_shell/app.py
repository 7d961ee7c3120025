"""The shell. It alone knows all the parts, and gives each what it needs."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial
from typing import IO, TYPE_CHECKING, Any, Literal
from urllib.parse import urlsplit

from yuu_shell.api import Api
from yuu_shell.background import Signal, in_background
from yuu_shell.browsing.cards import WebCards
from yuu_shell.calls.phone import Phone
from yuu_shell.calls.switchboard import Switchboard
from yuu_shell.commands.browsing import add_browsing_commands
from yuu_shell.commands.calls import add_call_commands
from yuu_shell.commands.camera import add_camera_commands
from yuu_shell.commands.comments import add_comment_commands
from yuu_shell.commands.developer import add_developer_commands
from yuu_shell.commands.dictation import add_dictation_commands
from yuu_shell.commands.entities import add_entity_commands
from yuu_shell.commands.files import add_file_commands
from yuu_shell.commands.inspecting import add_inspecting_commands
from yuu_shell.commands.keeping import add_parking_commands, add_snapshot_commands
from yuu_shell.commands.layout import add_layout_commands
from yuu_shell.commands.links import add_link_commands
from yuu_shell.commands.models import add_model_commands
from yuu_shell.commands.page import add_page_commands
from yuu_shell.commands.plans import add_plan_commands
from yuu_shell.commands.questions import add_question_commands
from yuu_shell.commands.shortcuts import Shortcuts
from yuu_shell.commands.table import Commands
from yuu_shell.commands.talk import add_talk_commands, add_turn_commands
from yuu_shell.commands.tasks import add_task_commands
from yuu_shell.commands.undoing import add_undo_commands
from yuu_shell.commands.upkeep import add_upkeep_commands
from yuu_shell.commands.walking import add_walking_commands
from yuu_shell.dictation.messages import Status
from yuu_shell.folders import Home
from yuu_shell.notices import Cue, Notices
from yuu_shell.orchestrator.agents import Agents
from yuu_shell.orchestrator.assembly import orchestrate
from yuu_shell.orchestrator.events import Event, Events
from yuu_shell.orchestrator.hearing import Hearing
from yuu_shell.orchestrator.microphone import Microphone
from yuu_shell.orchestrator.names import follow_names
from yuu_shell.orchestrator.reading_ahead import read_ahead
from yuu_shell.orchestrator.relevance import Relevance
from yuu_shell.orchestrator.revising import Revising
from yuu_shell.plans.binding import Bindings
from yuu_shell.plans.writing import Plans
from yuu_shell.problem import Problem
from yuu_shell.reloading import follow_source
from yuu_shell.scene.parking import LOT
from yuu_shell.scene.scene import Contents
from yuu_shell.scene.undo import Undo
from yuu_shell.scene.view import View
from yuu_shell.settings import read_settings
from yuu_shell.store.catalog import Catalog
from yuu_shell.store.memory import Memory
from yuu_shell.store.workspace import Workspace
from yuu_shell.tasks.assembly import put_on_tasks
from yuu_shell.user_files import saves
from yuu_shell.window import views
from yuu_shell.window.desktop import Desktop
from yuu_shell.window.host import Execute, Host, Raise
from yuu_shell.window.messages import Live
from yuu_shell.window.page import Canvas
from yuu_shell.window.pages import Pages

if TYPE_CHECKING:
    from aiohttp.web import AppRunner

Mode = Literal["window", "browser", "headless", "one reply", "scene only"]
_LAST_WORDS = _HEAD_START = 3.0


class App:
    def __init__(self, home: Home, mode: Mode, log: IO[bytes], early: Host | None) -> None:
        self._home, self._mode = home, mode
        self.restarting = False
        settings = read_settings(home.config)
        self.ending, self._drawn = asyncio.Event(), asyncio.Event()
        self.notices, self.events = notices, events = Notices(), Events()
        self._signal, self._prompt_stale = Signal(), asyncio.Event()
        shown, stays = mode in ("window", "browser"), mode in ("window", "browser", "headless")
        self.pages = Pages(home.canvas_port if stays and mode != "window" else 0)
        tabs = self.pages.tabs
        self._catalog = catalog = Catalog(home.catalog)
        notices.error("catalog", catalog.warning)
        self._workspace = Workspace(home.workspace, lambda failure: notices.error("saving", failure))
        notices.error("workspace", self._workspace.warning)
        self._scene = scene = self._workspace.scene
        view = View(scene)

        self.desktop = Desktop(scene, notices, events, home, log, early)
        self._microphone = microphone = Microphone(
            self.desktop.tell if mode == "window" else tabs.tell, events, self._changed
        )
        self._hearing = Hearing(settings.speech, home.dictation_port, microphone, notices, log, shown, self._changed)
        self._hearing.canvas_port = 0 if mode == "window" else self.pages.port
        self._agents = Agents(settings.agent, notices, events, log, self._changed, home.dev)
        self._agents.offers_first = shown
        undo = Undo(scene, time.monotonic)
        self._plans = Plans(scene, view, time.time)
        self._bindings = Bindings(self._plans)
        self._memory = Memory(home.memory, scene, notices)
        self._relevance = Relevance(notices, self._changed)
        self._thoughts = thoughts = orchestrate(
            scene, view, microphone, self._agents, self._relevance, catalog, notices, events, self._changed
        )
        self._switchboard = Switchboard(thoughts)
        delegating, self._coders = put_on_tasks(thoughts, self._switchboard, self._plans, log)
        self._phone = Phone(thoughts, self._switchboard, microphone, self._hearing.child.send)

        self._web = WebCards(scene, view, home.browser_profile, home.page_pictures, self._own_ports, log)
        self._web.setting, self._web.on_change = settings.web.browser, self.pages.refresh

        self.commands = commands = Commands()
        self._shortcuts = Shortcuts(commands, home.shortcuts, notices)
        self.api = Api(scene, commands, self._thoughts, events, notices, self.status, self._raise, self._signal, stays)
        self._canvas = Canvas(scene, view, commands, self._shortcuts, self._live, self._drew, tabs, self._coders)

        add_dictation_commands(commands, scene, microphone, thoughts.speech, home, notices, self.pages.cue)
        add_talk_commands(commands, thoughts, self._memory)
        add_turn_commands(commands, Revising(scene, view, self._agents, thoughts.router, thoughts.turns), events)
        add_call_commands(commands, scene, view, self._phone)
        add_question_commands(commands, self._switchboard.asking)
        add_inspecting_commands(commands, thoughts, events, home.event_logs)
        add_page_commands(commands, lambda name: self.pages.cue(Cue(name)))
        add_entity_commands(commands, scene, view, notices)
        add_undo_commands(commands, scene, view, undo, notices)
        add_link_commands(commands, scene)
        add_plan_commands(commands, self._plans, self._bindings, view)
        add_comment_commands(commands, self._plans, view, thoughts.speech)
        add_task_commands(commands, scene, view, delegating)
        add_camera_commands(commands, scene, view)
        commands.add("theme.system", needs_app=True)(self.desktop.follow_browser_theme)
        add_file_commands(commands, scene, view, catalog, home.replaced, notices)
        add_browsing_commands(commands, scene, view, self._web, self.pages.cue)
        add_parking_commands(commands, scene, view, notices)
        add_snapshot_commands(commands, scene, view, catalog, notices)
        add_layout_commands(commands, scene, view)
        add_walking_commands(commands, scene, view)
        add_upkeep_commands(commands, self._agents, self._hearing, self._relevance, notices, self.ending.set)
        add_model_commands(commands, self._agents, home, log, self.pages.cue)
        if home.dev:
            add_developer_commands(commands, scene)

        self.desktop.on_dropped = lambda path: self.pages.cue(Cue("canvas.dropped", path))
        scene.listeners.append(lambda *_: self._prompt_stale.set())
        thoughts.speech.hands_free = settings.speech.hands_free
        thoughts.speech.on_send = lambda: commands.run("entity.send", {"id": view.caret.id})
        self._memory.reload()
        notices.on_flash = self.pages.cue
        notices.listeners.append(lambda _: self._changed())
        self.desktop.on_heard, self.desktop.on_closed = microphone.hear, self.ending.set
        self._hearing.on_serving = lambda url: self.desktop.load("dictation", f"{url}?canvas=1")
        if mode != "window":
            self._hearing.on_serving = lambda url: tabs.load(f"{url}?canvas=1")
            tabs.on_heard, tabs.on_deserted = microphone.hear, self._stop_listening
            tabs.busy, tabs.settle = lambda: thoughts.speech.owed or microphone.on_a_call, microphone.settle
            microphone.page = Status("failed", "Yuu has no window, and so no microphone. Try `yuu ask --audio`.")

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """A part that fails ends the app. Either way, the scene is saved and the children are gone."""
        self.desktop.load("canvas", self.pages.url)
        runner = await self._serve() if self.api.stays else None
        tasks = [asyncio.create_task(work) for work in self._work()]
        for task in tasks:
            task.add_done_callback(lambda _: self.ending.set())
        try:
            yield
        finally:
            self.ending.set()
            await self._hear_last_words()
            for task in tasks:
                task.cancel()
            outcomes = await asyncio.gather(*tasks, return_exceptions=True)
            await self._coders.close()
            self._thoughts.turns.close()
            if runner:
                await runner.cleanup()
            self.pages.listener.close()
            await self._workspace.close()
        for outcome in outcomes:
            if isinstance(outcome, Exception):
                raise outcome
        if self._workspace.failure:
            raise Problem(self._workspace.failure)

    def status(self) -> dict[str, Any]:
        pids = {"host": self.desktop.pid, "dictation": self._hearing.child.pid, "sidecar": self._agents.child.pid}
        notices = [notice.text for notice in self.notices.current.values()]
        if self._microphone.state == "failed" and self._microphone.problem not in notices:
            notices.append(self._microphone.problem)
        return {
            "ready": self._ready(),
            "dictation": self._microphone.state,
            "call": self._phone.call.line.conversation if self._phone.call else None,
            "active_requests": len(self._thoughts.turns.active),
            "window": self._mode == "window",
            "browser": self._mode == "browser",
            "canvas_url": self.pages.url,
            "dictation_url": self._hearing.url,
            "pids": {"shell": os.getpid(), **pids} | ({"browser": self._web.pid} if self._web.pid else {}),
            "notices": notices,
        }

    async def _serve(self) -> AppRunner:
        """The window is opening meanwhile, and its first request waits at the port."""
        self._shortcuts.start()
        with _no_certificates():
            from yuu_shell.window.server import CanvasServer
        server = CanvasServer(self.pages, self._canvas, self.api.answer, self._catalog, self._web)
        return await server.start(self._mode != "window")

    def _work(self) -> list[Coroutine[None, None, None]]:
        work = [self._workspace.keep_saved(), self._workspace.keep_synced()]
        if self._mode == "window":
            work.append(self.desktop.run())
        if self.api.stays:
            work += [self._behind_the_canvas(self._hearing.run), self._behind_the_canvas(self._follow_files)]
            work.append(
                follow_names(self._signal, self._scene, self._thoughts.router.sight, self._microphone, self._hearing)
            )
            work.append(self._behind_the_canvas(lambda: self._bindings.follow(self.ending)))
            work += [self._behind_the_canvas(self._look_ahead), self._web.run()]
            work.append(self._behind_the_canvas(partial(self._sweep, self._scene.contents())))
        if self.api.stays and self._home.dev:
            work.append(self._behind_the_canvas(self._follow_source))
        if self._mode != "scene only":
            work.append(self._behind_the_canvas(self._agents.run))
        return work

    async def _behind_the_canvas(self, work: Callable[[], Awaitable[None]]) -> None:
        """Loading a model takes every core, so a window that is about to show goes first."""
        if self.desktop.opens_at_once:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._drawn.wait(), _HEAD_START)
        await work()

    async def _sweep(self, opened: Contents) -> None:
        await in_background(lambda: self._catalog.sweep(opened))
        await self.ending.wait()

    async def _look_ahead(self) -> None:
        def share_cores(event: Event) -> None:
            if event["type"] in ("sidecar.warm", "sidecar.prefilled", "sidecar.ask", "sidecar.exit"):
                self._hearing.share("exchanges" in event)

        self.events.listeners.append(share_cores)
        self._relevance.load()
        await read_ahead(self._prompt_stale, self._thoughts, self._microphone, self._agents, self._catalog)

    async def _follow_files(self) -> None:
        readers = {
            self._home.config: self._read_settings,
            self._home.shortcuts: self._shortcuts.reload,
            self._home.memory: self._memory.reload,
        }
        names = {path.name: read for path, read in readers.items()}
        async for saved in saves({path.parent for path in readers}, lambda path: path.name in names, self.ending):
            for path in saved:
                names[path.name]()
            self._changed()

    def _read_settings(self) -> None:
        try:
            settings = read_settings(self._home.config)
        except Problem as problem:
            self.notices.error("settings", f"{problem} The last good settings still apply.")
            return
        self.notices.clear("settings")
        self._web.setting = settings.web.browser
        if settings.agent != self._agents.settings:
            self._agents.configure(settings.agent)
        self._hearing.configure(settings.speech)
        self._thoughts.speech.hands_free = settings.speech.hands_free

    async def _follow_source(self) -> None:
        def reload_pages() -> None:
            self.pages.cue(Cue("page.reload"))
            self.desktop.send(Execute("dictation", "location.reload()"))

        self.restarting = await follow_source(reload_pages, lambda why: self.notices.error("window", why), self.ending)

    def _stop_listening(self) -> None:
        self._microphone.listen(False)
        if self._phone.call:
            self._phone.call.hang_up()

    async def _hear_last_words(self) -> None:
        settled, calling = asyncio.Event(), self._phone.call and self._microphone.page.state == "listening"
        self._stop_listening()
        self._microphone.settle(settled.set)
        with suppress(TimeoutError):
            async with asyncio.timeout(_LAST_WORDS):
                await settled.wait()
                if calling:
                    await self._phone.heard_out.wait()
        self._microphone.give_up()

    def _ready(self) -> bool:
        drawn = any(page.drawn for page in self.pages.open)
        microphone = self._microphone
        shown = drawn and microphone.prepared if self._mode == "window" else microphone.page.state != "starting"
        return shown and not self._agents.loading and not self._hearing.loading and not self._relevance.loading

    def _live(self) -> Live:
        microphone = self._microphone
        return Live(
            self._ready(),
            microphone.state,
            microphone.remark,
            microphone.partial,
            microphone.level,
            views.destination(self._thoughts),
            views.indicators(self._thoughts),
            list(self.notices.current.values()),
            bool(self._thoughts.draft()),
            self._scene.camera.box.overlaps(LOT) and bool(self._scene.parked),
            self._home.dev,
            leaves_to=self._agents.settings.leaves_to,
            call=views.call_view(self._phone.call, microphone),
            calls_tools=self._agents.abilities.calls_tools or self._agents.loading,
        )

    def _own_ports(self) -> set[int]:
        return {self.pages.port, urlsplit(self._hearing.url or "").port or self._home.dictation_port}

    def _raise(self) -> None:
        self.desktop.send(Raise())

    def _changed(self) -> None:
        if self._phone.call:
            self._phone.call.note()
        self.pages.refresh()
        self._signal.send()
        self._prompt_stale.set()

    def _drew(self) -> None:
        self._drawn.set()
        self.events.record("canvas.drawn")


@contextmanager
def _no_certificates() -> Iterator[None]:
    """Importing aiohttp reads the system's certificates for a client that the shell never uses: 35 ms."""
    chosen = os.environ.get("SSL_CERT_FILE")
    os.environ["SSL_CERT_FILE"] = os.devnull
    try:
        yield
    finally:
        os.environ.pop("SSL_CERT_FILE") if chosen is None else os.environ.update(SSL_CERT_FILE=chosen)
