"""A turn over OpenAI's Responses. The server is told to store nothing: the shell has the history."""

from typing import Any

import openai
from msgspec.structs import asdict
from openai.types.responses import Response

from yuu_shell.scene.records import ToolUse
from yuu_shell.sidecar.backends.backend import Request, data_url
from yuu_shell.sidecar.faults import Faults
from yuu_shell.sidecar.profiles import Message
from yuu_shell.sidecar.reply import Ending, Reply


async def converse(client: openai.AsyncOpenAI, model: str, request: Request, reply: Reply, faults: Faults) -> Ending:
    fields: dict[str, Any] = {"input": [item for message in request.whole for item in _items(message)]}
    if request.tools:
        fields["tools"] = [{"type": "function", "strict": False, **asdict(tool)} for tool in request.tools]
    if request.schema is not None:
        fields["text"] = {"format": {"type": "json_schema", "name": "reply", "strict": False, "schema": request.schema}}
    while True:
        reply.step()
        before = len(reply.text)
        response = await _step(client, model, fields, reply, faults)
        if not response:
            return "cut"
        if usage := response.usage:
            details = usage.input_tokens_details
            reply.count(usage.input_tokens, details.cached_tokens if details else 0, usage.output_tokens)
        if response.error:
            raise faults.answered(0, response.error.message, {})
        if response.incomplete_details:
            return "refused" if response.incomplete_details.reason == "content_filter" else "length"
        if not (calls := [item for item in response.output or () if item.type == "function_call"]):
            return "whole"
        uses = await reply.call([ToolUse(call.call_id, call.name, call.arguments or "{}") for call in calls])
        fields["input"] += _items(Message("assistant", reply.text[before:].strip(), uses=uses))


async def _step(
    client: openai.AsyncOpenAI, model: str, fields: dict[str, Any], reply: Reply, faults: Faults
) -> Response | None:
    response = None
    async with await client.responses.create(model=model, stream=True, store=False, extra_body=fields) as events:
        async for event in events:
            reply.pulse()
            match event.type:
                case "response.output_text.delta":
                    reply.write(event.delta)
                case "response.refusal.delta":
                    reply.refusal += event.delta
                case "response.completed" | "response.incomplete" | "response.failed":
                    response = event.response
                case "error":
                    raise faults.answered(0, event.message, {})
    return response


def _items(message: Message) -> list[dict[str, Any]]:
    pictures = [{"type": "input_image", "image_url": data_url(p), "detail": "auto"} for p in message.pictures]
    content = [*pictures, {"type": "input_text", "text": message.content}] if pictures else message.content
    return [
        *([{"role": message.role, "content": content}] if content or not message.uses else []),
        *({"type": "function_call", "call_id": u.id, "name": u.name, "arguments": u.arguments} for u in message.uses),
        *({"type": "function_call_output", "call_id": use.id, "output": use.result} for use in message.uses),
    ]
