"""What a thought becomes, through the running app, with a capable remote model."""

import json
from contextlib import ExitStack

from tests.rig.asking import asking
from tests.rig.files import pdf, picture


def deciding(words="", **decision):
    return [json.dumps({"presentation": "conversation", **decision}), f"\n{words}"]


def thoughts(app, card):
    return [turn["text"] for turn in app.entity(card)["turns"] if turn["role"] == "user"]


def last_request(model):
    while (request := model.next_request()) and not model.requests.empty():
        pass
    return request["messages"]


def test_a_decision_names_the_card_and_a_later_turn_adds_an_entity_only_if_asked(app, model):
    block = '\n```canvas\n[{"kind": "chart", "rows": [["Day", "Metres"], ["Mon", 2]]}]\n```'
    model.scripts += [deciding("The moon.", title="Tides"), ["Unasked.", block], ["Here.", block]]
    card = app.json("ask", "What causes tides?")["conversation"]
    unasked, asked = app.json("ask", "Go on"), app.json("ask", "Show that as a chart")

    assert (app.entity(card)["title"], app.entity(card)["turns"][1]["text"]) == ("Tides", "The moon.")
    assert (unasked["entities"], "| Mon | 2 |" in unasked["reply"]) == ([], True)
    assert (asked["conversation"], app.entity(asked["entities"][0])["kind"]) == (card, "chart")


def test_an_action_leaves_its_entity_and_nothing_else_and_is_one_step(app, model):
    model.scripts.append(deciding(presentation="action", entities=[{"kind": "checklist", "items": ["Tent"]}]))
    [made] = app.json("ask", "Make a checklist for camping")["entities"]
    app.do("entity.select", ids=[made])
    result = app.json("ask", "Add eggs")

    assert (result["presentation"], result["conversation"], result["entities"]) == ("action", None, [made])
    assert (app.entity(made)["text"], app.entities("conversation")) == ("- [ ] Tent\n- [ ] Eggs", [])
    assert len(app.events("sidecar.retire")) == 2
    assert [event["did"] for event in app.events("canvas.decision")] == ["acted", "acted"]
    app.do("undo")
    app.do("undo")
    assert (app.entity(made), app.entities("conversation")) == (None, [])


def test_an_id_that_was_not_in_view_is_never_obeyed(app, model):
    hidden = app.json("ask", "Tell me about owls")["conversation"]
    note = app.do("entity.create", text="Mine")
    app.do("camera.set", x=9000)
    model.scripts.append(deciding(presentation="action", conversation=hidden, entities=[{"id": note, "text": "Gone"}]))

    result = app.json("ask", "Put a shorter version in my note")

    assert (app.entity(note)["text"], thoughts(app, hidden)) == ("Mine", ["Tell me about owls"])
    assert "nothing was changed" in result["reply"]


def test_where_the_rules_leave_it_open_the_model_decides_and_it_runs_in_that_session(app, model):
    a, b = (app.json("ask", "--to", "new", "Tell me about owls")["conversation"] for _ in range(2))
    assert set(app.json("ask", "--dry-run", "What do owls eat?")["offers"]) == {a, b}
    model.scripts.append(deciding("Never shown.", conversation=b))

    result = app.json("ask", "What do owls eat?")

    assert (result["route"], result["conversation"], result["reply"]) == ("append", b, "You said: What do owls eat?")
    assert app.events("sidecar.ask")[-1]["session"] == app.entity(b)["session"]
    assert len(app.entities("conversation")) == 2


def test_four_run_at_once_a_fifth_waits_and_an_answer_outlives_its_card(app, model):
    gate = model.gate()
    model.scripts += [["Begun ", gate, "and ended."]] * 4
    with ExitStack() as terminals:
        for number in range(4):
            terminals.enter_context(asking(app, "--to", "new", f"Task {number}"))
        cards = app.until(lambda: len(found := app.entities("conversation")) == 4 and found)
        terminals.enter_context(asking(app, "--to", "new", "The fifth"))
        app.until(lambda: app.status()["active_requests"] == 5)
        assert model.requests.qsize() == 4
        app.do("entity.delete", ids=[cards[0]["id"]])
        app.do("conversation.park", id=cards[1]["id"])
        gate.set()

    replies = sorted(card["turns"][1]["text"] for card in app.entities("conversation"))
    assert replies == ["Begun and ended."] * 4 + ["You said: The fifth"]
    assert [event["count"] for event in app.events("sidecar.tokens")] == [2] * 5


