"""The `openai` backend: any compatible endpoint, by whichever of the two APIs the model answers on."""

import re

import openai

from yuu_shell.sidecar.backends import chat_completions, responses
from yuu_shell.sidecar.backends.backend import Backend, Request
from yuu_shell.sidecar.backends.openai_client import connect, explained
from yuu_shell.sidecar.faults import Fault
from yuu_shell.sidecar.messages import Listed
from yuu_shell.sidecar.reply import Ending, Reply

_USE_RESPONSES = re.compile(r"v1/responses|responses api|accessible via the /chat/completions", re.IGNORECASE)
_UNKNOWN_MODEL = re.compile(r"no such model|model.*(not found|not exist)", re.IGNORECASE)
_NO_SUCH_PATH = (404, 405)


class CompatibleBackend(Backend):
    _client: openai.AsyncOpenAI | None = None
    _needs_responses = False

    async def models(self) -> list[Listed]:
        assert self._client
        with explained(self.faults):
            page = await self._client.models.list(timeout=10)
            return sorted((Listed(m.id, _window(m.to_dict())) for m in page.data or ()), key=lambda model: model.name)

    async def _start(self) -> None:
        self._client = connect(self.settings.endpoint, await self._key())

    async def _reply(self, request: Request, reply: Reply) -> Ending:
        assert self._client
        if self._needs_responses:
            return await self._respond(request, reply)
        try:
            with explained(self.faults, reply):
                return await chat_completions.converse(self._client, self.name, request, reply)
        except Fault as fault:
            told = fault.status in (400, *_NO_SUCH_PATH) and bool(_USE_RESPONSES.search(fault.said))
            if reply.begun or not (told or (fault.status in _NO_SUCH_PATH and not _UNKNOWN_MODEL.search(fault.said))):
                raise
            self._needs_responses = told
            try:
                ending = await self._respond(request, reply)
            except Fault as second:
                raise (fault if second.status in _NO_SUCH_PATH and not told else second) from None
        self._needs_responses = True
        return ending

    async def _respond(self, request: Request, reply: Reply) -> Ending:
        assert self._client
        with explained(self.faults, reply):
            return await responses.converse(self._client, self.name, request, reply, self.faults)

    async def _stop(self) -> None:
        if self._client:
            await self._client.close()


def _window(model: dict[str, object]) -> int:
    """As vLLM, OpenRouter and LiteLLM tell it."""
    told = (model.get(name) for name in ("max_model_len", "context_length", "max_input_tokens"))
    return next((tokens for tokens in told if isinstance(tokens, int)), 0)
