"""A call's asks, through the real orchestrator and backends."""

import asyncio

import pytest
from msgspec.structs import replace

from tests.rig.calling import Phone
from tests.rig.dialects import Call
from tests.rig.sidecar import settings_for
from yuu_shell.calls.words import SPOKEN
from yuu_shell.orchestrator.tools import WOKEN
from yuu_shell.problem import Problem
from yuu_shell.scene.changes import Put, Remove
from yuu_shell.scene.entities import Entity
from yuu_shell.store.workspace import Workspace

SPOKEN_TOOLS = ["queue_question", "withdraw_question", "end_call"]


def sent(model):
    return [model.next_request() for _ in range(model.requests.qsize())]


def offered(request):
    return [tool.get("function", tool)["name"] for tool in request.get("tools", [])]


def said(request):
    return [(message["role"], message["content"]) for message in request["messages"][1:]]


def queueing(question, id="call_1"):
    return Call("queue_question", {"question": question, "recommendation": "I suggest the first."}, id)


async def waiting_typed_turn(phone, model):
    """It is in a wait, which only a spoken ask or the event ends."""
    over = asyncio.Event()

    @phone.toolbox.add("typed", waits=True)
    async def wait(_) -> str:
        """Waits."""
        await over.wait()
        return "The wait is over."

    model.scripts.insert(0, ["Working on it.", Call("wait", {})])
    typed = phone.type("Do the long job")
    await phone.until(lambda: typed.turn.uses)
    phone.call(typed.card)
    return typed, over


async def test_both_kinds_share_a_history_and_only_spoken_turns_have_the_words_and_tools(phone, model):
    phone.scene.edit([Put(Entity("n", "text", 300, 0, 200, 100, text="Budget: 900 euros"))])
    model.scripts.append(["Well, **yes**. Here", ":\n```py\nx = 1\n```\nThat is all."])
    line = phone.call()
    assert await phone.answer(line.ask("Can we?")) == ["Well,", "yes.", "Here:", "That is all."]
    await phone.answer(line.ask("And then?"))
    phone.type("Typed", line.conversation)
    await phone.idle()

    first, second, typed = sent(model)
    assert [offered(request) for request in (first, second, typed)] == [SPOKEN_TOOLS, SPOKEN_TOOLS, []]
    assert first["messages"][0]["content"].startswith(typed["messages"][0]["content"] + "\n\n" + SPOKEN.text)
    assert "voice" not in str(typed["messages"])
    assert "JSON" not in str(first["messages"])
    assert "900 euros" in said(first)[0][1]
    assert second["messages"][:2] == first["messages"]
    assert said(second)[2:] == [("user", "And then?")]
    assert said(typed)[:3] == said(second)
    assert [turn.kind for turn in phone.turns()] == ["spoken", "spoken", "typed"]
    assert "x = 1" in phone.turns()[0].reply
    assert phone.scene.entities[line.conversation].title == "Can we?"
    assert len(phone.pieces) == 2


@pytest.mark.parametrize("phone", ["openai", "responses", "anthropic"], indirect=True)
async def test_a_spoken_ask_wakes_a_typed_turn_and_joins_it_ahead_of_a_typed_one(phone, model):
    model.scripts += [["Nearly there."], ["Later."]]
    typed, _ = await waiting_typed_turn(phone, model)
    phone.type("A typed line", typed.card)
    id = phone.line.ask("How is it going?")

    assert await phone.answer(id) == ["Nearly there."]
    await phone.idle()
    before, after, later = sent(model)
    assert [offered(request) for request in (before, after, later)] == [["wait"], SPOKEN_TOOLS, ["wait"]]
    assert [SPOKEN.text in str(request) for request in (before, after, later)] == [False, True, False]
    assert str(after).count("How is it going?") == str(later).count("How is it going?") == 1
    assert str(after).index(WOKEN) < str(after).index("How is it going?")
    assert "A typed line" not in str(after)
    assert [(turn.kind, turn.reply, turn.state) for turn in phone.turns()] == [
        ("typed", "Working on it.", "done"),
        ("spoken", "Nearly there.", "done"),
        ("typed", "Later.", "done"),
    ]
    assert phone.ran_in(id) == typed.turn.id
    assert list(phone.pieces) == [id]