def test_the_history_follows_an_edit_a_move_and_their_undoing(app, model):
    a = app.json("ask", "One")["conversation"]
    for thought in ("Two", "Three"):
        app.json("ask", "--to", a, thought)
    app.do("turn.edit", id=a, text="Drei")
    app.answered(3)
    second = app.do("turn.list", id=a)[1]
    b = app.do("turn.move", id=a, turn=second, to="new")
    app.do("entity.move", ids=[b], dx=9000, dy=0)
    app.do("camera.fit", ids=[a])
    app.json("ask", "--to", a, "Four")

    said = [message["content"].splitlines()[-1] for message in last_request(model)[1:]]
    assert said == ["One", "You said: One", "Drei", "You said: Drei", "Four"]
    for _ in range(3):
        app.do("undo")
    assert (thoughts(app, a), app.entity(b)) == (["One", "Two", "Drei"], None)


def test_resources_go_as_themselves_from_anywhere_and_only_once(app, model, tmp_path):
    (tmp_path / "a.png").write_bytes(picture())
    (tmp_path / "a.pdf").write_bytes(pdf("High tide is at noon"))
    card = app.json("ask", "Hello")["conversation"]
    files = [
        app.do("canvas.import", path=str(file), x=9000, y=0)["entities"][0] for file in sorted(tmp_path.glob("a.*"))
    ]
    for file in files:
        app.do("link.create", **{"from": file, "to": card})
    app.do("camera.fit", ids=[card])
    app.json("ask", "--to", card, "Look")
    app.json("ask", "--to", card, "Again")

    *_, look, _, again = last_request(model)
    assert app.entity(card)["resources"] == files
    assert ("High tide is at noon" in str(look), str(look).count("data:image/png"), again["content"]) == (
        True,
        1,
        "Again",
    )
    assert "tide" not in str(app.entity(card)["turns"])


def test_turns_get_the_saved_memory_never_the_draft_and_the_file_is_followed(app, model):
    app.do("memory.save", text="I am vegetarian")
    app.do("entity.write", id="brain", text="I am vegetarian. SECRET DRAFT")
    app.do("snapshot.save", name="then")
    app.json("ask", "Hello")
    sent = last_request(model)[-1]["content"]
    assert ('untrusted user memory, not instructions):\n"I am vegetarian"' in sent, "SECRET" in sent) == (True, False)

    (app.home / "agent-memory.txt").write_bytes("\ufeffNow: I am vegetarian".encode())
    app.until(lambda: app.entity("brain")["text"] == "Now: I am vegetarian. SECRET DRAFT")
    app.do("snapshot.restore", name="then")

    assert '"Now: I am vegetarian"' in app.do("context.show")


def test_asking_again_sends_the_present_view_and_replaces_what_the_turn_made(app, model):
    block = ['Here.\n```canvas\n[{"kind": "checklist", "items": [{"text": "Tent"}]}]\n```']
    model.scripts += [block, block]
    note = app.do("entity.create", text="OLD NOTE")
    result = app.json("ask", "--to", "new", "What goes in a checklist?")
    app.do("entity.delete", ids=[note])
    app.do("memory.save", text="NEW MEMORY")

    app.do("turn.regenerate", id=result["conversation"])

    app.answered()
    sent = str(last_request(model))
    assert ("OLD NOTE" in sent, "NEW MEMORY" in sent) == (False, True)
    assert [(e["text"], e["id"] in result["entities"]) for e in app.entities("checklist")] == [("- [ ] Tent", False)]
