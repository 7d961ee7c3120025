"""Answers each ask on the backend that the settings name: sessions side by side, the turns of each in order."""

import asyncio
import logging
import secrets
from collections.abc import Callable, Coroutine
from functools import partial
from typing import get_args
from weakref import WeakValueDictionary

from msgspec.structs import asdict

from yuu_shell.folders import Home
from yuu_shell.problem import Problem
from yuu_shell.scene.records import ToolUse
from yuu_shell.sidecar import attempts
from yuu_shell.sidecar.backends.backend import Backend, Request
from yuu_shell.sidecar.backends.choice import backend_for
from yuu_shell.sidecar.history import History
from yuu_shell.sidecar.markers import Markers
from yuu_shell.sidecar.messages import (
    Ask,
    Called,
    Cancel,
    Configure,
    Done,
    Failed,
    Prefill,
    Retire,
    Retrying,
    Returned,
    Roll,
    Running,
    Said,
    Started,
    Token,
    Told,
    Unready,
    Upgrade,
    Warm,
)
from yuu_shell.sidecar.profiles import Exchange, Profile, prompt
from yuu_shell.sidecar.reply import Reply

_log = logging.getLogger(__name__)


class Sessions:
    def __init__(self, say: Callable[[Said], None], home: Home) -> None:
        self._say, self._home, self._markers = say, home, Markers(home.sessions)
        self._markers.sweep()
        self._backend: Backend | None = None
        self._requests: dict[str, asyncio.Task[None]] = {}
        self._chores: set[asyncio.Task[None]] = set()
        self._prefilling: asyncio.Task[None] | None = None
        self._reviving: asyncio.Task[None] | None = None
        self._calls: dict[str, asyncio.Future[str]] = {}
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._opening: Profile = get_args(Profile)[0]
        """The profile that the latest session began with, and so the next one is likely to."""

    def obey(self, message: Told) -> None:
        backend = self._backend
        match message:
            case Configure(settings):
                if backend and self._reviving:
                    self._reviving.cancel()
                    self._chore(backend.close(after=list(self._requests.values())))
                self._backend = backend_for(settings, self._home, self._say)
                self._reviving = self._chore(self._revive(self._backend))
                if not message.wait:
                    self._chore(self._prepare(self._backend))
            case Ask(request) if backend:
                if self._prefilling and self._prefilling.get_name() == message.session:
                    self._prefilling.cancel()
                self._requests[request] = asyncio.create_task(self._answer(backend, message))
                self._requests[request].add_done_callback(lambda _: self._requests.pop(request, None))
            case Returned(call, text) if call in self._calls and not self._calls[call].done():
                self._calls[call].set_result(text)
            case Cancel(request) if request in self._requests:
                self._requests[request].cancel()
            case Prefill() if backend and backend.abilities.local:
                if self._prefilling:
                    self._prefilling.cancel()
                self._prefilling = self._chore(self._prefill(backend, message))
                self._prefilling.set_name(message.session)
            case Warm(session) if backend:
                self._chore(self._warm(backend, session))
            case Retire(session) if backend:
                self._chore(self._retire(backend, session))
            case Upgrade() if backend:
                self._chore(backend.upgrade())
            case Roll():
                self._say(Running(message.requests, [id for id, task in self._requests.items() if not task.done()]))

    async def close(self) -> None:
        tasks = [*self._requests.values(), *self._chores]
        for task in tasks:
            task.cancel()
        if self._backend:
            await self._backend.close(after=tasks)

    async def _prepare(self, backend: Backend, for_an_ask: bool = False) -> None:
        try:
            await backend.prepare()
        except Exception as error:
            problem = Problem(backend.explain(error))
            if backend is self._backend:
                self._say(Unready(str(problem)))
            if for_an_ask:
                raise problem from None

    async def _revive(self, backend: Backend) -> None:
        while True:
            await backend.death()
            await self._prepare(backend)

    async def _answer(self, backend: Backend, ask: Ask) -> None:
        def retrying(cause: str, wait: float) -> None:
            self._say(Retrying(ask.request, cause, wait))

        reply = Reply(lambda text: self._say(Token(ask.request, text)), ask.tools, partial(self._call, ask.request))
        if len(ask.exchanges) == 1:
            self._opening = ask.profile
        try:
            async with self._lock(ask.session):
                await self._prepare(backend, for_an_ask=True)
                self._say(Started(ask.request, backend.name))
                await attempts.answer(backend, History(ask, backend, self._markers, self._say), reply, retrying)
            self._say(Done(ask.request, **asdict(reply.usage), characters=len(reply.text)))
        except Exception as error:
            self._say(Failed(ask.request, backend.explain(error), **asdict(reply.usage)))

    async def _call(self, request: str, use: ToolUse, last: bool) -> str:
        call = secrets.token_hex(8)
        self._calls[call] = asyncio.get_running_loop().create_future()
        self._say(Called(request, call, use, last))
        try:
            return await self._calls[call]
        finally:
            del self._calls[call]

    async def _prefill(self, backend: Backend, prefill: Prefill) -> None:
        if await backend.running():
            history = History(prefill, backend, self._markers, self._say)
            await history.fit()
            await backend.prefill(history.request())

    async def _warm(self, backend: Backend, session: str) -> None:
        if await backend.running():
            await backend.warm(Request(session, prompt(self._opening, [Exchange("")])))

    async def _retire(self, backend: Backend, session: str) -> None:
        async with self._lock(session):
            self._markers.forget(session)
            if await backend.running():
                await backend.retire(session)

    def _lock(self, session: str) -> asyncio.Lock:
        return self._locks.setdefault(session, asyncio.Lock())

    def _chore(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        """Work that no card waits for. If it fails, the next turn meets the same cause and names it."""

        def ended(task: asyncio.Task[None]) -> None:
            self._chores.discard(task)
            if not task.cancelled() and (error := task.exception()):
                _log.warning("%s", error, exc_info=None if isinstance(error, Problem) else error)

        task = asyncio.create_task(work)
        self._chores.add(task)
        task.add_done_callback(ended)
        return task