async def test_stopping_a_spoken_ask_leaves_the_typed_turn_that_it_joined_to_finish(phone, model):
    model.scripts += [["Well, ", "it", model.gate()], ["The job is done."]]
    typed, _ = await waiting_typed_turn(phone, model)
    id = phone.line.ask("How is it going?")
    await phone.until(lambda: phone.pieces[id])
    with pytest.raises(Problem, match="only what was said on it"):
        phone.line.stop(typed.turn.id)
    phone.line.stop(id)
    await phone.idle()

    assert [(turn.kind, turn.state) for turn in phone.turns()] == [
        ("typed", "done"),
        ("spoken", "stopped"),
        ("typed", "done"),
    ]
    assert (typed.turn.reply, typed.turn.joined) == ("The job is done.", phone.turns()[0].id)
    assert offered(sent(model)[-1]) == ["wait"]
    assert (phone.spoken(id), phone.outcomes[id]) == (["Well,"], ("stopped", ""))


async def test_a_join_waits_for_every_tool_of_the_step_and_a_failure_ends_the_whole_turn(phone, model):
    gate = model.gate()
    model.scripts += [["One moment.", gate, queueing("A?"), queueing("B?", "call_2")], (400, "No good")]
    line = phone.call()
    first = line.ask("Plan it")
    await phone.until(lambda: phone.spoken(first) == ["One moment."])
    second = line.ask("And quickly")
    gate.set()
    await phone.answer(second)

    assert [role for role, _ in said(sent(model)[1])] == ["user", "assistant", "tool", "tool", "user"]
    assert phone.ran_in(second) == first
    assert [(state, "No good" in error) for state, error in phone.outcomes.values()] == [("failed", True)] * 2


async def test_where_a_backend_cannot_be_steered_the_ask_queues_and_a_stopped_one_never_runs(phone, model):
    agents = phone.thoughts.agents
    agents.abilities = replace(agents.abilities, steers=False)
    model.scripts.append(["Finished."])
    _, over = await waiting_typed_turn(phone, model)
    dropped, kept = phone.line.ask("Never mind this"), phone.line.ask("Half")
    phone.line.amend(kept, "Half and whole")
    phone.line.stop(dropped)
    over.set()

    assert await phone.answer(kept) == ["You said:", "Half and whole"]
    assert "Never mind this" not in str(requests := sent(model))
    assert "The wait is over." in str(requests[1])
    assert (phone.ran_in(dropped), phone.ran_in(kept)) == (None, kept)


async def test_amended_words_appear_once_whether_the_answer_was_under_way_or_over(phone, model):
    model.scripts += [[queueing("When?")], ["Wrong, ", "so", model.gate()], ["Also wrong."], ["Right."]]
    line = phone.call()
    id = line.ask("Book a table")
    await phone.until(lambda: phone.pieces[id])
    line.amend(id, "Book a table for two")
    await phone.answer(id)
    del phone.outcomes[id], phone.pieces[id]
    line.amend(id, "Book a table for two at eight")

    assert await phone.answer(id) == ["Right."]
    last = sent(model)[-1]
    assert [role for role, _ in said(last)] == ["user", "assistant", "tool"]
    assert (str(last).count("Book a table"), "rong" in str(said(last))) == (1, False)
    assert [(turn.thought, turn.reply) for turn in phone.turns()] == [("Book a table for two at eight", "Right.")]
    card = phone.scene.entities[line.conversation]
    assert (card.title, len(card.questions)) == ("Book a table for two at eight", 1)


async def test_after_a_cut_only_what_was_heard_is_kept_and_the_work_goes_on(phone, model):
    gate = model.gate()
    model.scripts += [["First. Second. Third."], ["Yes. No. ", gate, "More.", queueing("Which?")], ["Unheard."]]
    line = phone.call()
    await phone.answer(over := line.ask("Count"))
    line.heard(over, phone.pieces[over][1].end)
    going = line.ask("Again")
    await phone.until(lambda: len(phone.pieces[going]) == 2)
    line.heard(going, phone.pieces[going][0].end)
    gate.set()
    await phone.answer(going)
    await phone.answer(line.ask("So?"))

    assert [content for role, content in said(sent(model)[-1]) if role == "assistant"] == ["First. Second.", "Yes."]
    assert [(turn.reply, turn.cut, turn.state) for turn in phone.turns()[:2]] == [
        ("First. Second.", True, "done"),
        ("Yes.", True, "done"),
    ]
    assert phone.spoken(going) == ["Yes.", "No."]
    assert phone.scene.entities[line.conversation].questions


