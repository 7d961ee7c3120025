"""What becomes of sound, with the real voice detector and the real Whisper."""

import asyncio
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rig.sound import at_16k, cough, room_noise, silence, spoken, typing
from yuu_shell.dictation.audio import FRAME, RATE
from yuu_shell.dictation.messages import Loaded
from yuu_shell.dictation.models import Models
from yuu_shell.dictation.recogniser import Job
from yuu_shell.dictation.repeats import without_repeats
from yuu_shell.dictation.segmenter import Segmenter
from yuu_shell.dictation.speaker import Speaker
from yuu_shell.dictation.vocabulary import Vocabulary
from yuu_shell.dictation.voice_activity import VoiceActivity
from yuu_shell.dictation.whisper import Whisper
from yuu_shell.orchestrator.names import names_in
from yuu_shell.runtimes.speech import QUICK, speech_model
from yuu_shell.settings import SpeechSettings


@pytest.fixture(scope="module")
def whisper():
    return Whisper(speech_model(QUICK, lambda _: None), 1, 1)


def hear(whisper, sound, **settings):
    speaker, segmenter, voice = Speaker(SpeechSettings(**settings)), Segmenter(), VoiceActivity()
    samples = np.pad(at_16k(sound), RATE)
    frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME)
    utterances = [segmenter.push(frame, voice.probability(frame)) for frame in frames]
    return " ".join(speaker.said(whisper.transcribe(speaker.job(u))) for u in utterances if u).strip()


@pytest.mark.parametrize("gain", [1, 0.05, 0.003])
def test_a_single_word_arrives_however_quiet(whisper, gain):
    assert "tomorrow" in hear(whisper, spoken("Tomorrow.") * gain).lower()


@pytest.mark.parametrize("gain", [1, 0.02])
@pytest.mark.parametrize("sound", [cough, room_noise, typing])
def test_what_is_not_speech_gives_no_text(whisper, sound, gain):
    assert hear(whisper, sound() * gain) == ""


def test_a_name_is_spelled_as_the_vocabulary_has_it_and_only_where_it_was_said(whisper):
    sound, names = spoken("The retry budget is in click house."), ("retry_budget", "ClickHouse", "Redis", "Budapest")

    assert hear(whisper, sound, vocabulary=names) == "The retry_budget is in ClickHouse."
    assert hear(whisper, spoken("The red bus is on its way."), vocabulary=names) == "The red bus is on its way."


def test_a_long_piece_that_runs_out_of_tokens_is_read_on_from_there(monkeypatch):
    whisper = Whisper(speech_model(QUICK, lambda _: None), 1, 1, thorough=True)
    monkeypatch.setattr("yuu_shell.dictation.whisper._MOST_TOKENS", 40)
    things = ["garden", "river", "window", "mountain", "doctor", "kitchen"]
    lines = [f"On day {day} we all talked about the {thing}." for day, thing in enumerate(things, 2)]
    sound = np.concatenate([part for line in lines for part in (spoken(line), silence(0.5))])

    text = whisper.transcribe(Job(at_16k(sound), "en")).text.lower()

    assert re.findall("|".join([*things, "talked"]), text) == [word for thing in things for word in ("talked", thing)]


async def test_a_new_vocabulary_or_voice_does_not_load_the_model_again():
    said = asyncio.Queue()
    models = Models(said.put_nowait, print)
    models.configure(SpeechSettings(QUICK), load_now=True)
    assert await said.get() == Loaded()

    models.configure(SpeechSettings(QUICK, vocabulary=("aiortc",), voice="other"), load_now=True)

    assert said.get_nowait() == Loaded()


def test_a_recogniser_that_only_echoes_its_prompt_changes_nothing():
    text = "We met at the graph on a wall."
    assert Vocabulary(["Grafana", "Kubernetes"]).correct(text, lambda _: "Kubernetes. Thank you.") == text


def test_names_are_found_among_ordinary_words():
    texts = ["Ask Ljubljana about getUserMedia and `aiortc`. Then fix retry_budget, in utf8.", "# Grafana", "- Buy it"]
    assert names_in(texts) == ["Ljubljana", "getUserMedia", "aiortc", "retry_budget", "utf8", "Grafana"]


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("So I said " + "and then I " * 9 + "and", "So I said and then I"),
        ("It is a good idea. It is a good idea. Go on.", "It is a good idea. Go on."),
        ("はい" + "ありがとう" * 6, "はいありがとう"),
        ("No, no, no. Thank you, thank you.", "No, no, no. Thank you, thank you."),
        ("Dial 5 5 5 5 5 5 5 5.", "Dial 5 5 5 5 5 5 5 5."),
    ],
)
def test_a_loop_stands_once_and_what_people_repeat_stays(written, kept):
    assert without_repeats(written) == kept


@given(st.lists(st.sampled_from(["so", "we", "go", "on,", "it."]), max_size=40))
def test_taking_out_repeats_loses_no_word_altogether_and_leaves_none(words):
    kept = without_repeats(" ".join(words))

    assert {word.strip(",.") for word in kept.split()} == {word.strip(",.") for word in words}
    assert without_repeats(kept) == kept
