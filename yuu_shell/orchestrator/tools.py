"""The one registry of tools, and of the fixed words that go with them. What a turn is offered follows its kind."""

import asyncio
import inspect
import logging
from collections.abc import Awaitable, Callable, Collection
from typing import Any, NamedTuple, get_type_hints

import msgspec

from yuu_shell.orchestrator.requests import Request
from yuu_shell.problem import Problem
from yuu_shell.scene.entities import TurnKind
from yuu_shell.scene.records import ToolUse
from yuu_shell.sidecar.messages import Tool
from yuu_shell.sidecar.profiles import Section

WOKEN = "The wait was ended early, because the user is speaking. What you were waiting for goes on."
_log = logging.getLogger(__name__)

Condition = Callable[[str], bool]
"""Of a conversation, by its id."""


class Offer(NamedTuple):
    tools: tuple[Tool, ...]
    sections: tuple[Section, ...]


class _Entry(NamedTuple):
    tool: Tool
    action: Callable[..., str | Awaitable[str]]
    shape: type[msgspec.Struct]
    kinds: Collection[TurnKind]
    when: Condition
    waits: bool


class Toolbox:
    def __init__(self) -> None:
        self._tools: dict[str, _Entry] = {}
        self._sections: list[tuple[Section, Collection[TurnKind], Condition]] = []

    def add[Action: Callable[..., str | Awaitable[str]]](
        self, *kinds: TurnKind, when: Condition = bool, waits: bool = False
    ) -> Callable[[Action], Action]:
        """A tool is a function of the request and the model's arguments, which its docstring describes to the model.

        It may raise `Problem`. One that `waits` is cancelled when a spoken ask is waiting for its turn.
        """

        def register(action: Action) -> Action:
            hints, (_, *parameters) = (
                get_type_hints(action, include_extras=True),
                inspect.signature(action).parameters.values(),
            )
            fields = [
                (p.name, hints[p.name], msgspec.NODEFAULT if p.default is p.empty else p.default) for p in parameters
            ]
            shape = msgspec.defstruct("Arguments", fields, kw_only=True)
            tool = Tool(action.__name__, " ".join((action.__doc__ or "").split()), _schema(shape))
            self._tools[tool.name] = _Entry(tool, action, shape, kinds, when, waits)
            return action

        return register

    def add_section(self, section: Section, *kinds: TurnKind, when: Condition = bool) -> None:
        self._sections.append((section, kinds, when))

    def offer(self, conversation: str, kind: TurnKind) -> Offer:
        return Offer(
            tuple(entry.tool for entry in self._tools.values() if kind in entry.kinds and entry.when(conversation)),
            tuple(section for section, kinds, when in self._sections if kind in kinds and when(conversation)),
        )

    async def run(self, request: Request, use: ToolUse) -> str:
        """What to tell the model, whatever goes wrong."""
        entry = self._tools[use.name]
        if request.turn.kind not in entry.kinds:
            return f"{use.name} cannot be used on a {request.turn.kind} turn."
        if not entry.when(request.card):
            return f"{use.name} can no longer be used in this conversation."
        try:
            arguments = msgspec.json.decode(use.arguments, type=entry.shape)
            result = entry.action(request, **msgspec.structs.asdict(arguments))
            if isinstance(result, str):
                return result
            return await (_unless_woken(result, request.awaited) if entry.waits else result)
        except (msgspec.ValidationError, Problem) as problem:
            return f"Nothing was done. {problem}"
        except Exception as fault:
            _log.exception("The tool %s failed", use.name)
            return f"That failed inside Yuu ({type(fault).__name__})."


async def _unless_woken(work: Awaitable[str], woken: asyncio.Event) -> str:
    waiting, waking = asyncio.ensure_future(work), asyncio.create_task(woken.wait())
    try:
        await asyncio.wait([waiting, waking], return_when=asyncio.FIRST_COMPLETED)
        return waiting.result() if waiting.done() else WOKEN
    finally:
        waiting.cancel()
        waking.cancel()


def _schema(shape: type[msgspec.Struct]) -> dict[str, Any]:
    others = msgspec.json.schema(shape)["$defs"]
    own = {key: value for key, value in others.pop(shape.__name__).items() if key != "title"}
    return own | ({"$defs": others} if others else {})
