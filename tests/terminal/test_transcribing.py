import json
import subprocess

import av
import numpy as np
import pytest

from tests.rig.sound import VOICE_RATE, silence, spoken, write_wav
from tests.rig.speech_server import speech_server


def encode(path, codec, rate, layout, words="What is the weather like today?"):
    frame = av.AudioFrame.from_ndarray(spoken(words)[None], "flt", "mono")
    frame.sample_rate = VOICE_RATE
    with av.open(path, "w") as file:
        streams = [(file.add_stream(codec, rate, layout=layout), frame)] if codec else []
        if path.suffix == ".mp4":
            video = file.add_stream("mpeg4", 1, width=32, height=32)
            streams.append((video, av.VideoFrame(32, 32, "yuv420p")))
        for stream, content in streams:
            file.mux(stream.encode(content) + stream.encode(None))
    return path


def test_each_format_gives_the_same_line_and_a_file_without_sound_its_cause(yuu, tmp_path):
    kinds = [("wav", "pcm_s24le", 96_000, "5.1"), ("flac", "flac", 16_000, "mono"), ("mp3", "mp3", 44_100, "stereo")]
    kinds += [("m4a", "aac", 48_000, "stereo"), ("ogg", "libopus", 48_000, "mono"), ("mp4", "aac", 32_000, "stereo")]
    files = [encode(tmp_path / f"weather.{suffix}", *shape) for suffix, *shape in kinds]
    joined = tmp_path / "joined.mp3"
    other = encode(tmp_path / "other.mp3", "mp3", 22_050, "mono", "Remember the milk.")
    joined.write_bytes(files[2].read_bytes() + other.read_bytes())

    finished = yuu.run("transcribe", encode(tmp_path / "mute.mp4", None, 0, ""), *files, joined)

    mute, *lines, both = finished.stdout.lower().splitlines()
    assert (mute, finished.returncode) == ("", 1)
    assert "mute.mp4 has no sound" in finished.stderr
    assert ["weather like today" in line for line in lines] == [True] * len(files)
    assert "weather like today? remember the milk" in both


def test_long_speech_without_a_pause_loses_and_doubles_nothing_at_the_seams(yuu, tmp_path):
    things = [
        "garden",
        "river",
        "window",
        "mountain",
        "doctor",
        "kitchen",
        "bicycle",
        "letter",
        "island",
        "teacher",
        "market",
        "umbrella",
    ]
    lines = [spoken(f"and after that we all talked about the {thing}") for thing in things]
    sound = np.concatenate([np.concatenate([line, silence(0.08)]) for line in lines])

    finished = yuu.run("transcribe", write_wav(tmp_path / "long.wav", np.concatenate([sound, silence(40)])))

    heard = [word.strip(".,") for word in finished.stdout.lower().split()]
    assert [word for word in heard if word in things] == things
    assert heard.count("talked") == len(things)
    assert "Transcribing: 100%" in finished.stderr


@pytest.mark.parametrize(("setting", "expected"), [("", "es"), ('language = "de"', "de")])
def test_another_language_is_written_in_it_unless_one_is_fixed(yuu, tmp_path, setting, expected):
    def say(text):
        command = "espeak-ng", "-v", "es", "-s", "140", "--stdout", text
        return np.frombuffer(subprocess.run(command, capture_output=True).stdout[44:], "<i2") / 32768

    sound = np.concatenate(
        [say("Buenos días, mañana vamos a la playa con toda la familia."), silence(4), say("Bueno.")]
    )
    file = write_wav(tmp_path / "spanish.wav", sound)
    if not setting:
        assert "vamos a la playa" in yuu.run("transcribe", file).stdout
    with speech_server() as server:
        server.language = "es"
        yuu.configure(f'[speech]\nbase_url = "{server.url}"\n{setting}')
        assert json.loads(yuu.run("transcribe", "--json", file).stdout)["text"] == f"{server.text} {server.text}"
        languages = {request.seconds < 2: request.fields.get("language") for request in server.requests}
    assert languages == {False: expected.encode() if setting else None, True: expected.encode()}
