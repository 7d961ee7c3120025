"""The `local` backend: a llama.cpp server of our own, on loopback."""

import asyncio
import secrets
import time
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec.structs import replace

from yuu_shell.children import Child, Deaths, python_module
from yuu_shell.folders import Home
from yuu_shell.problem import Problem
from yuu_shell.runtimes import chat
from yuu_shell.runtimes.downloads import Progress
from yuu_shell.settings import AgentSettings
from yuu_shell.sidecar.abilities import can_decide
from yuu_shell.sidecar.backends import llama_server
from yuu_shell.sidecar.backends.backend import Backend, Request
from yuu_shell.sidecar.backends.llama_client import LlamaClient
from yuu_shell.sidecar.faults import TooLong
from yuu_shell.sidecar.messages import Prefilled, Ready, Said
from yuu_shell.sidecar.reply import Ending, Reply

# Small models stray when sampled warmly, and loop unless repeats of whole phrases are penalised.
SAMPLING = {"temperature": 0.3, "dry_multiplier": 0.8, "dry_allowed_length": 4}
# JSON repeats its keys, and must be let to.
_SAMPLING_JSON = {"temperature": 0.3}
_SMALLEST_THAT_DECIDES = 1e9
"""In bytes of weights."""
_BYTES_IN_A_TOKEN = 16
"""At the very most. A prompt that is too long even so is not worth tokenising."""


class LocalBackend(Backend):
    patience = 600.0  # It is silent while it reads, and four long prompts may be ahead.

    def __init__(self, settings: AgentSettings, home: Home, say: Callable[[Said], None]) -> None:
        super().__init__(settings, home, say)
        self._process: asyncio.Task[None] | None = None
        self._server: LlamaClient | None = None
        self._choice: chat.Choice | None = None
        self._upgrading = False
        self._deaths, self._died = Deaths(), asyncio.Event()

    async def death(self) -> None:
        await self._died.wait()
        self._deaths.add()
        await self._deaths.pause()
        self._died.clear()

    async def count(self, request: Request) -> int:
        try:
            return len(await self._tokens(request))
        except TooLong:
            return self.abilities.window
        except Problem:
            return 0  # The server is gone. The reply meets that too, and starts it again.

    async def warm(self, opening: Request) -> None:
        assert self._server
        await self._server.warm(await self._tokens(opening))

    async def prefill(self, request: Request) -> None:
        assert self._server
        began, tokens = time.monotonic(), await self._tokens(request)
        if (known := await self._server.read_ahead(request, tokens)) is not None:
            self._say(Prefilled(request.session, len(tokens), known, round(time.monotonic() - began, 3)))

    async def retire(self, session: str) -> None:
        if self._server:
            self._server.release(session)

    async def upgrade(self) -> None:
        """The stand-in goes on answering until the better model is here."""
        if self._upgrading or not self._choice or not self._choice.better:
            return
        self._upgrading = True
        try:
            await asyncio.to_thread(self._choice.better.install, self._report)
            while self._server and not self._server.idle.is_set():
                await self._server.idle.wait()
            self._starting = asyncio.create_task(self._restart())
            await self.prepare()
        except Problem as problem:
            self._announce(str(problem))
        finally:
            self._upgrading = False

    async def _reply(self, request: Request, reply: Reply) -> Ending:
        assert self._server
        sampling = SAMPLING if request.schema is None else _SAMPLING_JSON
        tokens = await self._tokens(request)
        return await self._server.reply(request, tokens, reply, max_tokens=self.abilities.longest_reply, **sampling)

    async def _tokens(self, request: Request) -> list[int]:
        assert self._server
        room = self.abilities.window - self.abilities.longest_reply
        if sum(len(message.content) for message in request.messages) > _BYTES_IN_A_TOKEN * room:
            raise TooLong
        if len(tokens := await self._server.tokens(request)) > room:
            raise TooLong
        return tokens

    async def _start(self) -> None:
        choice = self._choice = await asyncio.to_thread(chat.choose, self.settings.model, self._report)
        self._report(Progress(f"Loading {choice.name}"))
        # A server that is killed as it loads cannot be told from one that cannot load, except by trying again.
        try:
            process = await self._load(choice)
        except Problem:
            await self._stop()
            process = await self._load(choice)
        process.add_done_callback(lambda _: None if process.cancelled() else self._died.set())

    async def _load(self, choice: chat.Choice) -> asyncio.Task[None]:
        listening: asyncio.Future[llama_server.Listening] = asyncio.get_running_loop().create_future()
        decoder = msgspec.json.Decoder(llama_server.Listening)
        child = Child(python_module(llama_server.__name__), decoder, listening.set_result)
        load = llama_server.Load(str(choice.file), secrets.token_hex(24), self.abilities.window)
        self._process = asyncio.create_task(child.run(lambda: child.send(load)))
        outcomes: list[asyncio.Future[Any]] = [listening, self._process]
        await asyncio.wait(outcomes, return_when=asyncio.FIRST_COMPLETED)
        if not listening.done():
            raise Problem(
                f"llama.cpp could not load {choice.file}. Check that it is a whole GGUF chat model "
                "that fits in memory; yuu.log has the details."
            )
        self.name, self._server = choice.label, LlamaClient(listening.result().address, load.key, self.faults)
        self.abilities = replace(
            self.abilities,
            decides=can_decide(choice.name) and choice.file.stat().st_size > _SMALLEST_THAT_DECIDES,
            prefill_rate=await self._server.measure(),
            calls_tools=await self._server.calls_tools(),
        )
        return self._process

    def _alive(self) -> bool:
        return bool(self._process and not self._process.done())

    def _announce(self, upgrade_error: str = "") -> None:
        better = self._choice.better if self._choice else None
        instead_of = (better.name, better.source.size, upgrade_error) if better else ()
        self._say(Ready(self.name, self.abilities, *instead_of))

    def _report(self, step: Progress) -> None:
        """A download's thread cannot be cancelled, so this ends one that nobody wants now. It can resume."""
        if self.closed:
            raise Problem("The settings changed before the model was ready. Retry.")
        self._say(step)

    async def _stop(self) -> None:
        if self._process:
            self._process.cancel()
            await asyncio.wait([self._process])
        if self._server:
            await self._server.close()
