"""Timed scripts on a virtual clock."""

from dataclasses import dataclass, field

import pytest

from yuu_shell.dictation.echo import EchoGate, Onset
from yuu_shell.dictation.turn_taking import END, PAUSE_FOR_THOUGHT, Ear, Mouth, TurnTaking, words_after

TICK, DECODING, THINKING = 0.02, 0.25, 0.2
ANSWER = "The train leaves the station at noon."


@dataclass
class Outcome:
    asks: list = field(default_factory=list)
    """Each as (time, text, whether it amends)."""
    sounding: list = field(default_factory=list)
    echoes: int = 0

    @property
    def texts(self):
        return [(text, amends) for _, text, amends in self.asks]

    def spoke_between(self, start, end):
        return sum(TICK for time in self.sounding if start <= time < end)


def call(*script, answer=5.0, question=False):
    """The script has (start, end, words). The agent answers each ask, for that many seconds."""
    turns, outcome, cleared, left, begins = TurnTaking(), Outcome(), -1, 0.0, 0.0
    for now in (step * TICK for step in range(round(20 / TICK))):
        heard = [line for line in script if cleared < line[0] <= now]
        quiet = min((max(0, now - end) for _, end, _ in heard), default=99)
        text = " ".join(words for _, end, words in heard if words and now >= end + DECODING)
        busy = left > 0 and now >= begins
        mouth = Mouth(busy, busy and question, len(outcome.sounding) * TICK, ANSWER * busy)
        step = turns.step(Ear(text, quiet < DECODING, quiet, heard[-1][1] - heard[-1][0] if heard else 0), mouth)
        outcome.echoes += step.echo
        cleared = now if step.clear else cleared
        if step.ask:
            outcome.asks.append((now, step.ask, step.amends))
            left, begins = answer, now + THINKING
        elif busy and not step.hold:
            outcome.sounding.append(now)
            left -= TICK
    return outcome


def test_a_short_yes_ends_the_turn_at_once():
    [(time, text, _)] = call((1, 1.2, "Yes.")).asks
    assert (text, time) == ("Yes.", pytest.approx(1.2 + END, abs=2 * TICK))


@pytest.mark.parametrize("start", ["I want to go to", "I want to, um", "I am asking because.", "Let me think..."])
def test_a_pause_for_thought_does_not_end_the_turn(start):
    assert call((1, 2, start), (3.4, 4, "Lisbon.")).texts == [(f"{start} Lisbon.", False)]


def test_a_sentence_that_is_never_finished_is_still_asked():
    [(time, _, _)] = call((1, 2, "I was thinking that the")).asks
    assert time == pytest.approx(2 + PAUSE_FOR_THOUGHT, abs=2 * TICK)


def test_speech_that_resumes_just_after_the_turn_was_taken_is_the_same_ask():
    outcome = call((1, 2, "Book a table."), (2.8, 3.5, "For four people."))

    assert outcome.texts == [("Book a table.", False), ("Book a table. For four people.", True)]
    assert outcome.spoke_between(2.82, 3.8) == 0


def test_cutting_in_stops_the_voice_at_once_and_is_a_new_ask():
    outcome = call((1, 2, "Tell me."), (4, 5, "No, stop."))

    assert outcome.texts == [("Tell me.", False), ("No, stop.", False)]
    assert outcome.spoke_between(4.02, 5.3) == 0


@pytest.mark.parametrize("at", [2.7, 4])
@pytest.mark.parametrize("sound", ["", "Mm-hm.", "MMHM", "Uh-huh.", "Okay.", "Yeah, right."])
def test_a_cough_or_a_nod_does_not_end_the_answer(sound, at):
    outcome = call((1, 2, "Tell me."), (at, at + 0.4, sound))

    assert outcome.texts == [("Tell me.", False)]
    assert outcome.spoke_between(0, 20) == pytest.approx(5, abs=2 * TICK)


@pytest.mark.parametrize(("words", "question"), [("Yes.", False), ("Okay.", True), ("Mm-hm.", True)])
def test_an_answer_given_over_the_voice_is_not_lost(words, question):
    assert call((1, 2, "Tell me."), (4, 4.3, words), question=question).texts[1] == (words, False)


@pytest.mark.parametrize("words", ["The train.", "Not at noon.", "Mum."])
def test_the_users_own_words_are_asked_even_if_the_agent_has_just_said_them(words):
    assert call((1, 2, "Tell me."), (4, 4.6, words)).texts[1] == (words, False)


def test_um_alone_is_no_ask():
    assert call((1, 1.4, "Um."), (5, 5.4, "Hmm.")).asks == []


def test_the_agent_never_answers_its_own_words():
    outcome = call((1, 2, "Tell me."), (4, 4.3, "train leaves"))

    assert (outcome.texts, outcome.echoes) == ([("Tell me.", False)], 1)
    assert outcome.spoke_between(0, 20) == pytest.approx(5, abs=2 * TICK)


def test_what_whisper_invents_for_an_echo_is_no_ask_but_real_thanks_are():
    for end, question in ((4.3, False), (4.3, True), (4.8, False)):
        assert call((1, 2, "Tell me."), (4, end, "Thank you."), question=question).texts == [("Tell me.", False)]
    assert call((1, 2, "Tell me."), (9, 9.3, "Thank you.")).texts[1] == ("Thank you.", False)
    assert call((1, 2, "Tell me."), (4, 5, "Thank you, that will do.")).texts[1][0] == "Thank you, that will do."


@pytest.mark.parametrize("asked", ["你好吗？", "नमस्ते।", 'He said "go."', "Is it 50%?"])
def test_a_hang_up_just_after_an_ask_leaves_none_of_its_signs(asked):
    assert words_after(asked, asked) == ""


def test_echo_is_allowed_for_most_in_the_first_seconds_and_not_at_all_once_it_has_died():
    gate = EchoGate()
    gate.played(0.1, 0.02, now=0)
    assert [gate.explains(level, now=0.2) for level in (0.02, 0.08)] == [True, False]
    gate.played(0.1, 10, now=10)
    assert [gate.explains(level, now=10.2) for level in (0.0005, 0.02)] == [True, False]
    assert not gate.explains(0.001, now=11)


@pytest.mark.parametrize(
    ("levels", "heard"), [([0, 0.1, 0.1], True), ([0, 0.3, 0.01, 0, 0.3, 0], False), ([0.05] * 50 + [0.1] * 5, False)]
)
def test_a_loud_sound_that_lasts_stops_the_voice_but_no_click_and_no_steady_noise(levels, heard):
    assert any(map(Onset().push, levels)) is heard
