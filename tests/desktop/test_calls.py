"""Calls through the virtual microphone, with the speaker fed back into it."""

import pytest

from tests.rig.dialects import Call
from tests.rig.sound import cough

pytestmark = pytest.mark.speech

STORY = (
    "The old lighthouse stood on a rock far out at sea. Every night its keeper climbed two hundred steps to light the "
    "lamp. Ships from many lands passed safely by. One winter a great storm came and broke all of the windows. "
    "The keeper stayed at his post until the morning, and then he went home to his family in Portugal."
)


def lines(desk, role):
    return [turn["text"] for turn in desk.entities("conversation")[0]["turns"] if turn["role"] == role]


def start_call(desk):
    desk.press("ctrl+shift+c")
    desk.reads(".call .phase", "Listening")


@pytest.mark.both
def test_a_call_on_open_speakers_is_answered_outlasts_a_cough_is_cut_and_ends_after_its_goodbye(desk, model):
    model.scripts += [[STORY], ["Goodbye for now.", Call("end_call", {})], [""]]
    desk.type("A draft")
    with desk.microphone.open_speakers():
        start_call(desk)
        desk.speak("Tell me a story about the sea.")
        desk.reads(".call .words", "Every night")
        desk.microphone.play(cough())
        desk.reads(".call .words", "Ships from")
        assert len(lines(desk, "user")) == 1
        with desk.microphone.speaker() as speaker:
            desk.speak("Well I think that is enough for today.")
            desk.until(lambda: len(lines(desk, "user")) == 2)
            speaker.until_sound()
        desk.until(lambda: desk.status()["call"] is None)

    first, second = lines(desk, "user")
    story, goodbye = lines(desk, "agent")
    assert "story about" in first
    assert "enough for today" in second
    assert "light the lamp" in story
    assert "Portugal" not in story
    assert goodbye.strip() == "Goodbye for now."
    assert {turn["kind"] for turn in desk.entities("conversation")[0]["turns"]} == {"spoken"}
    assert "Portugal" not in str([model.next_request() for _ in range(2)][1]["messages"])
    assert desk.scratchpad() == "A draft"


def test_a_call_suspends_dictation_mutes_asks_its_questions_and_leaves_work_running(desk, model):
    question = Call("queue_question", {"question": "Shall we go by train?", "recommendation": "I suggest so."})
    model.scripts += [["Noted."], [question], ["Fine."], [gate := model.gate(), "The tickets are booked."]]
    desk.type("A trip\n")
    desk.do("entity.select", ids=[desk.answered()["id"]])
    desk.listen()
    start_call(desk)
    assert (desk.status()["call"], desk.status()["dictation"]) == (desk.answered()["id"], "off")

    desk.press("ctrl+shift+d")
    desk.reads(".call .phase", "Muted")
    desk.until(lambda: desk.events("dictation.status")[-1]["state"] == "off")
    desk.speak("Nobody hears this.")
    desk.press("ctrl+shift+d")
    desk.reads(".call .phase", "Listening")
    desk.speak("Help me to plan the journey.")
    desk.reads(".call .words", "I suggest so")
    desk.reads(".call .phase", "Listening")
    desk.speak("Yes, please.")
    desk.reads(".call .phase", "Thinking")
    hang_up = desk.where(".call .hang-up")
    desk.speak("Remember to tell my sister about the")
    desk.click(*hang_up)
    desk.until(lambda: "sister about" in desk.entities("conversation")[0]["text"])
    desk.until(lambda: desk.status()["dictation"] == "listening")
    gate.set()

    desk.reads(".conversation .log", "The tickets are booked.")
    assert [line.lower()[:4] for line in lines(desk, "user") if line] == ["a tr", "help", "yes,"]
    assert desk.scratchpad() == ""
