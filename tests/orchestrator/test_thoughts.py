"""Enter and speech, in each order that they can come in. The test plays the dictation page."""

import pytest

from tests.rig.orchestra import thoughts_on
from yuu_shell.dictation.messages import Began, Commit, Committed, Final, Listen, Partial, Paused, Status
from yuu_shell.scene.changes import Put
from yuu_shell.scene.entities import SCRATCHPAD, Camera, Entity
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import rewrite
from yuu_shell.scene.undo import Undo
from yuu_shell.scene.view import Caret


class Shell:
    def __init__(self):
        self.scene, self.told = Scene(), []
        self.thoughts, self.microphone = thoughts_on(self.scene, tell=self.told.append)
        self.view = self.thoughts.view
        self.hear(Status("off"))
        self.microphone.listen(True)
        self.hear(Status("listening"))

    def hear(self, *messages):
        for message in messages:
            self.microphone.hear(message, "title")

    def type(self, text):
        pad = self.scene.entities[SCRATCHPAD]
        self.scene.change("user", "durable", [rewrite(pad, pad.text + text)])

    def enter(self):
        self.thoughts.send_from(SCRATCHPAD)

    @property
    def pad(self):
        return self.scene.entities[SCRATCHPAD].text

    @property
    def sent(self):
        return [[turn.thought for turn in turns.values()] for turns in self.scene.turns.values() if turns]


@pytest.fixture
def shell():
    return Shell()


def test_words_in_flight_go_with_the_thought_and_later_ones_start_the_next(shell):
    shell.hear(Final("Plan a trip"), Partial("to Lis"))
    shell.enter()
    assert (shell.sent, shell.pad, shell.told[-1]) == ([], "Plan a trip", Commit(1))

    shell.hear(Final("to Lisbon."), Committed(1), Final("Next thing."))

    assert (shell.sent, shell.pad) == ([["Plan a trip to Lisbon."]], "Next thing.")
    assert shell.microphone.state == "listening"


def test_what_is_typed_after_enter_stays_for_the_next_thought(shell):
    shell.type("first")
    shell.enter()
    shell.type("second")
    shell.hear(Committed(1))

    assert (shell.sent, shell.pad) == ([["first"]], "second")


def test_two_quick_thoughts_arrive_apart_and_in_one_conversation(shell):
    shell.type("first")
    shell.enter()
    shell.type("second")
    shell.enter()
    shell.enter()
    shell.hear(Committed(1), Final("part"), Committed(2), Committed(3))

    assert (shell.sent, shell.pad) == ([["first", "second part"]], "")


def test_an_empty_thought_sends_nothing(shell):
    shell.type(" \n")
    shell.enter()
    shell.hear(Final(""), Committed(1))

    assert shell.sent == []


def test_enter_just_after_stopping_waits_for_the_last_words(shell):
    shell.microphone.listen(False)
    shell.enter()
    shell.hear(Status("off"), Final("Last words."), Committed(1), Committed(2))

    assert shell.sent == [["Last words."]]


def test_if_dictation_dies_the_partial_is_kept_and_a_waiting_thought_goes(shell):
    shell.hear(Partial("half a sen"))
    shell.enter()
    shell.hear(Status("failed", "gone"))

    assert shell.sent == [["half a sen"]]
    assert shell.microphone.state == "failed"


def test_a_page_that_comes_back_is_told_to_listen_again(shell):
    shell.hear(Status("starting"))
    shell.told.clear()
    shell.hear(Status("idle"))

    assert shell.told[-1] == Listen(True)


def test_enter_fixes_the_route_at_that_instant(shell):
    shell.thoughts.send("first", shell.thoughts.route("first"))
    shell.type("second")
    shell.enter()
    shell.view.look(Camera(x=9000))
    shell.hear(Committed(1))

    assert shell.sent == [["first", "second"]]


