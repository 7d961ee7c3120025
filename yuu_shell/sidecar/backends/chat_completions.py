"""A turn over OpenAI's Chat Completions."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Any

import openai
from msgspec.structs import asdict

from yuu_shell.scene.records import ToolUse
from yuu_shell.sidecar.backends.backend import Request, data_url
from yuu_shell.sidecar.profiles import Message
from yuu_shell.sidecar.reply import ENDINGS, Ending, Reply


def body(request: Request) -> dict[str, Any]:
    fields: dict[str, Any] = {"messages": [part for message in request.whole for part in _messages(message)]}
    if request.tools:
        fields["tools"] = [{"type": "function", "function": asdict(tool)} for tool in request.tools]
    if request.schema is not None:
        fields["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": request.schema}}
    return fields


async def converse(
    client: openai.AsyncOpenAI,
    model: str,
    request: Request,
    reply: Reply,
    seat: Callable[[], AbstractAsyncContextManager[dict[str, Any]]] = lambda: nullcontext({}),
    **options: Any,
) -> Ending:
    """`seat` is held for each step, and not while a tool runs. It gives more options."""
    fields = body(request) | options
    while True:
        reply.step()
        before = len(reply.text)
        async with seat() as more:
            ending, calls = await _step(client, model, fields | more, reply)
        if ending != "whole" or not calls:
            return ending
        fields["messages"] += _messages(Message("assistant", reply.text[before:].strip(), uses=await reply.call(calls)))


async def _step(
    client: openai.AsyncOpenAI, model: str, fields: dict[str, Any], reply: Reply
) -> tuple[Ending, list[ToolUse]]:
    reason = usage = None
    calls: dict[int, dict[str, str]] = defaultdict(lambda: {"id": f"call_{len(calls)}", "name": "", "arguments": ""})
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
                        call["name"] = part.function.name or call["name"]
                        call["arguments"] += part.function.arguments or ""
    if usage:
        details = usage.prompt_tokens_details
        reply.count(usage.prompt_tokens, details.cached_tokens if details else 0, usage.completion_tokens)
    return ENDINGS.get(reason, "whole"), [
        ToolUse(call["id"], call["name"], call["arguments"] or "{}") for call in calls.values()
    ]


def _messages(message: Message) -> list[dict[str, Any]]:
    pictures = [{"type": "image_url", "image_url": {"url": data_url(picture)}} for picture in message.pictures]
    content = [*pictures, {"type": "text", "text": message.content}] if pictures else message.content
    calls = [
        {"id": use.id, "type": "function", "function": {"name": use.name, "arguments": use.arguments}}
        for use in message.uses
    ]
    results = [{"role": "tool", "tool_call_id": use.id, "content": use.result} for use in message.uses]
    return [{"role": message.role, "content": content, **({"tool_calls": calls} if calls else {})}, *results]
