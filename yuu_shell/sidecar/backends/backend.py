"""What every backend does."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence

import msgspec

from yuu_shell.problem import Problem
from yuu_shell.settings import AgentSettings
from yuu_shell.sidecar.messages import Said
from yuu_shell.sidecar.profiles import Message


class Usage(msgspec.Struct, frozen=True):
    prompt_tokens: int = 0
    cached_tokens: int = 0
    reply_tokens: int = 0


class TooLong(Problem):
    def __init__(self) -> None:
        super().__init__(
            "This thought is longer than the model can read at once. "
            "Send less of it, or choose a larger model in config.toml."
        )


class Backend(ABC):
    def __init__(self, settings: AgentSettings, say: Callable[[Said], None]) -> None:
        self._settings, self._say = settings, say

    @abstractmethod
    async def prepare(self) -> str:
        """Gets ready, if it is not, says `Ready`, and gives the model's name as a card shows it."""

    @abstractmethod
    async def reply(self, messages: Sequence[Message], write: Callable[[str], None]) -> Usage:
        """Raises `TooLong`, before it writes anything, if the messages do not fit the model's window."""

    @abstractmethod
    async def _release(self) -> None: ...

    async def close(self, after: Collection[asyncio.Task[None]] = ()) -> None:
        """The requests under way end first; nothing else is heard from it."""
        self._say = lambda _: None
        if after:
            await asyncio.wait(after)
        await self._release()
