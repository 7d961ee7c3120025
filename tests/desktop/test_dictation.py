import json

import numpy as np
import psutil
import pytest

from tests.rig.sound import silence, spoken

pytestmark = pytest.mark.speech


def test_speech_and_typing_add_up_and_nothing_goes_before_enter(desk, model):
    desk.listen()
    desk.speak("Remember the milk.")
    desk.until(lambda: "milk" in desk.scratchpad())
    desk.sees("$('.scratchpad textarea').value.includes('milk')")
    desk.type(" And 2 eggs.")
    desk.speak("Thank you very much.")
    desk.until(lambda: "much" in desk.scratchpad())

    assert desk.scratchpad().lower().startswith("remember the milk. and 2 eggs. thank you very much")
    assert model.requests.empty()
    assert {event["transport"] for event in desk.events("dictation.partial", "dictation.final")} == {desk.transport}


@pytest.mark.both
def test_enter_on_the_last_syllable_takes_it_and_later_words_start_the_next_thought(desk):
    desk.listen()
    first, second = spoken("We should visit the museum"), spoken("Bring a camera.")
    desk.microphone.play(first)
    desk.press("Return")
    desk.microphone.play(np.concatenate([silence(0.25), second]))

    assert "museum" in desk.answered()["turns"][0]["text"]
    assert "camera" not in desk.answered()["turns"][0]["text"]
    assert desk.until(desk.scratchpad).lower().startswith("bring a camera")


def test_any_run_of_fast_toggles_ends_as_the_screen_shows(desk):
    for presses, state, enabled in [(7, "listening", True), (6, "listening", True), (9, "off", False)]:
        commits = len(desk.events("dictation.commit"))
        desk.press("--delay", "2", *["ctrl+shift+d"] * presses)
        expected = commits + (presses + (not enabled)) // 2
        desk.until(lambda expected=expected: len(desk.events("dictation.committed")) == expected)

        desk.sees(f"$('.scratchpad').dataset.dictation === '{state}'")
        desk.until(lambda state=state: desk.events("dictation.status")[-1]["state"] == state)
        assert desk.evaluate("Boolean(yuu.parts.sender.track)", page="dictation") is enabled

    desk.speak("Nobody should hear this.")
    assert not desk.events("dictation.partial", "dictation.final")


def test_a_burst_of_long_messages_in_any_script_crosses_the_title_whole(desk):
    texts = [f"{n}  два\t三 😀 %41\n" * (400 if n % 25 == 0 else 1) for n in range(300)]

    desk.evaluate(f"{json.dumps(texts)}.forEach((text) => yuu.say({{type: 'partial', text}}))", page="dictation")
    desk.until(lambda: len(desk.events("dictation.partial")) >= len(texts))

    assert [event["text"] for event in desk.events("dictation.partial")] == texts


@pytest.mark.window
@pytest.mark.parametrize("on_a_call", [False, True])
def test_quitting_in_mid_sentence_keeps_the_words(desk, on_a_call):
    if on_a_call:
        desk.press("ctrl+shift+c")
        desk.reads(".call .phase", "Listening")
    else:
        desk.listen()
    desk.speak("Do not forget the tickets")
    desk.screen.run("wmctrl", "-i", "-c", desk.screen.window())

    assert desk.wait_for_exit() == 0
    assert "tickets" in desk.run("scene", "--json").stdout


def test_listening_carries_on_after_the_service_or_the_host_is_killed(desk):
    desk.listen()
    for child, word in [("dictation", "morning"), ("host", "evening")][: 2 if desk.transport == "title" else 1]:
        old = desk.status()["pids"][child]
        psutil.Process(old).kill()
        desk.until(lambda child=child, old=old: desk.status()["pids"][child] not in (old, None))
        desk.until(lambda: desk.status()["dictation"] == "listening")
        desk.speak(f"Good {word} to you.")
        desk.until(lambda word=word: word in desk.scratchpad())


def test_with_no_microphone_the_scratchpad_says_so_and_typing_works(new_desk, tmp_path, screen, model):
    with new_desk(tmp_path / "home", screen) as desk:
        desk.use(model)
        desk.start().press("ctrl+shift+d")
        desk.reads(".problem", "No microphone was found")
        desk.type("Typed instead\n")

        assert desk.answered()["turns"][1]["text"] == "You said: Typed instead"
        assert desk.status()["dictation"] == "failed"


@pytest.mark.window
def test_at_rest_no_sound_is_sent_and_no_caret_blinks_and_both_wake_at_once(desk):
    spoken("Remember the milk")
    desk.sees("document.activeElement.readOnly")
    assert desk.evaluate("yuu.parts.peer.getSenders()[0].track", page="dictation") is None

    desk.type("So. ")
    desk.press("ctrl+shift+d")
    desk.speak("Remember the milk")
    desk.press("Return")

    assert desk.answered()["turns"][0]["text"].lower().startswith("so. remember the milk")
