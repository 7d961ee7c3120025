"""A reply as it is being written: where every backend puts what its model says and does."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from yuu_shell.problem import Problem
from yuu_shell.scene.records import ToolUse
from yuu_shell.sidecar.faults import Faults
from yuu_shell.sidecar.messages import Tool

MAX_STEPS = 32
Ending = Literal["whole", "length", "refused", "cut"]
ENDINGS: dict[str | None, Ending] = {
    None: "cut",
    "length": "length",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "content_filter": "refused",
    "refusal": "refused",
}
"""By the reason that OpenAI's or Anthropic's API gives. With any other, the reply is whole."""
RunTool = Callable[[ToolUse, bool], Awaitable[str]]
"""It is told whether the call is the last of its step."""


class Usage(msgspec.Struct):
    prompt_tokens: int = 0
    """The cached ones included."""
    cached_tokens: int = 0
    reply_tokens: int = 0


class Reply:
    def __init__(
        self, write: Callable[[str], None], tools: Sequence[Tool] = (), run_tool: RunTool | None = None
    ) -> None:
        self._write, self._run_tool, self._tools = write, run_tool, {tool.name for tool in tools}
        self.text = self.refusal = ""
        self.usage = Usage()
        self._ran_a_tool = self._after_a_tool = False
        self._calls = self._steps = 0
        self._deadline: asyncio.Timeout | None = None
        self._patience = 0.0

    @property
    def begun(self) -> bool:
        """From here on, the turn must not be repeated."""
        return bool(self.text) or self._ran_a_tool

    @asynccontextmanager
    async def watched(self, patience: float, faults: Faults) -> AsyncIterator[None]:
        """Ends the work inside when the model has been silent for too long."""
        self._patience = patience
        try:
            async with asyncio.timeout(patience) as self._deadline:
                yield
        except TimeoutError:
            raise faults.stalled(patience) from None
        finally:
            self._deadline = None

    def pulse(self) -> None:
        """Any sign of life. The time that a tool takes is not the model's."""
        if self._deadline and not self._deadline.expired():
            self._deadline.reschedule(None if self._calls else asyncio.get_running_loop().time() + self._patience)

    def write(self, text: str) -> None:
        if text := text if self.text else text.lstrip():
            text = f"\n\n{text}" if self.text and self._after_a_tool else text
            self.text, self._after_a_tool = self.text + text, False
            self._write(text)

    def part(self) -> None:
        """A tool has been called, so the next words begin a paragraph."""
        self._after_a_tool = True

    def count(self, prompt: int | None, cached: int | None, reply: int | None) -> None:
        """Once for each step."""
        self.usage.prompt_tokens += prompt or 0
        self.usage.cached_tokens += cached or 0
        self.usage.reply_tokens += reply or 0

    def step(self) -> None:
        """Before each request to the model."""
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise Problem(f"The model called tools {MAX_STEPS} times without finishing. Retry, or ask for less.")

    async def call(self, uses: Sequence[ToolUse]) -> tuple[ToolUse, ...]:
        """One step's calls, in order, with what to tell the model. A tool that this turn does not have is never run."""
        results = [self._objection(use) for use in uses]
        sound = [number for number, objection in enumerate(results) if not objection]
        for number in sound:
            results[number] = await self._run(replace(uses[number], along=number != sound[0]), number == sound[-1])
        return tuple(replace(use, result=result) for use, result in zip(uses, results, strict=True))

    def end(self, ending: Ending, faults: Faults) -> None:
        if ending == "refused" or self.refusal:
            raise faults.refused(self.refusal)
        if not self.begun:
            raise faults.empty()
        if ending == "cut":
            raise faults.lost(begun=True)
        if ending == "length":
            self.write(" […]")

    def _objection(self, use: ToolUse) -> str:
        if use.name not in self._tools:
            return f"There is no tool named {use.name}."
        try:
            msgspec.json.decode(use.arguments, type=dict[str, Any])
        except msgspec.DecodeError as error:
            return f"The arguments must be a JSON object: {error}"
        return ""

    async def _run(self, use: ToolUse, last: bool) -> str:
        assert self._run_tool
        self._ran_a_tool = True
        self.part()
        self._calls += 1
        self.pulse()
        try:
            return await self._run_tool(use, last)
        finally:
            self._calls -= 1
            self.pulse()
