"""What people lose to other dictation tools, through the virtual microphone."""

import numpy as np
import psutil
import pytest

from tests.rig.sound import VOICE_RATE, cough, room_noise, silence, spoken, typing
from tests.rig.speech_server import speech_server

pytestmark = pytest.mark.speech


def words(text):
    return "".join(c for c in text.lower() if c.isalnum() or c.isspace())


def settled(desk):
    return words(desk.do("scratchpad.copy", clear=True))


def test_noise_gives_nothing_while_the_least_speech_arrives_whole(desk):
    desk.listen()
    desk.microphone.play(np.concatenate([room_noise(), typing(), cough(), silence(0.3)]))
    assert settled(desk) == ""
    assert not any(event["text"] for event in desk.events("dictation.partial"))

    desk.microphone.play(spoken("Thank you.") * 0.01)
    assert settled(desk) == "thank you"
    assert words(desk.screen.run("xclip", "-o", "-selection", "clipboard")) == "thank you"

    # The toggle comes with a syllable still to go.
    sound = spoken("Please book the helicopter")
    with desk.microphone.playing(sound, until=len(sound) / VOICE_RATE - 0.15):
        desk.do("dictation.toggle")
    assert settled(desk) == "please book the helicopter"


def test_a_correction_by_hand_outlives_later_partials_and_speech_lands_at_the_caret(desk):
    desk.type("Dear Sam. Regards")
    desk.press(*["Left"] * 8)
    desk.listen()
    with desk.microphone.playing(spoken("The parcel will arrive on Monday morning.")):
        desk.sees("$('.scratchpad .partial').innerText")
        desk.press("BackSpace")
        desk.type("antha,")

    assert settled(desk) == "dear samantha the parcel will arrive on monday morning regards"


def test_names_in_view_are_spelled_and_spoken_commands_wait_for_their_setting(desk, model):
    desk.do("entity.create", kind="text", text="Move the logs to ClickHouse")
    desk.listen()
    desk.speak("Send it.")
    assert settled(desk) == "send it"

    desk.do("dictation.hands_free", on=True)
    for line in ["Put it in click house today.", "This is wrong.", "Scratch that.", "This is right.", "Send it."]:
        desk.microphone.play(np.concatenate([silence(1), spoken(line)]))

    sent = desk.answered()["turns"][0]["text"]
    assert ("ClickHouse" in sent, words(sent).partition("today ")[2]) == (True, "this is right")
    assert "hands_free = true" in (desk.home / "config.toml").read_text()


@pytest.mark.both
def test_dictation_outlasts_a_muted_an_unplugged_and_a_changed_microphone(desk, microphone, request):
    request.addfinalizer(microphone.reset)
    desk.listen()
    microphone.run("pactl", "set-source-mute", "microphone", "1")
    desk.reads(".problem", "muted")
    microphone.run("pactl", "set-source-mute", "microphone", "0")
    desk.until(lambda: desk.status()["dictation"] == "listening")

    desk.speak("Good morning to you")
    with microphone.unplugged():
        desk.reads(".problem", "disconnected")
        desk.until(lambda: "morning" in desk.scratchpad())
    microphone.plug_in("headset")
    desk.until(lambda: "headset" in desk.do("dictation.devices")["names"])
    desk.sees("$('.scratchpad').dataset.dictation === 'listening'")
    desk.click(*desk.where(".scratchpad .devices"))
    desk.reads("#choices", "headset")
    desk.type("headset\n")
    desk.until(lambda: microphone.listeners() == ["headset"] and desk.status()["dictation"] == "listening")
    desk.speak("And good night.")

    assert settled(desk) == "good morning to you and good night"
    assert len(desk.events("dictation.connected")) == 1


def test_the_device_is_let_go_out_of_focus_and_a_toggle_from_outside_takes_it_again(desk):
    desk.evaluate("(yuu.releasedAfter = 100)", page="dictation")
    desk.sees("document.hasFocus()")
    assert desk.microphone.listeners() == ["microphone"]
    desk.screen.xdotool("windowminimize", desk.screen.window())
    desk.until(lambda: not desk.events("dictation.devices")[-1]["held"])
    desk.microphone.until_unheard()

    with desk.microphone.speaker() as speaker:
        desk.run("do", "dictation.toggle")
        speaker.until_sound()
    desk.speak("Remember the milk.")

    assert words(desk.run("do", "scratchpad.copy").stdout) == "remember the milk\n"
    assert len(desk.events("dictation.connected")) == 1


def test_when_the_service_dies_the_partial_is_kept_and_the_user_is_told(desk):
    desk.listen()
    with desk.microphone.playing(spoken("Elephants remember everything that they have ever seen.")):
        desk.until(lambda: any("remember" in event["text"] for event in desk.events("dictation.partial")))
        psutil.Process(desk.status()["pids"]["dictation"]).kill()

    assert "remember" in desk.until(desk.scratchpad)
    desk.reads("#notices", "Check the last words")


def test_another_machine_transcribes_and_what_it_fails_on_is_kept_even_over_a_reload(closed_desk, model):
    def reload_and_mend(connections):
        desk.do("probe.run", page="dictation", script="location.reload()")
        desk.until(lambda: len(desk.events("dictation.connected")) == connections)
        server.status = 200

    with speech_server() as server:
        closed_desk.environment["SPEECH_KEY"] = "sesame"
        closed_desk.use(model, f'[speech]\nbase_url = "{server.url}"\napi_key_env = "SPEECH_KEY"\n')
        server.status = 503
        desk = closed_desk.start()
        desk.listen()
        desk.speak("Anything at all.")
        desk.reads(".problem", "answered 503")
        desk.do("dictation.toggle")
        reload_and_mend(connections=2)

        assert desk.until(desk.scratchpad) == server.text
        assert server.requests[-1].authorization == "Bearer sesame"
        assert server.requests[-1].seconds >= len(spoken("Anything at all.")) / VOICE_RATE - 0.2

        server.status = 503
        desk.press("ctrl+shift+c")
        desk.reads(".call .phase", "Listening")
        desk.speak("And on a call.")
        reload_and_mend(connections=3)
        assert desk.until(lambda: desk.entities("conversation")[0]["text"]) == server.text
