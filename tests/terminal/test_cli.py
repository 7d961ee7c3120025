import json
from concurrent.futures import ThreadPoolExecutor

import av
import numpy as np
import pytest

from tests.rig.sound import VOICE_RATE, spoken, write_wav


def test_ask_works_with_no_app_and_continues_next_time(yuu):
    first = yuu.run("ask", "Hello", "there")
    second = yuu.json("ask", "Again")

    assert (first.returncode, first.stdout) == (0, "You said: Hello there\n")
    assert second == second | {
        "presentation": "conversation",
        "route": "append",
        "reply": "You said: Again",
        "entities": [],
    }
    [card] = [entity for entity in yuu.json("scene")["entities"] if entity["id"] == second["conversation"]]
    assert [(turn["role"], turn["kind"]) for turn in card["turns"]] == [("user", "typed"), ("agent", "typed")] * 2


def test_several_commands_at_once_take_turns(yuu):
    with ThreadPoolExecutor(4) as terminals:
        ids = set(
            terminals.map(lambda n: yuu.run("do", "entity.create", f'{{"text": "{n}"}}').stdout.strip(), range(4))
        )

    assert ids == {entity["id"] for entity in yuu.json("scene")["entities"] if entity["kind"] == "text"}


@pytest.mark.parametrize("arguments", [["status"], ["events"], ["quit"], ["do", "dictation.toggle"]])
def test_these_never_start_the_app(yuu, arguments):
    finished = yuu.run(*arguments)
    assert (finished.returncode, finished.stdout) == (1, "")
    assert "not running" in finished.stderr


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["ask"], 2, "either as text or as a recording"),
        (["ask", " "], 2, "empty"),
        (["ask", "--to", "nobody", "Hello"], 1, 'no conversation "nobody"'),
        (["do", "camera.sett"], 2, "Did you mean camera.set?"),
        (["do", "camera.set", "{zoom"], 2, "not JSON"),
        (["do", "camera.set", '{"zoom": 0}'], 2, "$.zoom"),
        (["do", "camera.set", '{"x": NaN}'], 2, "not JSON"),
        (["do", "entity.select", '{"ids": ["nobody"]}'], 1, 'no entity "nobody"'),
        (["transcribe", "missing.wav"], 1, "No such file"),
        (["transcribe", "config.toml"], 1, "Give an audio file"),
    ],
)
def test_bad_input_names_the_cause_and_changes_nothing(yuu, arguments, code, words):
    finished = yuu.run(*arguments)

    assert (finished.returncode, finished.stdout) == (code, "")
    assert words in finished.stderr
    assert not list(yuu.home.glob("workspace*"))


def test_a_failed_ask_exits_with_the_cause_and_keeps_the_thought(yuu, model):
    model.scripts.append((500, "Oops"))
    finished = yuu.run("ask", "Keep me")

    assert (finished.returncode, "Oops" in finished.stderr) == (1, True)
    assert "Keep me" in yuu.run("scene").stdout


def test_a_reply_cannot_steer_the_terminal(yuu, model):
    model.scripts += [["\x1b]0;title\x07\x9b31m"]] * 2

    assert yuu.run("ask", "Hi").stdout == "\ufffd]0;title\ufffd\ufffd31m\n"
    assert "\x9b" not in yuu.run("ask", "--json", "Hi").stdout


def test_headless_introduces_itself_reports_and_quits(app):
    status = app.json("status")
    app.run("ask", "Hello")
    events = [json.loads(line) for line in app.run("events").stdout.splitlines()]

    assert status == status | {"ready": True, "dictation": "off", "call": None, "active_requests": 0}
    assert all(part in app.output.read_text() for part in (status["canvas_url"], "ssh -L", "yuu ask"))
    assert [event["type"] for event in events][-3:] == ["sidecar.tokens", "sidecar.done", "canvas.decision"]
    assert app.run().stdout.strip() == status["canvas_url"]
    app.quit()
    assert not (app.home / "running.json").exists()


def test_recordings_are_transcribed_and_asked(yuu, tmp_path):
    speech = spoken("What is the weather like today?")
    plain, silent = write_wav(tmp_path / "plain.wav", speech), write_wav(tmp_path / "silent.wav", speech * 0)
    with av.open(tmp_path / "a: stereo.m4a", "w") as container:
        stream = container.add_stream("aac", rate=44_100, layout="stereo")
        frame = av.AudioFrame.from_ndarray(np.stack([speech, speech]), "fltp", "stereo")
        frame.sample_rate = VOICE_RATE
        container.mux(stream.encode(frame) + stream.encode(None))

    lines = yuu.run("transcribe", plain, silent, tmp_path / "a: stereo.m4a").stdout.lower().splitlines()

    assert ["weather like today" in line for line in lines] == [True, False, True]
    assert lines[1] == ""
    assert "weather" in yuu.json("ask", "--audio", plain)["reply"]
    assert "No speech was heard" in yuu.run("ask", "--audio", silent).stderr


def test_doctor_passes_without_a_display_and_names_a_bad_setting(yuu):
    yuu.configure("")
    assert yuu.json("doctor")["ok"]

    yuu.configure('[agent]\nbackend = "openai"')
    finished = yuu.run("doctor")
    assert (finished.returncode, "needs a `model`" in finished.stdout) == (1, True)
