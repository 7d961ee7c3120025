"""A call with a plan: its fixed prompt, what each turn adds, and the first token by where the plan is put."""

import asyncio
import json
import statistics
import tempfile
from contextlib import asynccontextmanager, closing
from pathlib import Path
from unittest.mock import patch

from msgspec.structs import replace

from tests.benchmarks.bare_server import MODEL, bare_server
from tests.benchmarks.conversation import PLACES, TOPICS, note
from tests.benchmarks.report import table
from tests.rig.calling import Phone
from tests.rig.dialects import Call
from tests.rig.fake_model import FakeModel
from yuu_shell.plans import reading
from yuu_shell.scene.changes import Edit
from yuu_shell.scene.entities import Entity, Turn
from yuu_shell.scene.plan_text import HEADINGS
from yuu_shell.scene.scene import Contents, Scene
from yuu_shell.sidecar.abilities import LOCAL_WINDOW
from yuu_shell.sidecar.backends.local import SAMPLING
from yuu_shell.sidecar.profiles import Message, Section

HISTORY, TURNS, MOST_FIXED, MOST_OVERHEAD = 50_000, 30, 3000, 100
KEYS = list(HEADINGS)
# The instructions, the plan and the turns that are timed.
_BESIDE_THE_HISTORY, _LONGEST_REPLY = 1400, 8


def add_arguments(parser):
    parser.add_argument("--only", choices=["tokens", "time"])
    parser.add_argument("--window", type=int, default=LOCAL_WINDOW, help="of the local model, for the time")
    parser.add_argument("--turns", type=int, default=2, help="timed turns for each place")


def run(options):
    with bare_server() as server:
        if options.only != "time":
            asyncio.run(_tokens(server))
        turns = _history(server, options.window * 3 // 4 - _BESIDE_THE_HISTORY)
    if options.only != "tokens":
        with patch.dict(SAMPLING, n_predict=_LONGEST_REPLY):
            asyncio.run(_time(turns, options))


def _history(server, tokens):
    turns = []
    while tokens > 0:
        thought, reply = f"What is the plan for day {len(turns)}?", note(len(turns))
        tokens -= server.count(thought + reply) + 10
        turns.append(Turn(str(len(turns)), "card", 0, thought, reply=reply, state="done"))
    return turns


@asynccontextmanager
async def _on_a_task(turns, **settings):
    card = Entity("card", "conversation", -560, -300, 480, 440, title="A trip", session="trip")
    with tempfile.TemporaryDirectory() as scratch:
        async with Phone(Path(scratch), Scene(Contents([card], turns)), **settings) as phone:
            phone.plan = phone.plans.create("card").id
            phone.scene.change("user", "durable", [Edit(phone.plan, folder=scratch)])
            phone.plans.replace(phone.plan, {key: _sentence(number) for number, key in enumerate(KEYS[:6])})
            yield phone


def _sentence(number):
    return f"Cover {TOPICS[number % 5]} in {PLACES[number % 10]}, in step {number}."


async def _tokens(server):
    """The user rewrites a section before each odd turn, and the agent adds to one in each even turn."""

    def size(messages):
        calls = "".join(json.dumps(call["function"]) for message in messages for call in message.get("tool_calls", ()))
        return server.count_prompt([Message(m["role"], m["content"]) for m in messages]) + server.count(calls)

    with closing(FakeModel()) as model:
        settings = {"backend": "openai", "model": "fake", "base_url": model.url, "window": 128_000}
        async with _on_a_task(_history(server, HISTORY), **settings) as phone:
            line, requests, overheads = phone.call("card"), [], []
            for number in range(TURNS):
                key, words, changed = KEYS[number % len(KEYS)], f"Let us settle {TOPICS[number % 5]} next.", ""
                if number % 2:
                    phone.plans.replace(phone.plan, {key: _sentence(number + 10)})
                    changed = reading.saved(phone.scene, phone.plan)[key]
                else:
                    edit = {"action": "add", "section": key, "text": _sentence(number + 10), "met": True}
                    model.scripts.append([Call("edit_plan", {"edits": [edit]}, f"call_{number}")])
                model.scripts.append(["Noted. What should happen when it fails?"])
                await phone.answer(line.ask(words))
                opening, *_ = (model.next_request() for _ in range(model.requests.qsize()))
                requests.append(opening)
                if number:
                    before, now = (request["messages"] for request in requests[-2:])
                    assert (now[: len(before)], requests[-1]["tools"]) == (before, requests[-2]["tools"])
                    head, reply = before[:1], now[len(before) : -1]
                    replied = size(head + reply) - size(head)
                    overheads.append(
                        size(head + now[len(before) :]) - size(head) - replied - server.count(words + changed)
                    )
            assert not phone.events("sidecar.compacted")
    system, tools = size(requests[0]["messages"][:1]), server.count(json.dumps(requests[0]["tools"]))
    rows = [
        ["Fixed prompt: instructions", system, ""],
        [f"Fixed prompt: {len(requests[0]['tools'])} tools, as JSON", tools, ""],
        ["Fixed prompt", system + tools, MOST_FIXED],
        ["The first request's messages", size(requests[0]["messages"]), ""],
        ["Added beyond the words, the reply and the changed sections: median", statistics.median(overheads), ""],
        ["The same: most", max(overheads), MOST_OVERHEAD],
    ]
    table([f"A call of {TURNS} turns", f"Tokens of {MODEL.name}", "Target"], rows)


async def _time(turns, options):
    """The user changes a section before each turn. Nothing is read ahead, and the first turn only fills the cache."""
    async with _on_a_task(turns, model=MODEL.name, window=options.window) as phone:
        phone.thoughts.agents.prefill = lambda *_: None
        line, running, rows = phone.call("card"), phone.thoughts.turns, []
        brief, offer, whole = running.brief, running.toolbox.offer, [""]

        def without_standing(request):
            turn, whole[0] = brief(request)
            return replace(turn, standing=""), ""

        async def ask(number):
            phone.plans.replace(phone.plan, {"testing": _sentence(number)})
            await phone.answer(line.ask(f"In three words, name {TOPICS[number % 5]} in {PLACES[number % 10]}."))
            assert not phone.events("sidecar.failed") + phone.events("sidecar.compacted"), "The history is too long"
            return phone.events("sidecar.done")[-1]

        await ask(0)
        for start, place in ((1, "At the end of the history"), (1 + options.turns, "In the system prompt")):
            timed = [await ask(number) for number in range(start, start + options.turns)]
            read = statistics.median(turn["prompt_tokens"] - turn["cached_tokens"] for turn in timed)
            first = statistics.median(turn["first_token_seconds"] for turn in timed)
            rows.append([place, len(timed), timed[-1]["prompt_tokens"], f"{read:.0f}", f"{first:.2f} s"])
            running.brief = without_standing
            running.toolbox.offer = lambda *which: (offer(*which).tools, (*offer(*which).sections, Section(whole[0])))
    table(["Standing context", "Turns", "Prompt tokens", "Uncached: median", "First token: median"], rows)
