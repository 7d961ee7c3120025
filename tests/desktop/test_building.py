"""From a call to a changed file: real speech, Copilot's real ACP agent, and a scripted model behind each."""

import subprocess
from contextlib import closing

import pytest

from tests.rig.dialects import Call
from tests.rig.enclosure import ENCLOSED, copilot_as_coder, pytest_enclosed
from tests.rig.fake_model import FakeModel, last_words

pytestmark = pytest.mark.speech

ALLOW = ".permission .allow:enabled"


@pytest.fixture
def coders_model():
    with closing(FakeModel()) as model:
        yield model


@pytest.mark.skipif(ENCLOSED, reason="this is that run")
def test_a_plan_is_built_where_loopback_is_the_only_network():
    finished = pytest_enclosed("-m", "copilot", __file__)

    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert "1 passed" in finished.stdout


@pytest.mark.copilot
@pytest.mark.window
@pytest.mark.skipif(not ENCLOSED, reason="it is run in a network namespace")
def test_a_feature_is_talked_through_corrected_by_hand_and_built_while_the_call_goes_on(
    closed_desk, model, coders_model, tmp_path
):
    (repository := tmp_path / "notes").mkdir()
    (file := repository / "search.py").write_text("LIMIT = 10\n")
    subprocess.run(["git", "init", "-q", repository], check=True)
    goal = {"action": "add", "section": "Goal", "text": "A search shows fifty results", "met": True}
    model.scripts += [[Call("edit_plan", {"edits": [goal]})], ["Noted."]]
    model.scripts += [[Call("delegate", {"title": "More results", "task": "Build the plan."})], ["Started."], ["No."]]
    change = Call("edit", {"path": str(file), "old_str": "10", "new_str": "50"})
    coders_model.scripts += [[change], ["It is fifty now."]]
    closed_desk.environment |= copilot_as_coder(coders_model, tmp_path / "copilot")
    desk = closed_desk.start()

    desk.press("ctrl+shift+c")
    desk.reads(".call .phase", "Listening")
    desk.press("ctrl+p")
    plan = desk.until(lambda: desk.entities("plan"))[0]["id"]
    desk.speak("A search should show fifty results.")
    desk.reads("[data-key=goal] mark.fresh", "fifty results")

    desk.at_rest()
    desk.click(*desk.where("[data-key=goal] .prose"))
    desk.sees("document.activeElement.matches('.plan textarea')")
    desk.press("ctrl+End")
    desk.type(", newest first.")
    desk.press("Escape")
    desk.do("plan.attach", id=plan, folder=str(repository))
    desk.click(*desk.where(".hand-over [title='Coding agent']"))
    desk.reads(".picker li", "Copilot CLI")
    desk.type("copilot\n")
    desk.reads(".hand-over .chip.set", "Copilot CLI")
    desk.reads(".call .phase", "Listening")
    desk.speak("Now have it built.")
    desk.reads(".permission .patch", "+LIMIT = 50")
    assert "fifty results, newest first." in str(model.latest()["messages"])
    assert "fifty results, newest first." in last_words(coders_model.next_request())
    desk.reads(".permission h3", "1 added, 1 removed")
    desk.reads(".indicator", "Needs your permission")
    desk.reads(".rights", "with your rights")
    assert desk.do("plan.build", id=plan, task="Build the plan.") == desk.entities("conversation")[1]["id"]
    assert not desk.evaluate("document.activeElement.closest('.permission') !== null")

    desk.press("ctrl+k")
    desk.type("waiting for permission\n")
    desk.sees(f"$('.selected {ALLOW}') && document.activeElement.matches('.selected footer textarea')")
    desk.evaluate(f"(allow => (allow.click(), allow.focus()))(document.querySelector('{ALLOW}'))")
    desk.press("Return")
    desk.reads(".call .phase", "Listening")
    desk.speak("Yes, I allow it.")
    desk.reads(".conversation .log", "No.")
    assert (desk.events("task.decided"), file.read_text()) == ([], "LIMIT = 10\n")

    desk.at_rest()
    desk.click(*desk.where(ALLOW))
    desk.reads(".call .words", "It is fifty now")
    assert file.read_text() == "LIMIT = 50\n"
    desk.reads(".steps .done", "Edit file")
    assert desk.status()["call"]
    assert "New call" not in desk.entity(plan)["title"]
