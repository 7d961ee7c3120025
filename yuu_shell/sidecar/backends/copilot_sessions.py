"""The `copilot` backend. Its runtime keeps each session's history, which is used only while it matches the log."""

import asyncio
import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import copilot
from copilot._jsonrpc import JsonRpcError, ProcessExitedError
from copilot.session import Attachment
from msgspec.structs import replace

from yuu_shell.problem import Problem
from yuu_shell.runtimes.downloads import Progress
from yuu_shell.scene.records import ToolUse
from yuu_shell.sidecar.backends.backend import Backend, Request, encoded
from yuu_shell.sidecar.backends.copilot_runtime import bare_session, start_runtime
from yuu_shell.sidecar.backends.copilot_turn import Gate, Turn
from yuu_shell.sidecar.compaction import digest
from yuu_shell.sidecar.faults import Fault
from yuu_shell.sidecar.markers import safe_id
from yuu_shell.sidecar.messages import Listed, Tool
from yuu_shell.sidecar.profiles import Message, without_tools
from yuu_shell.sidecar.reply import Ending, Reply

_RETOLD = "Our conversation so far, one JSON message a line:\n{}\n\nIt goes on with my next message:\n\n"
_CHECK_EVERY = 1.0
_CLEAN_UP = 5.0


@dataclass
class _Open:
    session: copilot.CopilotSession
    instructions: str
    tools: Sequence[Tool]
    used: bool


