"""The `openai` backend: any compatible endpoint."""

from collections.abc import Callable, Sequence

from yuu_shell.sidecar.backends.backend import Backend, Usage
from yuu_shell.sidecar.backends.chat_completions import ChatCompletions
from yuu_shell.sidecar.messages import Ready
from yuu_shell.sidecar.profiles import Message


class CompatibleBackend(Backend):
    _server: ChatCompletions | None = None

    async def prepare(self) -> str:
        if not self._server:
            self._server = ChatCompletions(self._settings.endpoint, self._settings.key())
            self._say(Ready(self._settings.model))
        return self._settings.model

    async def reply(self, messages: Sequence[Message], write: Callable[[str], None]) -> Usage:
        assert self._server
        return await self._server.stream(self._settings.model, messages, write)

    async def _release(self) -> None:
        if self._server:
            await self._server.close()
