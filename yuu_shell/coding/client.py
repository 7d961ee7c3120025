"""What an agent can ask of Yuu. Nothing is allowed here but by the user's answer."""

import asyncio
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from acp import RequestError, schema
from msgspec.structs import replace

from yuu_shell.coding import files, steps
from yuu_shell.coding.messages import Said, Stepped, Verdict
from yuu_shell.plans.folder import inside
from yuu_shell.problem import Problem
from yuu_shell.scene.records import Step
from yuu_shell.sidecar.messages import Token
from yuu_shell.sidecar.reply import Reply

_INVALID = -32602


class Client:
    def __init__(self, folder: str, say: Callable[[Said], None]) -> None:
        self._folder, self._say = folder, say
        self._asking: dict[str, asyncio.Future[bool | None]] = {}
        self.follow("")

    def follow(self, request: str) -> None:
        """From now on, all that the agent does is that request's. With none, it is ignored or refused."""
        for answer in self._asking.values():
            if not answer.done():
                answer.set_result(None)
        self._request, self._reply = request, Reply(lambda text: self._say(Token(request, text)))
        self._steps: dict[str, Step] = {}
        self._calls: dict[str, list[steps.Report]] = {}
        """All that has been said of those that have not ended. A request for permission need not repeat it."""
        self._allowed: list[schema.FileEditToolCallContent] = []

    def decide(self, verdict: Verdict) -> None:
        if (answer := self._asking.get(verdict.permission)) and not answer.done():
            answer.set_result(verdict.allow)

    async def session_update(self, session_id: str, update: object, **_: Any) -> None:
        match update:
            case schema.AgentMessageChunk(content=schema.TextContentBlock(text=text)) if self._request:
                self._reply.write(text)
            case schema.ToolCallStart() | schema.ToolCallProgress() if self._request:
                if isinstance(update, schema.ToolCallStart) or update.tool_call_id in self._steps:
                    self._show(steps.updated(self._step(update.tool_call_id), update, self._folder))
                    self._calls.setdefault(update.tool_call_id, []).append(update)
                    if update.status in ("completed", "failed"):
                        del self._calls[update.tool_call_id]

    async def request_permission(
        self, session_id: str, tool_call: schema.ToolCallUpdate, options: list[schema.PermissionOption], **_: Any
    ) -> schema.RequestPermissionResponse:
        """Never "always", which would approve later calls unseen."""
        id, choices = tool_call.tool_call_id, {option.kind: option.option_id for option in reversed(options)}
        step, edits = self._step(id), steps.edits(tool_call)
        for call in (*self._calls.get(id, ()), tool_call):
            step = steps.described(step, call, self._folder)
            edits = steps.edits(call) or edits
        allowed = await self._ask(step) if "allow_once" in choices else False
        self._allowed += edits if allowed else []
        if allowed is None or (choice := choices.get("allow_once" if allowed else "reject_once")) is None:
            return schema.RequestPermissionResponse(outcome=schema.DeniedOutcome(outcome="cancelled"))
        return schema.RequestPermissionResponse(outcome=schema.AllowedOutcome(outcome="selected", option_id=choice))

    async def read_text_file(
        self, session_id: str, path: str, line: int | None = None, limit: int | None = None, **_: Any
    ) -> schema.ReadTextFileResponse:
        with _refusing():
            if (text := files.read(self._folder, path)) is None:
                raise RequestError.resource_not_found(path)
        lines = text.split("\n")[max(0, (line or 1) - 1) :]
        return schema.ReadTextFileResponse(content="\n".join(lines[:limit]))

    async def write_text_file(self, session_id: str, path: str, content: str, **_: Any) -> schema.WriteTextFileResponse:
        """It is asked for, unless it is the very change that the user has just allowed."""
        with _refusing():
            real, old = str(inside(self._folder, path)), files.read(self._folder, path) or ""
            step = None
            if edit := next((edit for edit in self._allowed if _makes(edit, path, old, content)), None):
                self._allowed.remove(edit)
            else:
                change = schema.FileEditToolCallContent(type="diff", path=real, old_text=old, new_text=content)
                call = schema.ToolCallUpdate(tool_call_id=secrets.token_hex(6), title=f"Write {real}", content=[change])
                step = steps.described(self._step(call.tool_call_id), call, self._folder)
                if not await self._ask(step):
                    raise Problem("The user did not allow that.")
                if (str(inside(self._folder, path)), files.read(self._folder, path) or "") != (real, old):
                    self._show(replace(steps.kept(step), state="failed"))
                    raise Problem(f"{path} changed while the user was being asked. Read it again.")
            files.write(self._folder, path, content)
        if step:
            self._show(replace(steps.kept(step), state="done"))
        return schema.WriteTextFileResponse()

    async def _ask(self, step: Step) -> bool | None:
        """None if the turn ended first."""
        if not self._request:
            return None
        if len(step.command) + len(step.difference) > steps.LONGEST_REQUEST:
            self._show(replace(steps.kept(step), state="denied", output="It is too long to show, so it was denied."))
            return False
        request, permission = self._request, secrets.token_hex(8)
        answer = self._asking[permission] = asyncio.get_running_loop().create_future()
        self._show(replace(step, state="asking", permission=permission))
        allowed = None
        try:
            allowed = await answer
        finally:
            del self._asking[permission]
            if request == self._request:
                self._show(replace(steps.kept(step), state="allowed" if allowed else "denied", permission=""))
        return allowed if request == self._request else None

    def _step(self, id: str) -> Step:
        return self._steps.get(id) or Step(id)

    def _show(self, step: Step) -> None:
        if step.id not in self._steps:
            self._reply.part()
        if self._steps.get(step.id) != step:
            self._steps[step.id] = step
            self._say(Stepped(self._request, step))


def _makes(edit: schema.FileEditToolCallContent, path: str, old: str, new: str) -> bool:
    """An edit's texts are the whole file's, or those of one passage."""
    passage = edit.old_text or ""
    return (
        edit.path == path and (passage in old if passage else not old) and new == old.replace(passage, edit.new_text, 1)
    )


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        raise RequestError(_INVALID, str(problem)) from problem