class CopilotBackend(Backend):
    _client: copilot.CopilotClient | None = None
    _gate: Gate
    _open: dict[str, _Open]
    _opening: asyncio.Lock
    _died = False

    async def models(self) -> list[Listed]:
        if self.settings.base_url:
            return []
        return [Listed(model.id, model.capabilities.limits.max_prompt_tokens or 0) for model in await self._offered()]

    async def warm(self, opening: Request) -> None:
        async with self._opening:
            if not self._open:
                self._sweep()
            if opening.session not in self._open:
                await self._create(opening)

    async def retire(self, session: str) -> None:
        async with self._opening:
            await self._delete(session)

    async def _start(self) -> None:
        self._provider_key = key = await self._key()
        self._say(Progress("Starting Copilot, whose runtime is downloaded the first time"))
        self._gate, self._open, self._opening = Gate(self.settings.endpoint), {}, asyncio.Lock()
        self._client, self._died = await start_runtime(self._folder, self.settings, key, self._gate), False
        if self.settings.base_url:
            return
        offered = {model.id: model.capabilities for model in await self._offered()}
        self.name = self.settings.model or next(iter(offered), "")
        if not (model := offered.get(self.name)):
            raise Problem(f'Your Copilot plan has no model "{self.name}". Choose another in Settings.')
        window = self.settings.window or model.limits.max_prompt_tokens or self.abilities.window
        self.abilities = replace(self.abilities, window=window, sees=model.supports.vision)

    async def _offered(self) -> list[copilot.ModelInfo]:
        assert self._client
        try:
            return [m for m in await self._client.list_models() if not m.policy or m.policy.state != "disabled"]
        except JsonRpcError as error:
            cause = self.faults.redact(error.message.rpartition("with message: ")[2]).rstrip(".")
            raise Problem(
                f"GitHub Copilot did not let you in ({cause}). Check the connection, or sign in again from Settings."
            ) from None

    @property
    def _folder(self) -> Path:
        return self._markers.folder / "copilot"

    def _sweep(self) -> None:
        """Those with no marker were never used, or were retired while another backend ran."""
        for kept in self._folder.glob("session-state/yuu-*"):
            if not self._markers.has(kept.name):
                shutil.rmtree(kept, ignore_errors=True)

    def _alive(self) -> bool:
        return not self._died

    async def _stop(self) -> None:
        client, self._client = self._client, None
        if client:
            with suppress(Exception):
                await asyncio.wait_for(client.stop(), _CLEAN_UP)
            await client.force_stop()
            await self._gate.http.aclose()

    async def _reply(self, request: Request, reply: Reply) -> Ending:
        turn, client, turns = Turn(reply, self.faults), self._client, self._gate.turns
        turns[safe_id(request.session)] = turn
        whole = False
        try:
            await self._run(request, turn)
            whole = not turn.problem and turn.ending == "whole"
        except JsonRpcError as error:
            raise Fault(f"Copilot's runtime failed: {self.faults.redact(error.message)}. Retry.", wait=0) from None
        except ProcessExitedError, OSError:
            self._died = self._died or client is self._client
            raise Fault("Copilot's runtime stopped. Retry, which starts it again.", wait=0) from None
        finally:
            del turns[safe_id(request.session)]
            if not whole:
                await self._delete(request.session)
        if turn.problem:
            raise turn.problem
        if whole:
            self._markers.write(request.session, held=_digest([*request.turns, Message("assistant", reply.text)]))
        return turn.ending

    async def _run(self, request: Request, turn: Turn) -> None:
        assert self._client
        client, earlier = self._client, request.turns[:-1]
        async with self._opening:
            held = bool(earlier) and self._markers.read(request.session).held == _digest(earlier)
            resumed = await self._resume(request) if held else None
            opened = resumed or await self._create(request)
            opened.used = True
            self._markers.write(request.session, held="")
        if opened.tools != request.tools:
            await opened.session.set_tools(self._tools(request))
            opened.tools = request.tools
        unheard = without_tools(request.turns[-1:] if resumed else request.turns)
        stop_listening = opened.session.on(turn.hear)
        try:
            text = _text(unheard, request.standing if earlier and not resumed else "")
            await opened.session.send(text, attachments=_pictures(unheard), response_schema=request.schema)
            while not turn.over.is_set():
                try:
                    await asyncio.wait_for(turn.over.wait(), _CHECK_EVERY)
                except TimeoutError:
                    await client.ping()  # The SDK does not say when its runtime has died.
        finally:
            stop_listening()

    async def _resume(self, request: Request) -> _Open | None:
        """None if the runtime has lost it. Only resuming can change a session's instructions."""
        assert self._client
        if opened := self._open.get(request.session):
            if opened.used and opened.instructions == request.instructions:
                return opened
            await self._open.pop(request.session).session.disconnect()
        id = safe_id(request.session)
        if not await self._client.get_session_metadata(id):
            return None
        return self._keep(request, await self._client.resume_session(id, **self._options(request)))

    async def _create(self, request: Request) -> _Open:
        assert self._client
        opened = self._open.get(request.session)
        if opened and not opened.used and opened.instructions == request.instructions:
            return opened
        await self._delete(request.session)
        session = await self._client.create_session(session_id=safe_id(request.session), **self._options(request))
        return self._keep(request, session)

    def _keep(self, request: Request, session: copilot.CopilotSession) -> _Open:
        opened = self._open[request.session] = _Open(session, request.instructions, request.tools, used=False)
        return opened

    async def _delete(self, session: str) -> None:
        """Whatever stands in the way, the marker no longer vouches for it."""
        with suppress(Exception):
            async with asyncio.timeout(_CLEAN_UP):
                if opened := self._open.pop(session, None):
                    await opened.session.abort()
                    await opened.session.disconnect()
                if self._client and await self._client.get_session_metadata(safe_id(session)):
                    await self._client.delete_session(safe_id(session))

    def _options(self, request: Request) -> dict[str, Any]:
        options = bare_session() | {
            "model": self.name,
            "streaming": True,
            "system_message": {"mode": "replace", "content": request.instructions},
            "tools": self._tools(request),
            "hooks": {"on_user_prompt_transformed": _without_time_stamp},
            "capi": {"enable_web_socket_responses": False},  # Those would go round the gate.
        }
        if self.settings.base_url:
            key = {"api_key": self._provider_key} if self._provider_key else {}
            window = {"max_prompt_tokens": self.abilities.window}
            options["provider"] = {"type": "openai", "base_url": self.settings.base_url, **key, **window}
        return options

    def _tools(self, request: Request) -> list[copilot.Tool]:
        async def run(call: copilot.ToolInvocation) -> copilot.ToolResult:
            reply = self._gate.turns[call.session_id].reply
            [use] = await reply.call([ToolUse(call.tool_call_id, call.tool_name, json.dumps(call.arguments or {}))])
            return copilot.ToolResult(use.result)

        return [
            copilot.Tool(tool.name, tool.description, run, tool.parameters, overrides_built_in_tool=True)
            for tool in request.tools
        ]


def _without_time_stamp(message: dict[str, Any], _: object) -> dict[str, str]:
    return {"modifiedTransformedPrompt": message["prompt"]}


def _digest(messages: Sequence[Message]) -> str:
    """The same however tool calls part a reply."""
    turns = [(role, list(parts)) for role, parts in groupby(messages, lambda message: message.role)]
    return digest(
        [(role, [word for m in parts for word in m.content.split()], parts[0].pictures) for role, parts in turns]
    )


def _text(messages: Sequence[Message], standing: str) -> str:
    """The SDK cannot be given a history, so a session that is made again is told it with the next message."""
    lines = [json.dumps({message.role: message.content}, ensure_ascii=False) for message in messages[:-1]]
    retold = _RETOLD.format("\n".join(lines)) if lines else ""
    return retold + (f"{standing}\n\n" if standing not in messages[-1].content else "") + messages[-1].content


def _pictures(messages: Sequence[Message]) -> list[Attachment]:
    pictures = (picture for message in messages for picture in message.pictures)
    return [{"type": "blob", "data": encoded(picture), "mimeType": picture.media_type} for picture in pictures]
