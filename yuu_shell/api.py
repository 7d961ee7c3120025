"""What the command line asks of the app. Each answer is a run of lines, each with one of these keys:

`result`, the JSON that the command prints; `event`; `text`, a piece of a reply; `notice`; and `error`.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import msgspec

from yuu_shell.background import Signal
from yuu_shell.commands.table import Commands, decoded
from yuu_shell.notices import Notice, Notices
from yuu_shell.orchestrator.events import Event, Events
from yuu_shell.orchestrator.thoughts import Thoughts
from yuu_shell.problem import NOT_RUNNING, Misuse, Problem, explanation
from yuu_shell.public import public_scene
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import as_text

Line = dict[str, Any]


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
_requests = msgspec.json.Decoder[Request](Request)
MOST_UNREAD = 10_000


@dataclass
class Api:
    scene: Scene
    commands: Commands
    thoughts: Thoughts
    events: Events
    notices: Notices
    status: Callable[[], Line]
    raise_window: Callable[[], None]
    changed: Signal
    stays: bool
    """False in a Yuu that runs only for the length of one request."""

    async def answer(self, request: bytes) -> AsyncIterator[Line]:
        try:
            async for line in self._answer(decoded(request, _requests)):
                yield line
        except Exception as fault:
            yield {"error": explanation(fault), "misuse": isinstance(fault, Misuse)}

    async def _answer(self, request: Request) -> AsyncIterator[Line]:
        match request:
            case Status() | Show():
                if isinstance(request, Show):
                    self.raise_window()
                yield {"result": self.status()}
            case ReadScene():
                yield {"result": public_scene(self.scene)}
            case ReadEvents(follow):
                queue: asyncio.Queue[Event] = asyncio.Queue(MOST_UNREAD)
                with _listening(self.events.listeners, lambda event: None if queue.full() else queue.put_nowait(event)):
                    for event in list(self.events.ring):
                        yield {"event": event}
                    while follow:
                        if queue.full():
                            raise Problem(f"{MOST_UNREAD:,} events were not read in time. Follow them into a file.")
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
        if not as_text(ask.text).strip():
            raise Misuse("The thought is empty, so nothing was sent.")
        thoughts = self.thoughts
        thoughts.route("", ask.to)
        if not ask.to:
            await thoughts.router.prepare()
        # What the local model can do is known only once it is loaded.
        while not ask.dry_run and thoughts.agents.abilities.local and thoughts.agents.loading:
            yield {"notice": self.notices.current.get("model")}
            await self.changed.wait()
        route = thoughts.route(ask.text, ask.to)
        if ask.dry_run:
            offers = {"offers": route.offers, "model_decides": route.by == "model"}
            yield {"result": _result(route.action, route.conversation, not route.conversation, route.reason) | offers}
            return
        request, written, told = thoughts.send(ask.text, route), "", ""
        try:
            while True:
                request.changed.clear()
                if (reply := request.turn.reply) != written and (reply.startswith(written) or request.ended):
                    yield {"text": reply[len(written) :] if reply.startswith(written) else f"\n{reply}"}
                    written = reply
                elif request.delay != told:
                    yield {"notice": Notice("model", "progress", request.delay) if request.delay else None}
                    told = request.delay
                elif request.ended:
                    break
                else:
                    await request.changed.wait()
        finally:
            if not request.ended and self.stays:
                thoughts.turns.stop(request.turn.id)
        if request.turn.state != "done":
            raise Problem(request.turn.error or "The reply was stopped.")
        result = _result(
            request.homeless,
            None if request.homeless else request.card,
            request.homeless or request.created,
            request.route.reason,
        )
        yield {
            "result": result | {"reply": request.turn.reply, "entities": request.entities, "model": request.turn.model}
        }


def _result(action: bool, conversation: str | None, creates: bool, reason: str) -> Line:
    return {
        "presentation": "action" if action else "conversation",
        "route": "create" if creates else "append",
        "conversation": conversation,
        "reason": reason,
        "reply": "",
        "entities": [],
    }


@contextmanager
def _listening[Listener](listeners: list[Listener], listener: Listener) -> Iterator[None]:
    listeners.append(listener)
    try:
        yield
    finally:
        listeners.remove(listener)
