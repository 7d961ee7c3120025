"""Follows the Copilot runtime through a turn, and keeps it from asking the model anything more."""

import asyncio
import json
from contextlib import suppress

import httpx
from copilot import CopilotRequestContext, CopilotRequestHandler, SessionEvent
from copilot import session_events as events

from yuu_shell.problem import Problem
from yuu_shell.settings import on_this_machine
from yuu_shell.sidecar.faults import Faults
from yuu_shell.sidecar.reply import ENDINGS, Ending, Reply

_INFERENCE = ("/chat/completions", "/responses", "/messages")


class Turn:
    def __init__(self, reply: Reply, faults: Faults) -> None:
        self.reply, self.faults = reply, faults
        self.over = asyncio.Event()
        self.ending: Ending = "whole"
        self.problem: Problem | None = None
        self._answered = False
        self.may_ask = True
        """True for the turn's first request, and again after each tool."""

    def fail(self, problem: Problem) -> None:
        if not self.over.is_set():
            self.problem = problem
            self.over.set()

    def hear(self, event: SessionEvent) -> None:
        if self.over.is_set():
            return
        self.reply.pulse()
        match event.data:
            case events.AssistantMessageDeltaData(delta_content=text):
                self.reply.write(text)
            case events.AssistantMessageData(tool_requests=calls) if calls:
                self.may_ask = True
            case events.AssistantUsageData() as usage:
                self._answered = True
                self.reply.count(usage.input_tokens, usage.cache_read_tokens, usage.output_tokens)
                reason = "content_filter" if usage.content_filter_triggered else usage.finish_reason
                self.ending = ENDINGS.get(reason or "stop", "whole")
                if self.ending != "whole":
                    self.over.set()
            case events.ModelCallFailureData():
                self.fail(self.faults.lost(self.reply.begun))
            case events.SessionErrorData() if self._answered and not self.reply.begun:
                self.fail(self.faults.empty())
            case events.SessionErrorData(status_code=status, message=message):
                self.fail(self.faults.answered(status or 0, message, {}))
            case events.SessionIdleData():
                self.over.set()


class Gate(CopilotRequestHandler):
    """The runtime's retries have no switch. Its requests pass through here, where a repeat is never sent."""

    def __init__(self, endpoint: str) -> None:
        self.turns: dict[str | None, Turn] = {}
        timeout = httpx.Timeout(None, connect=10)
        self.http = httpx.AsyncClient(timeout=timeout, trust_env=not on_this_machine(endpoint))

    async def send_request(self, request: httpx.Request, ctx: CopilotRequestContext) -> httpx.Response:
        if not request.url.path.endswith(_INFERENCE):
            return await self.http.send(request, stream=True)
        if (turn := self.turns.get(ctx.session_id)) and not turn.over.is_set():
            try:
                return await self._pass(request, turn)
            except Problem as problem:
                turn.fail(problem)
        return httpx.Response(400, json={"error": {"message": "Yuu did not send this request."}})

    async def _pass(self, request: httpx.Request, turn: Turn) -> httpx.Response:
        if not turn.may_ask:
            raise turn.faults.lost(True) if turn.reply.begun else turn.faults.empty()
        turn.may_ask = False
        turn.reply.step()
        try:
            response = await self.http.send(request, stream=True)
            if not response.is_error:
                return response
            body = (await response.aread()).decode(errors="replace")
        except httpx.HTTPError:
            raise turn.faults.lost(turn.reply.begun) from None
        with suppress(ValueError):
            body = json.loads(body)
        raise turn.faults.answered(response.status_code, body, response.headers)
