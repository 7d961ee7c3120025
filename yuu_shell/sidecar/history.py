"""Fits one conversation's log to the model's window."""

from collections.abc import Callable

from msgspec.structs import replace

from yuu_shell.problem import Problem
from yuu_shell.scene.text import shorten
from yuu_shell.sidecar.backends.backend import Backend, Request
from yuu_shell.sidecar.compaction import Compaction, digest, extract, halfway, summary_prompt
from yuu_shell.sidecar.markers import Markers
from yuu_shell.sidecar.messages import Ask, Compacted, Prefill, Said
from yuu_shell.sidecar.profiles import Exchange, prompt
from yuu_shell.sidecar.reply import Reply


class History:
    def __init__(self, ask: Ask | Prefill, backend: Backend, markers: Markers, say: Callable[[Said], None]) -> None:
        self._ask, self._backend, self._markers, self._say = ask, backend, markers, say
        self._newest = len(ask.exchanges) - 1
        self._model = f"{backend.settings.endpoint} {backend.name} {backend.abilities.window}"
        known = markers.read(ask.session).compaction
        self._compaction = known if known.holds_for(self._model, ask.exchanges) else Compaction()
        self._unsaved: Compaction | None = None
        if self._compaction.first and self._compaction.made_at >= self._newest:
            self._compaction = self._unsaved = replace(self._compaction, made_at=self._newest, standing=ask.standing)

    def request(self) -> Request:
        return self._request(self._compaction.first, self._compaction.summary)

    async def fit(self) -> None:
        abilities, first = self._backend.abilities, self._compaction.first
        room = abilities.window - abilities.longest_reply
        if first == self._newest or await self._backend.count(self.request()) <= room:
            return
        first = halfway(first, self._ask.exchanges)
        while first < self._newest and await self._backend.count(self._request(first, "")) > room // 2:
            first = halfway(first, self._ask.exchanges)
        await self._compact(first)

    async def shrink(self) -> bool:
        """For a prompt that the server found too long. False if nothing is left but the thought itself."""
        if self._compaction.first < self._newest:
            await self._compact(halfway(self._compaction.first, self._ask.exchanges))
        elif self._compaction.summary:
            self._compaction = replace(self._compaction, summary="")
        else:
            return False
        return True

    def keep(self) -> None:
        """Only once the turn has been answered, or a thought that can never fit would cost the whole history."""
        if self._unsaved:
            self._markers.write(self._ask.session, compaction=self._unsaved)

    def _request(self, first: int, summary: str) -> Request:
        ask, abilities = self._ask, self._backend.abilities
        messages = prompt(ask.profile, self._restated(first), first, summary, ask.sections)
        schema = ask.schema if isinstance(ask, Ask) else None
        request = Request(ask.session, messages, schema, ask.tools, ask.standing)
        request = request if abilities.sees else request.without("pictures")
        return request if abilities.calls_tools else request.without("tools")

    def _restated(self, first: int) -> list[Exchange]:
        known, exchanges = self._compaction, self._ask.exchanges
        at, whole = (known.made_at, known.standing) if first == known.first else (self._newest, self._ask.standing)
        if not whole:
            return exchanges
        before = [replace(exchange, standing="") for exchange in exchanges[:at]]
        return [*before, replace(exchanges[at], standing=whole), *exchanges[at + 1 :]]

    async def _compact(self, first: int) -> None:
        older, characters = self._ask.exchanges[:first], min(8000, self._backend.abilities.window // 2)
        summary = shorten(await self._summarise(first), characters) or extract(older, characters)
        self._compaction = Compaction(first, summary, digest(self._model, older), self._newest, self._ask.standing)
        self._unsaved = self._compaction
        self._say(Compacted(self._ask.session, first))

    async def _summarise(self, first: int) -> str:
        """Empty where the model is too weak or too slow for it, or fails."""
        backend, known = self._backend, self._compaction
        if backend.abilities.local or not backend.abilities.decides:
            return ""
        messages = summary_prompt(known.summary, self._ask.exchanges[known.first : first], backend.abilities.window)
        reply, session = Reply(lambda _: None), f"{self._ask.session}-summary"
        try:
            await backend.reply(Request(session, messages), reply)
        except Problem:
            return ""
        finally:
            await backend.retire(session)
            self._markers.forget(session)
        return reply.text