async def test_the_next_ask_does_not_wait_for_a_monologue_that_was_cut(phone, model):
    model.scripts.append(["On and on. " * 40, model.gate()])
    line = phone.call()
    id = line.ask("Tell me all")
    await phone.until(lambda: phone.pieces[id])
    line.heard(id, 0)
    await phone.answer(line.ask("Stop there"))

    assert said(sent(model)[-1]) == [("user", "Tell me all\n\nStop there")]


async def test_a_model_without_tools_holds_a_call_and_is_not_told_of_them(phone, model):
    model.scripts += [(400, "This model does not support tools"), ["Hello. ", "And", model.gate()]]
    line = phone.call()
    id = line.ask("Hi")
    await phone.until(lambda: phone.pieces[id])

    request = sent(model)[-1]
    assert SPOKEN.text in str(request)
    assert not any(word in str(request["messages"]) for word in ("tool", "queue", "end_call"))


async def test_questions_are_asked_one_at_a_time_and_outlive_the_call_and_the_app(tmp_path, model, monkeypatch):
    monkeypatch.setenv("MY_KEY", "key")
    workspace = Workspace(tmp_path / "workspace.zmap", print)
    async with Phone(tmp_path, workspace.scene, **settings_for("openai", model)) as phone:
        calls = [queueing(text, f"c{n}") for n, text in enumerate(["Tabs?", "x" * 501, "Name?", "Colour?"])]
        model.scripts += [calls, ["Noted."]]
        line = phone.call()
        id = line.ask("Plan it")
        assert line.ask_question() is None
        await phone.answer(id)
        assert "length <= 500" in phone.turns()[0].uses[1].result
        assert await phone.answer(line.ask_question()) == ["Tabs?", "I suggest the first."]
        assert line.ask_question() is None

        await phone.answer(line.ask("What do you mean?"))
        assert line.ask_question() is None
        assert "You have just asked me this, from your queue: Tabs?" in said(sent(model)[-1])[-1][1]
        tabs, name, _ = phone.scene.entities[line.conversation].questions
        model.scripts += [[Call("withdraw_question", {"id": q.id}, q.id) for q in (tabs, name)], ["Good."]]
        await phone.answer(line.ask("Spaces, and call it Yuu."))
        assert [use.result.split(".")[0] for use in phone.turns()[-1].uses] == ["Nothing was done", "Withdrawn"]
        assert (await phone.answer(line.ask_question()))[0] == "Colour?"
        line.hang_up()
        turns = phone.turns()
    await workspace.close()

    workspace = Workspace(tmp_path / "workspace.zmap", print)
    async with Phone(tmp_path, workspace.scene, **settings_for("openai", model)) as phone:
        line = phone.call(line.conversation)
        assert phone.turns() == turns
        await phone.answer(cut := line.ask_question())
        line.heard(cut, 3)
        assert (await phone.answer(line.ask_question()))[0] == "Colour?"
    await workspace.close()


async def test_a_caller_can_say_try_again_and_an_ask_that_the_model_never_takes_is_left_behind(phone, model):
    model.scripts += [[queueing("Tabs?")], ["Noted."], (500, "Overloaded"), ["Big."], (400, "No"), (400, "No"), ["Hi."]]
    line = phone.call()
    for words in ["Plan it", "How big is it"]:
        await phone.answer(line.ask(words))
    assert line.ask_question() is None
    await phone.answer(line.ask("Try again"))
    assert said(sent(model)[-1])[-1] == ("user", "How big is it\n\nTry again")

    for words in ["Poison", "What", "Hello"]:
        await phone.answer(line.ask(words))
    assert said(sent(model)[-1])[-3:] == [
        ("user", "How big is it\n\nTry again"),
        ("assistant", "Big."),
        ("user", "What\n\nHello"),
    ]


