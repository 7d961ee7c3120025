"""Answers each ask on the backend that the settings name."""

import asyncio
import logging
from collections.abc import Callable, Coroutine

from msgspec.structs import asdict

from yuu_shell.problem import Problem
from yuu_shell.sidecar.backends.backend import Backend, TooLong, Usage
from yuu_shell.sidecar.backends.compatible import CompatibleBackend
from yuu_shell.sidecar.backends.local import LocalBackend
from yuu_shell.sidecar.messages import Ask, Cancel, Configure, Done, Failed, Said, Started, Token, Told, Unready
from yuu_shell.sidecar.profiles import prompt

_BACKENDS: dict[str, type[Backend]] = {"local": LocalBackend, "openai": CompatibleBackend}
_log = logging.getLogger(__name__)


class Sessions:
    def __init__(self, say: Callable[[Said], None]) -> None:
        self._say = say
        self._backend: Backend | None = None
        self._requests: dict[str, asyncio.Task[None]] = {}
        self._chores: set[asyncio.Task[None]] = set()
        self._forgotten: dict[str, int] = {}
        """By session: how many of its oldest exchanges no longer fit the model's window."""

    def obey(self, message: Told) -> None:
        match message:
            case Configure(settings):
                if self._backend:
                    self._chore(self._backend.close(after=list(self._requests.values())))
                self._backend = _BACKENDS[settings.backend](settings, self._say)
                self._forgotten.clear()
                self._chore(self._prepare(self._backend))
            case Ask(request) if self._backend:
                self._requests[request] = asyncio.create_task(self._answer(self._backend, message))
                self._requests[request].add_done_callback(lambda _: self._requests.pop(request, None))
            case Cancel(request):
                if task := self._requests.get(request):
                    task.cancel()
            case _ if isinstance(self._backend, LocalBackend):
                self._chore(self._backend.upgrade())

    async def _prepare(self, backend: Backend) -> None:
        try:
            await backend.prepare()
        except Problem as problem:
            if backend is self._backend:
                self._say(Unready(str(problem)))

    async def _answer(self, backend: Backend, ask: Ask) -> None:
        try:
            self._say(Started(ask.request, await backend.prepare()))
            self._say(Done(ask.request, **asdict(await self._stream(backend, ask))))
        except Problem as problem:
            self._say(Failed(ask.request, str(problem)))
        except Exception as error:
            _log.exception("A request failed")
            self._say(Failed(ask.request, f"The reply could not be read ({type(error).__name__}: {error})."))

    async def _stream(self, backend: Backend, ask: Ask) -> Usage:
        """A history that outgrows the window loses its older half at once, so that the next turns share a prefix."""
        newest = len(ask.exchanges) - 1
        first = min(self._forgotten.get(ask.session, 0), newest)
        while True:
            try:
                messages = prompt(ask.profile, ask.exchanges, first)
                usage = await backend.reply(messages, lambda text: self._say(Token(ask.request, text)))
            except TooLong:
                if first == newest:
                    raise
                first = (first + newest + 1) // 2
            else:
                self._forgotten[ask.session] = first
                return usage

    def _chore(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)
