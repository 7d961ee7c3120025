"""The `local` backend: a llama.cpp server of our own, on loopback."""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import httpx2
import msgspec

from yuu_shell.children import Child, python_module
from yuu_shell.problem import Problem
from yuu_shell.runtimes import chat
from yuu_shell.runtimes.downloads import Progress
from yuu_shell.settings import AgentSettings
from yuu_shell.sidecar.backends import llama_server
from yuu_shell.sidecar.backends.backend import Backend, TooLong, Usage
from yuu_shell.sidecar.backends.chat_completions import ChatCompletions
from yuu_shell.sidecar.messages import Ready, Said
from yuu_shell.sidecar.profiles import Message

_LONGEST_REPLY = 1024
_TEMPLATE_TOKENS = 8
# Small models stray when sampled warmly, and loop unless repeats of whole phrases are penalised.
_SAMPLING = {"temperature": 0.3, "dry_multiplier": 0.8, "dry_allowed_length": 4, "max_tokens": _LONGEST_REPLY}


class LocalBackend(Backend):
    def __init__(self, settings: AgentSettings, say: Callable[[Said], None]) -> None:
        super().__init__(settings, say)
        self._starting: asyncio.Task[str] | None = None
        self._process: asyncio.Task[None] | None = None
        self._server: ChatCompletions | None = None
        self._choice: chat.Choice | None = None
        self._replies: set[asyncio.Future[None]] = set()
        self._upgrading = False

    async def prepare(self) -> str:
        """Starts the server again if it has died, or failed to start."""
        if not self._starting or (self._starting.done() and (not self._process or self._process.done())):
            self._starting = asyncio.create_task(self._start())
        return await asyncio.shield(self._starting)

    async def reply(self, messages: Sequence[Message], write: Callable[[str], None]) -> Usage:
        assert self._server
        ended = asyncio.get_running_loop().create_future()
        self._replies.add(ended)
        try:
            if await self._count(messages) > llama_server.WINDOW - _LONGEST_REPLY:
                raise TooLong
            return await self._server.stream("local", messages, write, **_SAMPLING)
        finally:
            ended.set_result(None)
            self._replies.remove(ended)

    async def upgrade(self) -> None:
        """The stand-in goes on answering until the better model is here."""
        if self._upgrading or not self._choice or not self._choice.better:
            return
        self._upgrading = True
        try:
            await asyncio.to_thread(self._choice.better.install, self._report)
            while self._replies:
                await asyncio.wait(self._replies)
            self._starting = asyncio.create_task(self._start())
            await self.prepare()
        except Problem as problem:
            self._announce(self._choice, str(problem))
        finally:
            self._upgrading = False

    async def _start(self) -> str:
        await self._stop()
        choice = self._choice = await asyncio.to_thread(chat.choose, self._settings.model, self._report)
        self._report(Progress(f"Loading {choice.name}"))
        self._key = secrets.token_hex(24)
        listening: asyncio.Future[llama_server.Listening] = asyncio.get_running_loop().create_future()
        decoder = msgspec.json.Decoder(llama_server.Listening)
        child = Child(python_module(llama_server.__name__), decoder, listening.set_result)
        load = llama_server.Load(str(choice.file), self._key)
        self._process = asyncio.create_task(child.run(lambda: child.send(load)))
        outcomes: list[asyncio.Future[Any]] = [listening, self._process]
        await asyncio.wait(outcomes, return_when=asyncio.FIRST_COMPLETED)
        if not listening.done():
            raise Problem(
                f"llama.cpp could not load {choice.file}. Check that it is a whole GGUF chat model "
                "that fits in memory; yuu.log has the details."
            )
        self._address = listening.result().address
        self._server = ChatCompletions(f"{self._address}/v1", self._key, "The local model")
        self._announce(choice)
        return choice.label

    async def _count(self, messages: Sequence[Message]) -> int:
        """No fewer tokens than the prompt has. Only a long one is worth asking the server about."""
        assert self._server
        text, overhead = "\n".join(m.content for m in messages), _TEMPLATE_TOKENS * len(messages)
        size = len(text.encode()) + overhead
        if not llama_server.WINDOW - _LONGEST_REPLY < size < 16 * llama_server.WINDOW:
            return size
        with suppress(httpx2.HTTPError):
            headers = {"Authorization": f"Bearer {self._key}"}
            answer = await self._server.http.post(f"{self._address}/tokenize", json={"content": text}, headers=headers)
            return len(answer.raise_for_status().json()["tokens"]) + overhead
        return 0

    def _announce(self, choice: chat.Choice, upgrade_error: str = "") -> None:
        better = choice.better
        self._say(
            Ready(choice.label, better.name, better.source.size, upgrade_error) if better else Ready(choice.label)
        )

    def _report(self, step: Progress) -> None:
        self._say(step)

    async def _stop(self) -> None:
        if self._process:
            self._process.cancel()
            await asyncio.wait([self._process])
        if self._server:
            await self._server.close()
        self._process = self._server = None

    async def _release(self) -> None:
        if self._starting:
            self._starting.cancel()
        await self._stop()
