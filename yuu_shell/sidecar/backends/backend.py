"""What every backend does."""

import asyncio
import base64
import logging
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from typing import Literal

import msgspec
from msgspec.structs import replace

from yuu_shell.background import joined
from yuu_shell.credentials import Credential
from yuu_shell.folders import Home
from yuu_shell.problem import Problem
from yuu_shell.settings import AgentSettings
from yuu_shell.sidecar.abilities import expected
from yuu_shell.sidecar.faults import Faults
from yuu_shell.sidecar.markers import Markers
from yuu_shell.sidecar.messages import Listed, Ready, Said, Schema, Tool
from yuu_shell.sidecar.profiles import Message, Picture, without_tools
from yuu_shell.sidecar.reply import Ending, Reply

Feature = Literal["schema", "pictures", "tools"]
_PICTURE_TOKENS = 1200
_log = logging.getLogger(__name__)


class Request(msgspec.Struct, frozen=True):
    session: str
    messages: Sequence[Message]
    """The whole prompt, which ends with the message to answer."""
    schema: Schema | None = None
    tools: Sequence[Tool] = ()
    standing: str = ""
    """The agent's task in whole, for a backend that has to replace its session."""

    @property
    def instructions(self) -> str:
        return "\n\n".join(message.content for message in self.messages if message.role == "system")

    @property
    def turns(self) -> list[Message]:
        return [message for message in self.messages if message.role != "system"]

    @property
    def whole(self) -> list[Message]:
        """With one system message, since some chat templates take no more."""
        return [Message("system", self.instructions), *self.turns]

    def uses(self, feature: Feature) -> bool:
        return self != self.without(feature)

    def without(self, *features: Feature) -> Request:
        messages = without_tools(self.messages) if "tools" in features else self.messages
        return Request(
            self.session,
            [replace(message, pictures=()) for message in messages] if "pictures" in features else messages,
            None if "schema" in features else self.schema,
            () if "tools" in features else self.tools,
            self.standing,
        )


class Backend(ABC):
    patience = 120.0
    """How many seconds of silence end a reply, unless the settings say."""

    def __init__(self, settings: AgentSettings, home: Home, say: Callable[[Said], None]) -> None:
        self.settings, self._say = settings, say
        self._credential, self._markers = Credential(home, settings), Markers(home.sessions)
        self.trial_key = ""
        """One that is being tested, in place of the saved one."""
        self.name = settings.model
        """As a card shows it."""
        self.abilities = expected(settings)
        self.faults = Faults(settings.host)
        self._takes_schemas, self.closed = True, False
        self._starting: asyncio.Task[None] | None = None

    async def prepare(self) -> None:
        """Starts, and says `Ready`, unless it is running. So one that died or failed to start is tried again."""
        if not self._starting or (self._starting.done() and not (self._started() and self._alive())):
            self._starting = asyncio.create_task(self._restart())
        await joined(self._starting)

    async def death(self) -> None:
        """Returns when a process that it runs on has died, and is due to be started again."""
        await asyncio.Event().wait()

    async def running(self) -> bool:
        """Waits for a start that is under way, and revives one that died. It never makes the first start."""
        if self._starting:
            await asyncio.wait([self._starting])
        if self._started() and not self._alive():
            await self.prepare()
        return self._started()

    async def reply(self, request: Request, reply: Reply) -> None:
        """Raises `TooLong`, before it writes anything, if the request does not fit the model's window."""
        await self.prepare()
        async with reply.watched(self.settings.timeout or self.patience, self.faults):
            ending = await self._reply(request if self._takes_schemas else request.without("schema"), reply)
        reply.end(ending, self.faults)

    async def count(self, request: Request) -> int:
        """The prompt's tokens, or a generous guess."""
        size = sum(len(message.content.encode()) + 16 for message in request.messages)
        pictures = sum(len(message.pictures) for message in request.messages)
        tools = [*request.tools, *(use for message in request.messages for use in message.uses)]
        return (size + len(msgspec.json.encode(tools))) * 2 // 7 + pictures * _PICTURE_TOKENS

    async def models(self) -> list[Listed]:
        return []

    def lacks(self, feature: Feature) -> None:
        """The server has said so."""
        if feature == "schema":
            self._takes_schemas = False
        else:
            self.abilities = replace(self.abilities, **{"sees" if feature == "pictures" else "calls_tools": False})
            self._announce()

    def explain(self, error: Exception) -> str:
        if isinstance(error, Problem):
            return str(error)
        _log.error("%s", self.faults.redact("".join(traceback.format_exception(error))))
        cause = self.faults.redact(f"{type(error).__name__}: {error}")[:300]
        return f"{self.faults.name} could not be used ({cause}). Retry; yuu.log has the details."

    async def warm(self, opening: Request) -> None:  # noqa: B027 (most have nothing to do)
        """Gets a new session ready for a prompt that starts like this one, at no cost."""

    async def prefill(self, request: Request) -> None:  # noqa: B027
        """Only a backend on this machine may: nothing leaves before Enter."""

    async def retire(self, session: str) -> None:  # noqa: B027
        """Lets go of all that it holds for the session."""

    async def upgrade(self) -> None:  # noqa: B027
        """Tries again to get the model that a lesser one stands in for."""

    async def close(self, after: Collection[asyncio.Task[None]] = ()) -> None:
        """The requests under way end first; nothing else is heard from it."""
        self._say, self.closed = lambda _: None, True
        try:
            if after:
                await asyncio.wait(after)
        finally:
            if self._starting:
                self._starting.cancel()
                await asyncio.gather(self._starting, return_exceptions=True)
            await self._stop()

    @abstractmethod
    async def _start(self) -> None: ...

    @abstractmethod
    async def _stop(self) -> None: ...

    @abstractmethod
    async def _reply(self, request: Request, reply: Reply) -> Ending: ...

    async def _key(self) -> str:
        key = self.trial_key or await asyncio.to_thread(self._credential.find)
        self.faults = Faults(self.faults.name, key)
        return key

    def _alive(self) -> bool:
        return True

    def _announce(self) -> None:
        self._say(Ready(self.name, self.abilities))

    async def _restart(self) -> None:
        await self._stop()
        await self._start()
        self._announce()

    def _started(self) -> bool:
        start = self._starting
        return bool(start and start.done() and not start.cancelled() and not start.exception())


def encoded(picture: Picture) -> str:
    return base64.b64encode(picture.data).decode()


def data_url(picture: Picture) -> str:
    return f"data:{picture.media_type};base64,{encoded(picture)}"
