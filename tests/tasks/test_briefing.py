"""What real requests tell an agent of its task."""

import json

import pytest

from tests.rig.calling import Phone
from tests.rig.dialects import Call
from tests.rig.fake_model import last_words
from tests.rig.sidecar import settings_for
from yuu_shell.plans import reading, threads
from yuu_shell.plans.prompt import CANNOT_EDIT, PLANNING_BY_VOICE
from yuu_shell.scene.changes import DropTurn, Edit, Put
from yuu_shell.scene.entities import Entity
from yuu_shell.scene.plan_records import Thread
from yuu_shell.scene.scene import Scene

ON_A_TASK = {"edit_plan", "read_plan", "comment", "answer_comment", "draw_board", "delegate", "task_cancel"}


def edit(section, text, action="replace", **more):
    return Call("edit_plan", {"edits": [{"action": action, "section": section, "text": text, **more}]})


def tools(request):
    return {tool["function"]["name"] for tool in request.get("tools", ())}


def times(text, request):
    return json.dumps(request["messages"]).count(text)


def writes(phone, **texts):
    phone.plans.replace(phone.plan, texts)


async def says(phone, words):
    await phone.answer(phone.line.ask(words))


async def test_tools_follow_the_plan_the_folder_and_the_kind_of_turn(phone, model, tmp_path):
    await phone.typed("Hello", None)
    assert not tools(model.latest())
    await phone.typed("Hello")
    typed = model.latest()
    assert tools(typed) == ON_A_TASK | {"sleep", "task_wait"}
    assert PLANNING_BY_VOICE not in typed["messages"][0]["content"]

    (folder := tmp_path / "repository").mkdir()
    (folder / "a.py").write_text("LIMIT = 50\n")
    phone.scene.change("user", "durable", [Edit(phone.plan, folder=str(folder))])
    calls = [("sleep", {"seconds": 500}), ("search_folder", {"text": "limit"}), ("read_file", {"path": "../x"})]
    model.scripts += [[Call(*call, f"c{n}") for n, call in enumerate(calls)], ["It is fifty."]]
    phone.call("talk")
    await says(phone, "What is the limit?")

    spoken = model.latest()
    assert tools(spoken) > ON_A_TASK | {"list_folder", "read_file", "search_folder", "end_call"}
    assert not tools(spoken) & {"sleep", "task_wait"}
    assert spoken["messages"][0]["content"].endswith(PLANNING_BY_VOICE)
    slept, found, outside = (message["content"] for message in spoken["messages"][-3:])
    assert (slept, found) == ("There is no tool named sleep.", "a.py:1: LIMIT = 50")
    assert "outside the attached folder" in outside


async def test_a_call_is_told_each_thing_once_at_the_end_and_ahead_of_what_is_in_view(phone, model):
    writes(phone, goal="Under fifty milliseconds.")
    thread = threads.comment(phone.plans, phone.plan, "user", "goal", "fifty", "Too strict?")
    phone.scene.edit([Put(Entity("note", "text", -560, 160, 200, 80, text="A stray note"))])
    drawing = Call("draw_board", {"boxes": ["Indexer"], "links": []}, "c2")
    answer = Call("answer_comment", {"thread": thread, "text": "It holds.", "resolve": True}, "c3")
    model.scripts += [[edit("Approach", "Trigrams."), drawing, answer], ["Noted."], ["Yes."], ["Yes."]]
    phone.call("talk")
    await says(phone, "Use trigrams")
    first = last_words(model.next_request())
    assert first.index("Standing context") < first.index("Too strict?") < first.index("A stray note")
    assert phone.scene.records(phone.plan, Thread)[thread].resolved

    await says(phone, "Fine?")
    before = model.latest()
    assert len(last_words(before).partition("\n\n")[0].splitlines()) == 1
    writes(phone, testing="A benchmark.")
    await says(phone, "And now?")

    after = model.latest()
    assert after["messages"][: len(before["messages"])] == before["messages"]
    assert (after["messages"][-1]["role"], times("Standing context", after)) == ("user", 3)
    assert "A benchmark." in last_words(after)
    assert [times(text, after) for text in ("Under fifty", "Trigrams.", "Indexer", "A benchmark.")] == [1] * 4
    assert "Standing" not in after["messages"][0]["content"]


