"""How a scripted reply looks on the wire, in each of the three APIs."""

import json
from typing import NamedTuple

PROMPT_TOKENS, CACHED_TOKENS, REPLY_TOKENS = 100, 60, 7


class Call(NamedTuple):
    """In a script: the model calls a tool."""

    name: str
    arguments: dict
    id: str = "call_1"


class ChatCompletions:
    def __init__(self, send):
        self.send, self.calls = send, []

    def text(self, text):
        self._chunk({"content": text})

    def call(self, call):
        index, arguments = len(self.calls), json.dumps(call.arguments)
        self.calls.append(call)
        named = {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments[:1]}}
        for part in (named, {"function": {"arguments": arguments[1:]}}):
            self._chunk({"tool_calls": [{"index": index, **part}]})

    def end(self, ending):
        whole = "tool_calls" if self.calls else "stop"
        self._chunk({}, {"whole": whole, "refused": "content_filter", "length": "length"}[ending])
        details = {"cached_tokens": CACHED_TOKENS}
        usage = {"prompt_tokens": PROMPT_TOKENS, "completion_tokens": REPLY_TOKENS, "prompt_tokens_details": details}
        self.send({"choices": [], "usage": {**usage, "total_tokens": PROMPT_TOKENS + REPLY_TOKENS}})
        self.send("[DONE]")

    def _chunk(self, delta, ending=None):
        self.send({"choices": [{"index": 0, "delta": delta, "finish_reason": ending}]})


class Responses:
    def __init__(self, send):
        self.send, self.output = send, []

    def text(self, text):
        self.send({"type": "response.output_text.delta", "delta": text})

    def call(self, call):
        arguments = json.dumps(call.arguments)
        self.output.append({"type": "function_call", "call_id": call.id, "name": call.name, "arguments": arguments})

    def end(self, ending):
        details = {"cached_tokens": CACHED_TOKENS}
        usage = {"input_tokens": PROMPT_TOKENS, "output_tokens": REPLY_TOKENS, "input_tokens_details": details}
        response = {"output": self.output, "usage": usage}
        if ending == "refused":
            self.send({"type": "response.refusal.delta", "delta": "I will not."})
        if ending == "length":
            response["incomplete_details"] = {"reason": "max_output_tokens"}
        self.send({"type": "response.incomplete" if ending == "length" else "response.completed", "response": response})


class Messages:
    def __init__(self, send):
        self.send, self.blocks = send, []
        usage = {"input_tokens": PROMPT_TOKENS - CACHED_TOKENS, "cache_read_input_tokens": CACHED_TOKENS}
        message = {"id": "m", "type": "message", "role": "assistant", "content": [], "usage": usage}
        send({"type": "message_start", "message": message})

    def text(self, text):
        self._block({"type": "text", "text": ""}, {"type": "text_delta", "text": text})

    def call(self, call):
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
        self._block({"type": "tool_use", "id": call.id, "name": call.name, "input": {}}, delta)

    def end(self, ending):
        whole = "tool_use" if "tool_use" in self.blocks else "end_turn"
        reason = {"whole": whole, "refused": "refusal", "length": "max_tokens"}[ending]
        self.send({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": REPLY_TOKENS}})
        self.send({"type": "message_stop"})

    def _block(self, block, delta):
        index = len(self.blocks)
        self.blocks.append(block["type"])
        self.send({"type": "content_block_start", "index": index, "content_block": block})
        self.send({"type": "content_block_delta", "index": index, "delta": delta})
        self.send({"type": "content_block_stop", "index": index})


DIALECTS = {"completions": ChatCompletions, "responses": Responses, "messages": Messages}
