"""Whatever a script or a page sends is obeyed or clearly refused. `Shell` checks that a refusal changes nothing."""

import asyncio
import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rig.files import node
from tests.rig.mangling import ODD, as_json, lines, mangled, odd
from tests.rig.shell import shell
from yuu_shell.scene import parts
from yuu_shell.sidecar import messages as sidecar
from yuu_shell.store import json_canvas
from yuu_shell.window.page import MOST_AT_ONCE

pytestmark = pytest.mark.usefixtures("shut_in")
fewer = settings(max_examples=settings().max_examples // 3)
HUGE = "x" * 1_000_001
USUAL = {
    **dict.fromkeys(("x", "y", "dx", "dy", "width", "height"), 100),
    **dict.fromkeys(("on", "ok", "met", "resolved", "pinned", "members", "again", "clear", "dark"), True),
    **dict.fromkeys(("zoom", "by", "weight", "revision", "count", "near"), 1),
    **dict.fromkeys(("section", "box"), "goal"),
    "ids": ["costs", "words"],
    "from": "costs",
    "to": "talk",
    "conversation": "talk",
    "turn": "t",
    "window": 0,
    "kind": "text",
    "color": "1",
    "edge": "left",
    "side": "top",
    "topic": "model",
    "shown": [0, 3],
    "data": "YQ==",
    "path": "a.canvas",
    "backend": "openai",
    "base_url": "http://127.0.0.1:9",
    "address": "http://127.0.0.1:9",
    "canvas": json.dumps({"nodes": [node("a", text="A")]}),
    "quote": "note",
}
CARET = {"id": "costs", "from_end": 1, "selected": 1, "comment": ""}
FROM_A_PAGE = [
    {"type": "run", "command": "entity.move", "arguments": {"dx": 1, "dy": 1}},
    {"type": "watch", "ids": ["talk", "costs"]},
    {"type": "earlier", "id": "talk", "turn": "t"},
    {"type": "scrolled", "id": "talk", "scroll": 10},
    {"type": "grown", "id": "costs", "height": 300},
    {"type": "typed", "id": "scratchpad", "before": "", "after": "Hello"},
    {"type": "looked", "camera": {"x": 1, "y": 1, "zoom": 1, "width": 900, "height": 700}},
    {"type": "pointed", "selection": ["costs"], "link": "a", "caret": CARET},
    {"type": "picked", "id": "talk", "command": "none"},
    {"type": "decided", "permission": "none", "allow": True},
    {"type": "relayed", "heard": {"type": "final", "text": "Hello"}},
    *({"type": name} for name in ("drawn", "used", "unreachable")),
]


def usual_arguments(one, command):
    ids = {"plan": one.plan, "comment": one.plan, "link": "a", "web": "web", "entity": "costs"}
    known = USUAL | {"id": ids.get(command.name.partition(".")[0], "talk"), "thread": one.thread}
    return {(name := parameter.name.rstrip("_")): known.get(name, "Words") for parameter in command.parameters}


async def test_every_command_takes_or_refuses_every_odd_value_in_each_argument():
    async with shell() as one:
        names = list(one.app.commands.table)
    for name in names:
        async with shell() as one:
            usual = usual_arguments(one, one.app.commands.find(name))
            assert "unknown field" in await one.do(name, stray=1, **usual)
            for key in usual:
                for value in [*ODD, HUGE]:
                    await one.do(name, **usual | {key: value})
                await one.do(name, **{other: usual[other] for other in usual if other != key})
            await one.do(name, **usual)
            await one.is_sound()


@fewer
@given(st.data())
def test_no_run_of_commands_leaves_the_scene_unsound(data):
    async def run():
        async with shell() as one:
            table = one.app.commands.table
            for name in data.draw(st.lists(st.sampled_from(sorted(table)), min_size=4, max_size=16)):
                # An id is drawn by its place, since a new one differs from run to run.
                ids = st.integers(0, 20).map(lambda n: list(one.scene.entities)[n % len(one.scene.entities)])
                await one.do(name, **data.draw(mangled(usual_arguments(one, table[name]), odd | ids)))
            await one.is_sound()

    asyncio.run(run())


@fewer
@given(st.lists(lines(*FROM_A_PAGE), min_size=4))
def test_a_page_is_still_heard_after_any_message(messages):
    async def run():
        async with shell() as one:
            for message in messages:
                await one.hear(message)
                assert await one.request(message)
            assert not await one.hear(as_json({"type": "typed", "id": "words", "before": "", "after": "Still here"}))
            assert "Still here" in one.scene.entities["words"].text
            await one.is_sound()

    asyncio.run(run())


@fewer
@given(st.data())
def test_a_spoilt_canvas_is_refused_or_can_be_used(data):
    async def run():
        async with shell() as one:
            await one.do("entity.pin", ids=["words"])
            await one.do("conversation.park", id="talk")
            canvas = json.loads(json_canvas.encode(parts.whole(one.scene)))
            if not await one.do("entity.paste", canvas=json.dumps(data.draw(mangled(canvas)))):
                for plan in list(one.scene.plans):
                    for command in ("plan.difference", "plan.revert"):
                        await one.do(command, id=plan, revision=1)
                for command in ("entity.pin", "entity.duplicate", "entity.tidy", "camera.fit", "undo"):
                    await one.do(command)
            await one.is_sound()

    asyncio.run(run())


DECISION = {
    "presentation": "action",
    "conversation": "talk",
    "title": "Camping",
    "entities": [
        {"kind": "chart", "form": "pie", "rows": [["Item", "Euros"], ["Tent", 90]]},
        {"kind": "diagram", "title": "Steps", "links": [["Pack", "Go", "then"]]},
        {"id": "costs", "rows": [{"Item": "Stove", "Euros": 30}]},
    ],
}
ANSWERS = [
    msgspec.to_builtins(answer)
    for answer in (
        sidecar.Started("ASKED", "none"),
        sidecar.Token("ASKED", "Words"),
        sidecar.Failed("ASKED", "Oops"),
        sidecar.Running(["ASKED"], []),
        sidecar.Unready("Oops"),
    )
]


@fewer
@given(lines(DECISION), st.integers(1, 200), st.lists(lines(*ANSWERS), max_size=3))
def test_a_thought_outlives_any_decision_and_any_line_from_the_sidecar(decision, size, strays):
    async def run():
        async with shell() as one:
            thoughts, reply = one.app.api.thoughts, decision.decode(errors="replace")
            request = thoughts.send("Please make a chart of the costs", thoughts.route("", "new"))
            asked, decoder = request.asked, msgspec.json.Decoder(sidecar.Said)
            for start in range(0, len(reply), step := max(size, len(reply) // 100)):
                thoughts.agents.child.hear(sidecar.Token(asked, reply[start : start + step]))
            for line in strays:
                try:
                    said = decoder.decode(line.replace(b"ASKED", asked.encode()))
                except ValueError, RecursionError:
                    continue
                thoughts.agents.child.hear(said)
            thoughts.agents.child.hear(sidecar.Done(asked))
            assert request.ended
            assert request.turn.state == "done" or one.scene.turns_of(request.card)
            await one.is_sound()

    asyncio.run(run())


async def test_past_the_limits_of_rate_a_thought_stays_in_the_scratchpad():
    async with shell() as one:
        errors = []
        while not any(errors):
            await one.do("entity.write", id="scratchpad", text=f"Thought {len(errors)}")
            errors.append(await one.do("scratchpad.send"))
        assert "100 thoughts are waiting" in errors[-1]
        assert one.scene.entities["scratchpad"].text == "Thought 100"

        for _ in range(MOST_AT_ONCE + 1):
            one.page.obey(json.dumps({"type": "run", "command": "entity.paste", "arguments": {"text": "Pasted"}}))
        await asyncio.gather(*one.page._slow)
        assert ["under way" in result.error for result in one.page.update().results] == [True] + [False] * MOST_AT_ONCE