async def test_a_typed_turn_gets_it_only_after_a_revision_that_is_not_its_own(phone, model):
    writes(phone, goal="Fast.")
    model.scripts += [[edit("Goal", "Very fast.")], ["Done."], ["Yes."], ["Yes."], ["Yes."]]
    await phone.typed("Sharpen the goal")
    assert "Fast." in last_words(model.next_request())
    await phone.typed("Sure?")
    assert (times("Standing context", request := model.latest()), times("Very fast.", request)) == (0, 1)
    assert not times("No longer in view", request)

    writes(phone, testing="A benchmark.")
    await phone.typed("Now?")
    assert 'Testing: "A benchmark."' in last_words(model.latest())
    await phone.typed("Still?")
    assert times("Standing context", model.latest()) == 1


@pytest.mark.parametrize("overwrites", [False, True])
async def test_a_save_during_its_turn_counts_even_if_the_agent_then_overwrites_it(phone, model, overwrites):
    writes(phone, goal="Fast.")
    gate, theirs = model.gate(), edit("Goal", "Quick.", old="Fast and small.")
    model.scripts += [[gate, theirs], ["Done."]] if overwrites else [[gate, "Done."]]
    phone.type("Think", "talk")
    await phone.until(lambda: phone.events("sidecar.started"))
    writes(phone, goal="Fast and small.")
    gate.set()
    await phone.idle()

    await phone.typed("Anything new?")

    assert reading.saved(phone.scene, phone.plan)["goal"] == ("Quick." if overwrites else "Fast and small.")
    assert "Standing context" in (told := last_words(model.latest()))
    assert "Fast and small." in told


async def test_what_it_knows_outlives_a_restart_and_goes_with_a_turn_that_is_taken_out(phone, model, tmp_path):
    writes(phone, goal="Fast.")
    phone.call("talk")
    await says(phone, "One")
    await says(phone, "Two")
    async with Phone(tmp_path, Scene(phone.scene.contents()), **settings_for("openai", model)) as again:
        again.call("talk")
        await says(again, "Three")
        assert times("Fast.", model.latest()) == 1

        again.scene.edit([DropTurn(again.turns()[0])])
        await says(again, "Four")
        assert "Fast." in last_words(model.latest())


@pytest.mark.parametrize("phone", [{"window": 6000}], indirect=True)
async def test_after_a_compaction_it_is_handed_whole_once(phone, model):
    writes(phone, goal="Under fifty milliseconds.")
    phone.call("talk")
    while not phone.events("sidecar.compacted"):
        model.scripts[:] = [["Yes."], ["Yes."]]
        await says(phone, "Some more words. " * 60)
    compacted = model.latest()
    await says(phone, "And now?")
    after = model.latest()

    assert "Under fifty milliseconds." in last_words(compacted)
    assert after["messages"][: len(compacted["messages"])] == compacted["messages"]
    assert times("Under fifty", after) == 1


@pytest.mark.parametrize("phone", [{"window": 6000}], indirect=True)
async def test_a_plan_too_long_for_the_window_is_shortened_and_cannot_be_replaced_unseen(phone, model):
    writes(phone, goal="Fast.", context="Why we do it. " * 400)
    phone.call("talk")
    await says(phone, "One")
    told = last_words(model.latest())
    assert len(told) < 3200
    assert 'Goal: "Fast."' in told
    assert "Context, shortened" in told

    model.scripts += [[edit("Context", "Gone.")], ["Sorry."]]
    await says(phone, "Two")
    assert times("Context, shortened", model.latest()) == 1
    assert reading.saved(phone.scene, phone.plan)["context"].startswith("Why")


async def test_a_model_that_cannot_call_tools_is_told_that_it_cannot_edit(phone, model):
    model.scripts += [(400, "This model does not support tools"), ["I cannot."]]
    phone.call("talk")
    await says(phone, "Write the goal")

    system = model.latest()["messages"][0]["content"]
    assert CANNOT_EDIT in system
    assert "edit_plan" not in system
