"""What the command line asks of the app. Each answer is a run of lines, each with one of these keys:

`result`, the JSON that the command prints; `event`; `text`, a piece of a reply; `notice`; and `error`.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from yuu_shell.commands.table import Commands
from yuu_shell.notices import Notices
from yuu_shell.orchestrator.events import Event, Events
from yuu_shell.orchestrator.thoughts import Thoughts
from yuu_shell.problem import NOT_RUNNING, Misuse, Problem
from yuu_shell.scene.public import public_scene
from yuu_shell.scene.scene import Scene

Line = dict[str, Any]
Listener = TypeVar("Listener")


class _Request(msgspec.Struct, tag=str.lower):
    pass


class Status(_Request):
    pass


class Show(_Request):
    """Raises the window, and gives the status."""


class ReadScene(_Request):
    pass


class ReadEvents(_Request):
    follow: bool = False


class Do(_Request):
    command: str | None = None
    arguments: dict[str, Any] = {}


class Ask(_Request):
    text: str
    to: str | None = None
    dry_run: bool = False


Request = Status | Show | ReadScene | ReadEvents | Do | Ask


@dataclass
class Api:
    scene: Scene
    commands: Commands
    thoughts: Thoughts
    events: Events
    notices: Notices
    status: Callable[[], Line]
    raise_window: Callable[[], None]
    stays: bool
    """False in a Yuu that runs only for the length of one request."""

    async def answer(self, request: bytes) -> AsyncIterator[Line]:
        try:
            async for line in self._answer(msgspec.json.decode(request, type=Request)):
                yield line
        except (Problem, msgspec.DecodeError) as problem:
            yield {"error": str(problem), "misuse": type(problem) is not Problem}

    async def _answer(self, request: Request) -> AsyncIterator[Line]:
        match request:
            case Status() | Show():
                if isinstance(request, Show):
                    self.raise_window()
                yield {"result": self.status()}
            case ReadScene():
                yield {"result": public_scene(self.scene)}
            case ReadEvents(follow):
                queue: asyncio.Queue[Event] = asyncio.Queue()
                with _listening(self.events.listeners, queue.put_nowait):
                    for event in list(self.events.ring):
                        yield {"event": event}
                    while follow:
                        yield {"event": await queue.get()}
            case Do(None):
                commands = sorted(self.commands.table.values())
                yield {"result": [{"name": c.name, "arguments": c.usage, "summary": c.summary} for c in commands]}
            case Do(str(command), arguments):
                if self.commands.find(command).needs_app and not self.stays:
                    raise Problem(NOT_RUNNING)
                result = self.commands.run(command, arguments)
                yield {"result": await result if asyncio.iscoroutine(result) else result}
            case Ask():
                async for line in self._ask(request):
                    yield line

    async def _ask(self, ask: Ask) -> AsyncIterator[Line]:
        if not ask.text.strip():
            raise Misuse("The thought is empty, so nothing was sent.")
        route = self.thoughts.route(ask.to)
        result: Line = {
            "presentation": "conversation",
            "route": "append" if route.conversation else "create",
            "conversation": route.conversation,
            "reason": route.reason,
            "reply": "",
            "entities": [],
        }
        if ask.dry_run:
            yield {"result": result}
            return
        sent, changed = self.thoughts.send(ask.text, route), asyncio.Event()
        written, told = 0, None

        def wake(*_: object) -> None:
            changed.set()

        with _listening(self.scene.listeners, wake), _listening(self.notices.listeners, wake):
            while turn := self.scene.turns_of(sent.conversation).get(sent.id):
                changed.clear()
                if turn.unfinished and (notice := self.notices.current.get("model")) != told:
                    told = notice
                    yield {"notice": msgspec.to_builtins(notice)}
                if turn.reply[written:]:
                    yield {"text": turn.reply[written:]}
                    written = len(turn.reply)
                if not turn.unfinished:
                    break
                await changed.wait()
        if not turn or turn.state != "done":
            raise Problem(turn.error if turn and turn.error else "The reply was stopped.")
        yield {"result": result | {"conversation": turn.conversation, "reply": turn.reply, "model": turn.model}}


@contextmanager
def _listening(listeners: list[Listener], listener: Listener) -> Iterator[None]:
    listeners.append(listener)
    try:
        yield
    finally:
        listeners.remove(listener)