def test_speech_goes_to_the_caret_and_a_sent_note_keeps_its_text(shell):
    shell.scene.change("user", "durable", [Put(Entity("n", "text", 0, 0, 99, 99, text="Buy today."))])
    shell.view.caret = Caret("n", len(" today."))
    shell.hear(Committed(1))
    shell.thoughts.send_from("n")
    shell.hear(Final("eggs"), Committed(2))

    assert shell.scene.entities["n"].text == "Buy eggs today."
    assert (shell.sent, shell.pad) == ([["Buy eggs today."]], "")


def test_words_go_where_the_caret_was_when_they_were_said_and_a_note_left_blank_goes(shell):
    notes = [Put(Entity(id, "text", 0, 0, 99, 99)) for id in ("spoken", "blank")]
    shell.scene.change("user", "durable", notes)
    for id in ("spoken", "blank", SCRATCHPAD):
        shell.view.caret = Caret(id)

    shell.hear(Final("Before."), Committed(1), Final("Into the note."), Committed(2), Committed(3), Final("After."))

    assert {id: e.text for id, e in shell.scene.entities.items() if e.kind == "text"} == {"spoken": "Into the note."}
    assert shell.pad == "Before. After."


def test_speech_replaces_selected_text_once(shell):
    shell.type("Go to Rome now")
    shell.view.caret = Caret(SCRATCHPAD, len(" now"), len("Rome"))
    shell.hear(Final("Lisbon"), Final("right"))

    assert shell.pad == "Go to Lisbon right now"


def test_words_land_where_they_were_begun_and_never_replace_what_was_selected_since(shell):
    shell.hear(Began(), Final("Remember the milk."), Began(), Paused(True))
    shell.view.caret = Caret(selected=len(shell.pad))
    shell.hear(Final("And the bread."))

    assert shell.pad == "Remember the milk. And the bread."


@pytest.mark.parametrize(("paused", "expected"), [(True, "My number is 555"), (False, "555 My number is")])
def test_typing_follows_speech_that_has_ended_and_goes_before_speech_that_has_not(shell, paused, expected):
    shell.hear(Began(), Paused(paused))
    shell.type("555")
    shell.hear(Final("My number is"))

    assert shell.pad == expected


def test_what_is_scratched_just_before_enter_is_not_sent(shell):
    shell.thoughts.speech.hands_free = True
    shell.hear(Final("Call the bank."), Final("Fire the manager."))
    shell.enter()
    shell.hear(Final("Scratch that.", alone=True), Committed(1))

    assert (shell.sent, shell.pad) == ([["Call the bank."]], "")


def test_while_the_recogniser_fails_enter_waits_for_the_words_and_a_second_does_not(shell):
    shell.type("Please do this:")
    shell.microphone.recogniser_says("The server is down.")
    shell.enter()
    assert shell.sent == []
    assert "twice" in shell.microphone.remark

    shell.enter()
    shell.hear(Final("Water the plants."))
    assert (shell.sent, shell.pad) == ([["Please do this:"]], "Water the plants.")


def test_a_spoken_command_counts_only_by_itself_after_a_pause(shell):
    shell.thoughts.speech.hands_free = True
    shell.hear(Final("One."), Final("New line.", alone=True), Final("Open a"), Final("new line."))

    assert shell.pad == "One.\nOpen a new line."


def test_a_second_enter_does_not_send_a_note_twice(shell):
    shell.scene.change("user", "durable", [Put(Entity("n", "text", 0, 0, 99, 99, text="Why is the sky blue?"))])
    shell.view.caret = Caret("n")
    shell.hear(Committed(1))
    shell.microphone.recogniser_says("The server is down.")
    for _ in range(2):
        shell.thoughts.send_from("n")

    assert shell.sent == [["Why is the sky blue?"]]


@pytest.mark.parametrize("settled", ["", "Plan a trip"])
def test_undoing_a_send_gives_back_the_words_that_came_after_enter_too(shell, settled):
    undo = Undo(shell.scene, lambda: 0)
    shell.hear(Final(settled), Began())
    shell.enter()
    shell.hear(Final("to Lisbon."), Committed(1))
    [[thought]] = shell.sent

    undo.undo()
    assert (shell.sent, shell.pad) == ([], thought)
    undo.undo()
    assert shell.pad == settled
