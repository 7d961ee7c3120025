import json

import pytest

from yuu_shell.orchestrator.results import title_of


@pytest.mark.parametrize(
    ("thought", "title"),
    [
        ("New topic: what do bees eat?", "What do bees eat?"),
        ("As a separate task, book a table", "Book a table"),
        ("Bees: what do they eat?", "Bees: what do they eat?"),
        ("New topic", "New topic"),
    ],
)
def test_a_title_leaves_out_the_words_that_only_route(thought, title):
    assert title_of(thought) == title


def test_a_retried_action_takes_its_failure_s_place_and_a_new_card_takes_over_from_the_selected_one(app, model):
    made = {"presentation": "action", "entities": [{"kind": "checklist", "items": ["Tent"]}]}
    model.scripts += [(503, "Overloaded"), [json.dumps(made)]]
    app.run("ask", "Make a checklist for camping")
    failed = app.answered()["id"]

    app.do("turn.retry", id=failed)
    app.until(lambda: app.entities("checklist") and not app.status()["active_requests"])
    assert app.entities("conversation") == []
    app.do("undo")
    assert (app.entities("checklist"), app.entity(failed)["turns"][0]["state"]) == ([], "failed")

    app.do("entity.select", ids=[failed])
    new = app.json("ask", "New topic: what causes tides?")["conversation"]
    assert app.json("ask", "--dry-run", "Why?")["conversation"] == new
