"""The shell. It alone knows all the parts, and gives each what it needs."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import IO, Any, Literal

from yuu_shell.api import Api
from yuu_shell.commands.canvas import add_camera_commands, add_entity_commands
from yuu_shell.commands.table import Commands
from yuu_shell.commands.talk import add_talk_commands
from yuu_shell.commands.upkeep import add_upkeep_commands
from yuu_shell.dictation.messages import Status
from yuu_shell.folders import Home
from yuu_shell.notices import Notices
from yuu_shell.orchestrator.agents import Agents
from yuu_shell.orchestrator.events import Events
from yuu_shell.orchestrator.hearing import Hearing
from yuu_shell.orchestrator.microphone import Microphone
from yuu_shell.orchestrator.thoughts import Thoughts
from yuu_shell.orchestrator.turns import Turns
from yuu_shell.problem import Problem
from yuu_shell.scene.text import headline
from yuu_shell.scene.undo import Undo
from yuu_shell.scene.view import View
from yuu_shell.settings import read_settings, saves_of
from yuu_shell.store.workspace import Workspace
from yuu_shell.window.desktop import Desktop
from yuu_shell.window.host import Raise
from yuu_shell.window.messages import Destination, Live
from yuu_shell.window.page import Canvas
from yuu_shell.window.server import CanvasServer

Mode = Literal["window", "headless", "one reply", "scene only"]
_LAST_WORDS = 3.0


class App:
    def __init__(self, home: Home, mode: Mode, log: IO[bytes]) -> None:
        self._home, self._mode = home, mode
        settings = read_settings(home.config)
        self.ending = asyncio.Event()
        self.notices, self.events = notices, events = Notices(), Events()
        self._workspace = Workspace(home.workspace, lambda failure: notices.error("saving", failure))
        notices.error("workspace", self._workspace.warning)
        scene = self._workspace.scene
        view = View(scene)

        self.desktop = Desktop(scene, notices, events, home.renderer, log)
        self._microphone = microphone = Microphone(self.desktop.tell, events, self._changed)
        self._hearing = Hearing(settings.speech, microphone, notices, log, mode == "window", self._changed)
        self._agents = Agents(settings.agent, notices, events, log, self._changed)
        self._turns = Turns(scene, self._agents, self._changed)
        self._thoughts = Thoughts(scene, view, microphone, self._agents, self._turns, events)

        self.commands = commands = Commands()
        add_camera_commands(commands, scene, view)
        add_entity_commands(commands, scene, view, Undo(scene, time.monotonic), self._turns)
        add_talk_commands(commands, scene, view, microphone, self._thoughts, self._turns)
        add_upkeep_commands(commands, self._agents, self._hearing, notices, self.ending.set)

        stays = mode in ("window", "headless")
        self.api = Api(scene, commands, self._thoughts, events, notices, self.status, self._raise, stays)
        self.server = CanvasServer(Canvas(scene, view, commands, self._live), self.api.answer, self._changed)

        notices.listeners.append(lambda _: self._changed())
        self.desktop.on_heard, self.desktop.on_closed = microphone.hear, self.ending.set
        self._hearing.on_serving = lambda url: self.desktop.load("dictation", f"{url}?canvas=1")
        if mode != "window":
            microphone.page = Status("failed", "Yuu has no window, and so no microphone. Try `yuu ask --audio`.")

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """A part that fails ends the app. Either way, the scene is saved and the children are gone."""
        runner = await self.server.start() if self.api.stays else None
        self.desktop.load("canvas", self.server.url)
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
            if runner:
                await runner.cleanup()
            await self._workspace.close()
        for outcome in outcomes:
            if isinstance(outcome, Exception):
                raise outcome
        if self._workspace.failure:
            raise Problem(self._workspace.failure)

    def status(self) -> dict[str, Any]:
        pids = {"host": self.desktop.pid, "dictation": self._hearing.child.pid, "sidecar": self._agents.child.pid}
        return {
            "ready": self._ready(),
            "dictation": self._microphone.state,
            "call": None,
            "active_requests": len(self._turns.active),
            "canvas_url": self.server.url,
            "dictation_url": self._hearing.url,
            "pids": {"shell": os.getpid(), **pids},
            "notices": [notice.text for notice in self.notices.current.values()]
            + ([self._microphone.problem] if self._microphone.state == "failed" else []),
        }

    def _work(self) -> list[Coroutine[None, None, None]]:
        work = [self._workspace.keep_saved()]
        if self._mode == "window":
            work.append(self.desktop.run())
        if self.api.stays:
            work += [self._hearing.run(), self._follow_settings()]
        if self._mode != "scene only":
            work.append(self._agents.run())
        return work

    async def _follow_settings(self) -> None:
        async for _ in saves_of(self._home.config, self.ending):
            try:
                settings = read_settings(self._home.config)
            except Problem as problem:
                self.notices.error("settings", f"{problem} The last good settings still apply.")
                continue
            self.notices.clear("settings")
            if settings.agent != self._agents.settings:
                self._agents.configure(settings.agent)
            if settings.speech != self._hearing.settings:
                self._hearing.configure(settings.speech)

    async def _hear_last_words(self) -> None:
        settled = asyncio.Event()
        self._microphone.listen(False)
        self._microphone.settle(settled.set)
        with suppress(TimeoutError):
            await asyncio.wait_for(settled.wait(), _LAST_WORDS)
        self._microphone.give_up()

    def _ready(self) -> bool:
        drawn = any(page.drawn for page in self.server.pages)
        shown = self._mode != "window" or (drawn and self._microphone.page.state != "starting")
        return shown and not self._agents.loading and not self._hearing.loading

    def _live(self) -> Live:
        microphone, route = self._microphone, self._thoughts.route()
        return Live(
            self._ready(),
            microphone.state,
            microphone.problem if microphone.wanted else "",
            microphone.partial,
            microphone.level,
            Destination(route.conversation, route.reason, len(self._thoughts.candidates())),
            [headline(turn.thought) for turn in self._turns.active.values()],
            list(self.notices.current.values()),
        )

    def _raise(self) -> None:
        self.desktop.send(Raise())

    def _changed(self) -> None:
        for page in self.server.pages:
            page.stale.set()
