import asyncio

import pytest

from tests.rig.calling import Phone
from tests.rig.dialects import Call
from tests.rig.fake_model import last_words
from tests.rig.sidecar import settings_for
from yuu_shell.orchestrator.schedule import DELEGATED, Schedule
from yuu_shell.problem import Problem
from yuu_shell.scene.belonging import tasks_of
from yuu_shell.scene.changes import Remove
from yuu_shell.scene.scene import Scene


async def started(phone, model, script, title="Survey"):
    """Once its request has taken that script."""
    model.scripts.append(script)
    task = phone.delegating.start("talk", title, "Compare the libraries.").id
    return task, await asyncio.to_thread(model.next_request)


async def test_delegate_answers_at_once_and_the_end_is_reported_at_the_next_pause(phone, model):
    phone.plans.replace(phone.plan, {"goal": "Under fifty milliseconds."})
    gate = model.gate()
    work = ["Whoosh is ", gate, "the best."]
    model.scripts.append([Call("delegate", {"title": "Survey", "task": "Compare the libraries."})])
    model.choose = lambda body: None if body.get("tools") else work
    line = phone.call("talk")
    await phone.answer(line.ask("Have someone look"))
    [task] = tasks_of(phone.scene, "talk")
    await phone.until(lambda: phone.scene.last_turn(task.id).reply.startswith("Whoosh is"))
    assert [(link.source, link.target) for link in phone.scene.links_of(task.id)] == [("talk", task.id)]
    assert task.id in phone.turns()[0].uses[0].result
    [brief] = [request for request in list(model.requests.queue) if "tools" not in request]
    assert "Under fifty milliseconds." in last_words(brief)
    assert line.ask_question() is None

    gate.set()
    await phone.idle()
    assert len(phone.turns()) == 1
    assert " ".join(await phone.answer(line.ask_question())) == "The task “Survey” has finished. Whoosh is the best."
    assert line.ask_question() is None
    await phone.answer(line.ask("Good"))
    assert f"Task {task.id} has finished" in last_words(model.latest())


@pytest.mark.parametrize("ends", ["before", "after"])
async def test_a_task_that_the_call_never_heard_of_is_reported_on_the_card(phone, model, ends):
    line = phone.call("talk")
    await started(phone, model, [gate := model.gate(), "Whoosh."])
    if ends == "after":
        line.hang_up()
    gate.set()
    await phone.idle()
    line.hang_up()

    [report] = await phone.until(phone.turns)
    assert report.reply == "The task “Survey” has finished. Whoosh."


async def test_a_restart_reports_once_what_it_cut_off_and_what_was_waiting_for_a_pause(phone, model, tmp_path):
    await started(phone, model, ["Old news."], "Told")
    await phone.until(lambda: phone.scene.last_turn("talk"))
    phone.call("talk")
    await started(phone, model, ["Whoosh."], "Ended")
    await phone.idle()
    await started(phone, model, [model.gate()], "Cut")

    scene = phone.scene
    for _ in range(2):
        scene = Phone(tmp_path, Scene(scene.contents()), **settings_for("openai", model)).scene

    assert [turn.reply for turn in scene.turns_of("talk").values()] == [
        "The task “Told” has finished. Old news.",
        "The task “Ended” has finished. Whoosh.",
        "The task “Cut” has failed. Yuu closed before this was answered.",
    ]


async def test_a_typed_turn_waits_for_one_task_and_stops_another_and_neither_is_reported_again(phone, model):
    wanted, _ = await started(phone, model, [gate := model.gate(), "Whoosh."])
    unwanted, _ = await started(phone, model, [model.gate()])
    calls = [("task_cancel", {"task": unwanted}), ("task_wait", {"task": "x"}), ("task_wait", {"task": wanted})]
    model.scripts += [[Call(*call, f"c{n}") for n, call in enumerate(calls)], ["Use Whoosh."]]
    request = phone.type("Which?", "talk")
    await phone.until(lambda: len(request.turn.uses) == 3)
    gate.set()
    await phone.idle()
    await phone.typed("Thanks")

    stopped, unknown, result = (use.result for use in request.turn.uses)
    assert (stopped, phone.scene.last_turn(unwanted).state) == ("Stopped.", "stopped")
    assert wanted in unknown
    assert "Whoosh." in result
    assert len(phone.scene.turns_of("talk")) == 2


async def test_a_spoken_ask_ends_a_sleep(phone, model):
    model.scripts += [[Call("sleep", {"seconds": 600})], ["Here I am."]]
    request = phone.type("Wait a while", "talk")
    await phone.until(lambda: request.turn.uses)

    assert await phone.answer(phone.call("talk").ask("Hello?")) == ["Here I am."]


async def test_tasks_are_bounded_leave_the_users_four_slots_free_and_stop_with_their_card(phone, model):
    gate = model.gate()
    model.choose = lambda _: [gate, "Done."]
    tasks = [phone.delegating.start("talk", "", f"Task {n}").id for n in range(4)]
    with pytest.raises(Problem, match="which is the limit"):
        phone.delegating.start("talk", "", "One more")
    for number in range(4):
        phone.type(f"Thought {number}")
    assert [bool(request.asked) for request in phone.thoughts.turns.active.values()] == [1, 1, 0, 0, 1, 1, 1, 1]

    grandchild = phone.delegating.start(tasks[0], "", "Deeper").id
    with pytest.raises(Problem, match="2 deep"):
        phone.delegating.start(grandchild, "", "Deeper still")
    phone.scene.edit([Remove(tasks[1])])
    assert "Task 1" not in [request.turn.thought for request in phone.thoughts.turns.active.values()]


def test_on_a_model_with_four_slots_delegated_work_makes_way_for_the_user_and_then_begins_again():
    schedule = Schedule()
    schedule.shared = 4
    schedule.add("task", "task", "typed", DELEGATED)
    for id in "abc":
        schedule.add(id, id, "typed")
    assert (len(schedule.advance()), schedule.make_way()) == (4, [])

    schedule.add("d", "d", "typed")
    assert [entry.id for entry in schedule.make_way()] == ["task"]
    assert [entry.id for entry, _ in schedule.advance()] == ["d"]
    schedule.end("a")
    assert [(entry.id, resumes) for entry, resumes in schedule.advance()] == [("task", False)]
