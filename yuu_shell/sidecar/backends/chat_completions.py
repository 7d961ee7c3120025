"""A turn over OpenAI's Chat Completions."""

from collections import defaultdict
from typing import Any

import openai
from msgspec.structs import asdict

from yuu_shell.sidecar.backends.backend import Request, data_url
from yuu_shell.sidecar.profiles import Message
from yuu_shell.sidecar.reply import ENDINGS, Ending, Reply


def body(request: Request) -> dict[str, Any]:
    fields: dict[str, Any] = {"messages": [_message(message) for message in request.messages]}
    if request.tools:
        fields["tools"] = [{"type": "function", "function": asdict(tool)} for tool in request.tools]
    if request.schema is not None:
        fields["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": request.schema}}
    return fields


async def converse(client: openai.AsyncOpenAI, model: str, request: Request, reply: Reply, **options: Any) -> Ending:
    fields = body(request) | options
    while True:
        reply.step()
        before = len(reply.text)
        ending, calls = await _step(client, model, fields, reply)
        if ending != "whole" or not calls:
            return ending
        fields["messages"].append({"role": "assistant", "content": reply.text[before:], "tool_calls": calls})
        for call in calls:
            result = await reply.call(**call["function"])
            fields["messages"].append({"role": "tool", "tool_call_id": call["id"], "content": result})


async def _step(
    client: openai.AsyncOpenAI, model: str, fields: dict[str, Any], reply: Reply
) -> tuple[Ending, list[dict[str, Any]]]:
    reason = usage = None
    calls: dict[int, dict[str, Any]] = defaultdict(
        lambda: {"id": f"call_{len(calls)}", "type": "function", "function": {"name": "", "arguments": ""}}
    )
    # As `messages`, the client would walk the whole history against its types, which takes longer with each turn.
    async with await client.chat.completions.create(
        model=model, messages=[], stream=True, stream_options={"include_usage": True}, extra_body=fields
    ) as chunks:
        async for chunk in chunks:
            reply.pulse()
            usage = chunk.usage or usage
            for choice in chunk.choices or ():
                reason = choice.finish_reason or reason
                if not choice.delta:
                    continue
                reply.write(choice.delta.content or "")
                reply.refusal += choice.delta.refusal or ""
                for part in choice.delta.tool_calls or ():
                    call = calls[part.index]
                    call["id"] = part.id or call["id"]
                    if part.function:
                        call["function"]["name"] = part.function.name or call["function"]["name"]
                        call["function"]["arguments"] += part.function.arguments or ""
    if usage:
        details = usage.prompt_tokens_details
        reply.count(usage.prompt_tokens, details.cached_tokens if details else 0, usage.completion_tokens)
    return ENDINGS.get(reason, "whole"), list(calls.values())


def _message(message: Message) -> dict[str, Any]:
    pictures = [{"type": "image_url", "image_url": {"url": data_url(picture)}} for picture in message.pictures]
    content = [*pictures, {"type": "text", "text": message.content}] if pictures else message.content
    return {"role": message.role, "content": content}
