"""Shares a running llama.cpp server between replies and reading ahead, in which replies always come first."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from yuu_shell.background import joined
from yuu_shell.sidecar.abilities import LOCAL_SLOTS
from yuu_shell.sidecar.backends import chat_completions
from yuu_shell.sidecar.backends.backend import Request
from yuu_shell.sidecar.backends.openai_client import connect, explained
from yuu_shell.sidecar.backends.slots import Slot, best_slot
from yuu_shell.sidecar.faults import Faults
from yuu_shell.sidecar.reply import Ending, Reply

# llama.cpp cannot be stopped inside a batch, so it is given a prompt to read ahead in pieces of this many seconds.
_MOMENT = 0.2
_TRIAL_PIECE = 32
# On a CPU, attention takes its fast path from this many tokens on: deep in a prompt, 64 are read sooner than 48.
_TILE = 64


class LlamaClient:
    def __init__(self, address: str, key: str, faults: Faults) -> None:
        self._address, self._faults = address, faults
        self._client = connect(f"{address}/v1", key)
        self._slots = [Slot(id) for id in range(LOCAL_SLOTS)]
        self._room = asyncio.Semaphore(LOCAL_SLOTS)
        self._replies = self._steps = 0
        self.idle, self._between_steps = asyncio.Event(), asyncio.Event()
        self.idle.set()
        self._piece: asyncio.Task[None] | None = None
        self._rate = 0.0

    async def calls_tools(self) -> bool:
        """A chat template that does not know tools drops them silently."""
        with explained(self._faults):
            properties: Any = await self._client.get(f"{self._address}/props", cast_to=object)
        return bool(properties["chat_template_caps"]["supports_tools"])

    async def measure(self) -> float:
        """Tokens read in a second. The best of a few tries, since the rest of Yuu is starting too."""
        for end in range(_TRIAL_PIECE, 4 * _TRIAL_PIECE, _TRIAL_PIECE):
            read = await self._post("completion", prompt=list(range(500, 500 + end)), n_predict=0, id_slot=0)
            self._rate = max(self._rate, read["timings"]["prompt_per_second"])
        return round(self._rate, 1)

    async def tokens(self, request: Request) -> list[int]:
        text = (await self._post("apply-template", **chat_completions.body(request)))["prompt"]
        return list((await self._post("tokenize", content=text, add_special=True))["tokens"])

    async def reply(self, request: Request, tokens: Sequence[int], reply: Reply, **options: Any) -> Ending:
        self._replies += 1
        self.idle.clear()
        try:
            with explained(self._faults, reply):
                seat = partial(self._seat, request, tokens, reply)
                return await chat_completions.converse(self._client, "local", request, reply, seat, **options)
        finally:
            self._replies -= 1
            if not self._replies:
                self.idle.set()

    async def read_ahead(self, request: Request, tokens: Sequence[int]) -> int | None:
        """Gives how many tokens were read already, or None if a reply took the slot meanwhile.

        Cancelling it loses nothing, not even the piece under way.
        """
        await self._quiet()
        slot = self._take(request, tokens)
        known = slot.shared(tokens)
        taken = slot.used
        while slot.used == taken and slot.shared(tokens) < len(tokens):
            await self._read_piece(slot, tokens)
            await self._quiet()
        return known if slot.shared(tokens) == len(tokens) else None

    async def warm(self, tokens: Sequence[int]) -> None:
        """Has each slot read the instructions, until there is a real prompt to read."""
        for slot in self._slots:
            await self._quiet()
            while slot.shared(tokens) < len(tokens) and not any(other.used for other in self._slots):
                await self._read_piece(slot, tokens)
                await self._quiet()

    def release(self, session: str) -> None:
        for slot in self._slots:
            if slot.session.partition("\n")[0] == session:
                slot.session = ""

    async def close(self) -> None:
        if self._piece:
            self._piece.cancel()
            await asyncio.gather(self._piece, return_exceptions=True)
        await self._client.close()

    @asynccontextmanager
    async def _seat(self, request: Request, tokens: Sequence[int], reply: Reply) -> AsyncIterator[dict[str, Any]]:
        """A turn that waits on a tool holds no slot, and keeps nothing from being read ahead."""
        self._steps += 1
        self._between_steps.clear()
        try:
            async with self._room:
                slot = self._take(request, tokens)
                slot.busy, slot.tokens = True, tokens
                try:
                    yield {"id_slot": slot.id}
                except BaseException:
                    slot.tokens = slot.tokens if reply.begun else ()
                    raise
                finally:
                    slot.busy = False
        finally:
            self._steps -= 1
            if not self._steps:
                self._between_steps.set()

    def _take(self, request: Request, tokens: Sequence[int]) -> Slot:
        """A session's typed and spoken prompts differ from the start, so each kind keeps a slot of its own."""
        owner = f"{request.session}\n{request.instructions}"
        slot = best_slot(self._slots, owner, tokens)
        for other in self._slots:
            other.session = "" if other.session == owner else other.session
        slot.session, slot.used = owner, time.monotonic()
        return slot

    async def _quiet(self) -> None:
        while self._steps or (self._piece and not self._piece.done()):
            await (self._between_steps.wait() if self._steps or not self._piece else asyncio.wait([self._piece]))

    async def _read_piece(self, slot: Slot, tokens: Sequence[int]) -> None:
        piece = _TILE * max(1, int(self._rate * _MOMENT / _TILE))
        slot.tokens = tokens[: slot.shared(tokens) + (max(piece, _TILE) if piece > _TILE // 2 else piece)]
        self._piece = asyncio.create_task(self._post("completion", prompt=slot.tokens, n_predict=0, id_slot=slot.id))
        # Whoever wanted it may be gone by the time that it fails.
        self._piece.add_done_callback(lambda piece: piece.cancelled() or piece.exception())
        await joined(self._piece)

    async def _post(self, path: str, **fields: Any) -> Any:
        with explained(self._faults):
            return await self._client.post(f"{self._address}/{path}", cast_to=object, body=fields)
