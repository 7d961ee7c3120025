"""The `anthropic` backend: the Messages API."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import anthropic
import httpx2

from yuu_shell.scene.records import ToolUse
from yuu_shell.sidecar.backends import transport
from yuu_shell.sidecar.backends.backend import Backend, Request, encoded
from yuu_shell.sidecar.faults import Fault
from yuu_shell.sidecar.messages import Listed, Schema
from yuu_shell.sidecar.profiles import Message
from yuu_shell.sidecar.reply import ENDINGS, Ending, Reply

_CACHE_UP_TO_HERE = {"cache_control": {"type": "ephemeral"}}


class ClaudeBackend(Backend):
    _client: anthropic.AsyncAnthropic | None = None

    async def models(self) -> list[Listed]:
        assert self._client
        with self._explained():
            page = await self._client.models.list(limit=100, timeout=10)
            return [Listed(model.id, model.max_input_tokens or 0) for model in page.data or ()]

    async def _start(self) -> None:
        address = self.settings.endpoint
        os.environ.pop("ANTHROPIC_CUSTOM_HEADERS", None)  # They would go to whatever server this is.
        self._client = anthropic.AsyncAnthropic(
            base_url=address,
            api_key=await self._key() or "none",
            max_retries=0,
            timeout=transport.TIMEOUT,
            # A redirect drops `Authorization`, but would carry this API's header for the key to any server.
            http_client=anthropic.DefaultAsyncHttpxClient(**transport.options(address), follow_redirects=False),
        )
        _ = self._client.messages  # Imported on first use, which would otherwise be the first turn.

    async def _stop(self) -> None:
        if self._client:
            await self._client.close()

    async def _reply(self, request: Request, reply: Reply) -> Ending:
        # Some servers of this API refuse tool calls in the history of a request that has no tools.
        request = request if request.tools else request.without("tools")
        messages = [part for message in request.turns for part in _messages(message)]
        messages[-1]["content"][-1] |= _CACHE_UP_TO_HERE
        system = [{"type": "text", "text": request.instructions, **_CACHE_UP_TO_HERE}]
        fields: dict[str, Any] = {"system": system, "messages": messages}
        if request.tools:
            fields["tools"] = [
                {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
                for tool in request.tools
            ]
        if request.schema is not None:
            fields["output_config"] = {"format": {"type": "json_schema", "schema": _narrowed(request.schema)}}
        while True:
            reply.step()
            with self._explained(reply):
                ending, blocks = await self._step(fields, reply)
            if ending != "whole" or not (calls := [block for block in blocks if block["type"] == "tool_use"]):
                return ending
            uses = await reply.call([ToolUse(call["id"], call["name"], json.dumps(call["input"])) for call in calls])
            messages += [{"role": "assistant", "content": blocks}, _results(uses)]

    async def _step(self, fields: dict[str, Any], reply: Reply) -> tuple[Ending, list[dict[str, Any]]]:
        assert self._client
        message = None
        async with self._client.messages.stream(
            model=self.name, messages=[], max_tokens=self.abilities.longest_reply, extra_body=fields
        ) as events:
            async for event in events:
                reply.pulse()
                message = events.current_message_snapshot
                if event.type == "text":
                    reply.write(event.text)
        if not message:
            return "cut", []
        usage = message.usage
        cached = usage.cache_read_input_tokens or 0
        reply.count(usage.input_tokens + cached + (usage.cache_creation_input_tokens or 0), cached, usage.output_tokens)
        # Thinking has to go back as it came, and an empty text may not.
        blocks = [
            {"type": "text", "text": block.text} if block.type == "text" else block.to_dict(exclude_none=True)
            for block in message.content
            if block.type != "text" or block.text.strip()
        ]
        return ENDINGS.get(message.stop_reason, "whole"), blocks

    @contextmanager
    def _explained(self, reply: Reply | None = None) -> Iterator[None]:
        try:
            yield
        except anthropic.APIStatusError as error:
            status = error.status_code if error.response.is_error else 0
            raise self.faults.answered(status, error.body, error.response.headers) from None
        except anthropic.APIConnectionError, httpx2.HTTPError:
            raise self.faults.lost(reply is not None and reply.begun) from None


def _narrowed(schema: Schema) -> Schema:
    """The API takes only a part of JSON Schema."""
    try:
        return anthropic.transform_schema(schema)
    except ValueError as error:
        raise Fault(f"The schema cannot be sent: {error}", 400, str(error)) from error


def _messages(message: Message) -> list[dict[str, Any]]:
    sources = [{"type": "base64", "media_type": p.media_type, "data": encoded(p)} for p in message.pictures]
    pictures = [{"type": "image", "source": source} for source in sources]
    text = [{"type": "text", "text": message.content}] if message.content or not message.uses else []
    calls = [{"type": "tool_use", "id": u.id, "name": u.name, "input": json.loads(u.arguments)} for u in message.uses]
    return [{"role": message.role, "content": [*pictures, *text, *calls]}, *([_results(message.uses)] if calls else [])]


def _results(uses: Sequence[ToolUse]) -> dict[str, Any]:
    blocks = [{"type": "tool_result", "tool_use_id": use.id, "content": use.result} for use in uses]
    return {"role": "user", "content": blocks}
