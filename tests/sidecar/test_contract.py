"""What every backend does."""

import base64
import json
import re
from collections import Counter

from msgspec.structs import replace

from tests.rig.dialects import CACHED_TOKENS, PROMPT_TOKENS, REPLY_TOKENS, Call
from tests.rig.sidecar import picture
from yuu_shell.scene.records import ToolUse
from yuu_shell.sidecar.messages import Cancel, Done, Failed, Token, Tool
from yuu_shell.sidecar.profiles import Exchange, Section

CAPITAL = "What is the capital of France?"
CLOCK = Tool("clock", "The time in a city.", {"type": "object", "properties": {"city": {"type": "string"}}})
BELL = Tool("bell", "Rings.", {"type": "object", "properties": {}})


def offered(request):
    return [tool.get("function", tool)["name"] for tool in request.get("tools", [])]


async def test_a_reply_streams_and_its_tokens_are_counted(backend, model):
    model.scripts.append(["It is", " Paris."])
    first = await backend.ask(CAPITAL)
    second = (await backend.ask(Exchange(CAPITAL, reply=first.text), "And of Spain?")).outcome

    assert "Paris" in first.text
    # A real model may answer in one word, which is one token.
    assert len(first.tokens) > 1 or first.text == "Paris"
    if (await backend.abilities()).local:
        assert second.prompt_tokens > second.cached_tokens >= first.outcome.prompt_tokens > 0 < second.reply_tokens
    else:
        counts = second.prompt_tokens, second.cached_tokens, second.reply_tokens
        assert counts == (PROMPT_TOKENS, CACHED_TOKENS, REPLY_TOKENS)


async def test_a_schema_shapes_the_reply(backend, model):
    model.scripts.append(['{"capital_city":', ' "Paris"}'])
    city = {"capital_city": {"enum": ["Paris"]}}
    schema = {"type": "object", "properties": city, "required": ["capital_city"], "additionalProperties": False}

    assert json.loads((await backend.ask(CAPITAL, schema=schema)).text) == {"capital_city": "Paris"}
    assert (await backend.abilities()).local or "capital_city" in str(model.next_request())


async def test_each_turn_has_its_own_tools_and_a_model_without_any_still_answers(backend, model):
    model.scripts += [["Looking.", Call("clock", {"city": "Paris"})], ["Noon in Paris."]]
    first = await backend.ask(CAPITAL, tools=(CLOCK,))
    if not (await backend.abilities()).calls_tools:
        assert "Paris" in first.text
        return
    looked = replace(first.calls[0].use, result="result of clock", at=len("Looking."))
    log = [Exchange(CAPITAL, reply=first.text, uses=(looked,)), Exchange("Ring", reply="Rung.")]
    model.scripts += [[Call("clock", {}, "call_2")], [Call("bell", {}, "call_3")], ["Rung."]]
    second = await backend.ask(log[0], "Ring", tools=(BELL,))
    await backend.ask(*log, "Thanks")

    requests = [model.next_request() for _ in range(6)]
    assert [offered(request) for request in requests] == [["clock"]] * 2 + [["bell"]] * 3 + [[]]
    used = [(call.use.name, json.loads(call.use.arguments)) for call in first.calls + second.calls]
    assert used == [("clock", {"city": "Paris"}), ("bell", {})]
    assert all("result of clock" in str(request) for request in requests[1:])
    assert not any("Our conversation so far" in str(request) for request in requests)
    assert first.text == "Looking.\n\nNoon in Paris."
    assert first.outcome.reply_tokens == 2 * REPLY_TOKENS


async def test_tool_calls_from_another_backend_are_replayed_and_sections_are_system_words(hosted, model):
    uses = [ToolUse("same", "clock", '{"city": "Oslo"}', "one"), ToolUse("same", "bell", "{}", "rang", along=True)]
    log = Exchange("Time?", reply="Done.", uses=(*uses, ToolUse("odd:id", "bell", "{}", "rang again")))
    await hosted.ask(log, "Thanks", tools=(CLOCK, BELL), sections=(Section("Be brief."),))

    request = model.next_request()
    messages = request.get("messages") or request["input"]
    assert "Be brief." in str(request.get("system") or [m for m in messages if m.get("role") == "system"])
    assert re.search("Time.*Oslo.*one.*rang.*rang again.*Done.*Thanks", str(messages))
    if (await hosted.abilities()).steers:
        ids = re.findall(r"'(?:\w+_)?id': '([^']*)'", str(messages))
        assert Counter(ids) == {"same": 2, "used00001": 2, "used00002": 2}


async def test_a_picture_goes_as_a_picture_or_is_left_out(backend, model):
    model.scripts.append(["Paris"])

    assert "Paris" in (await backend.ask(Exchange(CAPITAL, pictures=(picture(),)))).text
    if (abilities := await backend.abilities()).sees:
        assert base64.b64encode(picture().data).decode() in str(model.next_request())
    assert abilities.sees != abilities.local


async def test_a_cancelled_turn_falls_silent_and_frees_its_session(backend, model):
    model.scripts += [["Once", model.gate(), " more"], ["Paris"]]
    request = backend.begin("Write a long story about a lighthouse.")
    await backend.hears(Token)
    backend.tell(Cancel(request))

    assert "Paris" in (await backend.ask(CAPITAL)).text
    assert not backend.heard(Done | Failed, request=request)
    if not (await backend.abilities()).local:
        assert ["lighthouse" in str(model.next_request()) for _ in range(2)] == [True, False]


async def test_a_conversation_carries_on_after_a_restart(backend, model):
    model.scripts.append(["Noted."])
    told = "My cat is called Biscuit. Say OK."
    first = await backend.ask(told)
    await backend.restart()
    second = await backend.ask(Exchange(told, reply=first.text), "What is my cat called? Only the name.")

    if (await backend.abilities()).local:
        assert "Biscuit" in second.text
    else:
        request = [model.next_request() for _ in range(2)][1]
        turns = [m for m in request.get("messages") or request["input"] if m["role"] != "system"]
        assert [turn["role"] for turn in turns] == ["user", "assistant", "user"]
        assert "Biscuit" in str(turns[0])