@pytest.mark.parametrize("phone", ["openai", "responses", "anthropic"], indirect=True)
async def test_retry_runs_no_tool_again_and_is_no_answer_to_a_later_question(phone, model):
    model.scripts += [["Well. ", queueing("Tabs?")], (400, "No good"), ["Hello."], ["Noted."]]
    line = phone.call()
    for words in ["Plan it", "Hello"]:
        await phone.answer(line.ask(words))
    await phone.answer(line.ask_question())
    phone.retry(phone.turns()[0])
    await phone.idle()

    assert "Queued, with the id" in str(sent(model)[-1])
    assert (phone.turns()[0].reply, len(phone.turns()[0].uses)) == ("Noted.", 1)
    assert [question.asked for question in phone.scene.entities[line.conversation].questions] == [True]


async def test_the_agent_hangs_up_after_its_goodbye_unless_the_user_speaks_first(phone, model):
    gate = model.gate()
    model.scripts += [[Call("end_call", {})], ["Bye. ", gate], ["Yes?"], ["Goodbye.", Call("end_call", {})], []]
    line = phone.call()
    id = line.ask("That is all")
    await phone.until(lambda: phone.pieces[id])
    more = line.ask("Oh, wait")
    gate.set()
    await phone.answer(more)
    assert phone.goodbyes == []

    assert await phone.answer(last := line.ask("Now that is all")) == ["Goodbye."]
    assert (phone.goodbyes, phone.outcomes[last]) == ([last], ("done", ""))


async def test_work_outlives_a_hang_up_and_a_dead_line_can_do_nothing(phone, model):
    gate = model.gate()
    model.scripts += [["Starting. ", gate, queueing("Which?")], ["Ready."]]
    line = phone.call()
    with pytest.raises(Problem, match="Hang up first"):
        phone.call()
    id = line.ask("Do it")
    await phone.until(lambda: phone.pieces[id])
    line.retire()
    line.heard(id, 9)
    line.hang_up()
    gate.set()
    await phone.idle()

    assert (phone.turns()[0].reply, phone.spoken(id), phone.outcomes) == ("Starting.\n\nReady.", ["Starting."], {})
    assert phone.events("sidecar.retire")[-1]["session"] == phone.scene.entities[line.conversation].session
    for act in (lambda: line.ask("More"), lambda: line.amend(id, "More"), lambda: line.stop(id), line.retire):
        with pytest.raises(Problem, match="call has ended"):
            act()
    phone.retry(phone.turns()[0])
    await phone.idle()
    assert (phone.turns()[0].kind, offered(sent(model)[-1])) == ("typed", [])


async def test_a_call_does_not_wait_for_typed_slots_and_ends_when_its_card_is_deleted(phone, model):
    model.scripts += [["Busy", model.gate()] for _ in range(4)]
    typed = [phone.type(f"Job {number}") for number in range(5)]
    await phone.until(lambda: all(request.raw for request in typed[:4]))
    line = phone.call()

    assert await phone.answer(line.ask("Hello"))
    assert typed[4].turn.state == "waiting"
    phone.scene.edit([Remove(line.conversation)])
    await phone.until(lambda: phone.dropped)
    assert not line.live


async def test_on_the_local_model_each_kind_is_read_ahead_and_a_cut_stops_the_words(tmp_path):
    def uncached():
        done = phone.events("sidecar.done")[-1]
        return done["prompt_tokens"] - done["cached_tokens"]

    async with Phone(tmp_path, model="SmolLM2-360M", window=1024) as phone:
        line = phone.call()
        await phone.until(lambda: phone.events("sidecar.prefilled"))
        assert "Paris" in str(await phone.answer(line.ask("What is the capital of France?")))
        assert uncached() < 20
        assert "Madrid" in str(await phone.answer(line.ask("And of Spain?")))
        assert uncached() < 20
        story = line.ask("Tell me a long story.")
        await phone.until(lambda: phone.pieces[story])
        line.heard(story, phone.pieces[story][0].end)
        assert (line.busy, phone.turns()[-1].state) == (False, "done")

        line.hang_up()
        await phone.until(lambda: len(phone.events("sidecar.prefilled")) == 2)
        phone.type("What is the capital of Italy?", line.conversation)
        await phone.idle()
        assert uncached() < 20
