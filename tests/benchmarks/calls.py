"""From the end of speech to the first sound at the speaker, against the same three models run in sequence."""

import json
import statistics
import sys
import time
from contextlib import contextmanager, nullcontext
from pathlib import Path

import httpx2
import numpy as np
from faster_whisper import WhisperModel
from piper_tts import PiperVoice

from tests.benchmarks.bare_server import MODEL, bare_server
from tests.benchmarks.pipecat_call import pipecat
from tests.benchmarks.report import table
from tests.benchmarks.setting import closed_desk
from tests.rig.sound import VOICE_RATE, at_16k, spoken
from yuu_shell import threads
from yuu_shell.calls.words import SPOKEN
from yuu_shell.dictation.turn_taking import END
from yuu_shell.runtimes.speech import QUICK, speech_model
from yuu_shell.runtimes.voices import ENGLISH, voice_file

QUESTIONS = [
    "What is the capital of Portugal?",
    "Can you give me one good tip for sleeping better?",
    "How many legs does a spider have?",
    "What should I cook tonight with eggs and rice?",
    "Why is the sky blue?",
    "Is the moon larger than the earth?",
    "Please suggest a name for a small grey cat.",
]
ANSWER = "Well, that is a good question. I would start with the simplest thing that could work, and go on from there."
STORY = "The old lighthouse stood on a rock far out at sea and every night its keeper climbed the steps to the lamp. "
CUTS = ["Wait, that is not what I meant.", "Stop there, please.", "No, tell me something else.", "Hold on a moment."]
_LONGEST_REPLY = 80


def add_arguments(parser):
    parser.add_argument("--local", action="store_true", help="with SmolLM2-360M, in place of an instant model")
    parser.add_argument("--cuts", action="store_true", help="time how soon the voice stops, instead")
    parser.add_argument("--peers", nargs="*", default=["sequence", "pipecat"], choices=["sequence", "pipecat"])


def run(options):
    with closed_desk() as desk:
        if options.local:
            desk.configure(f'[agent]\nmodel = "{MODEL.name}"')
        desk.model.scripts += [[STORY * 4 if options.cuts else ANSWER]] * 100
        desk.start()
        if options.cuts:
            _report_cuts(desk)
            return
        with _call(desk):
            rows = {"Yuu": _answers(desk.microphone, "Yuu")}
        desk.quit()
        with bare_server() if options.local else nullcontext() as server:
            url = f"{server.url}/v1" if server else desk.model.url
            if "sequence" in options.peers:
                rows["In sequence"] = _in_sequence(desk.microphone, url)
            if "pipecat" in options.peers:
                with pipecat(desk.microphone, url, "fake", SPOKEN.text, END):
                    rows["Pipecat"] = _answers(desk.microphone, "Pipecat")
    ours = statistics.median(rows["Yuu"])
    table(
        ["", "Median", "Worst", "Yuu is sooner by"],
        [[name, *_spread(times), f"{statistics.median(times) / ours:.1f}x"] for name, times in rows.items()],
    )


def _spread(times):
    return [f"{seconds * 1000:.0f} ms" for seconds in (statistics.median(times), max(times))]


@contextmanager
def _call(desk):
    desk.do("call.start")
    desk.reads(".call .phase", "Listening")
    # A person takes a moment to begin.
    time.sleep(6)
    yield
    desk.do("call.end")


def _answers(microphone, name):
    times = []
    for question in QUESTIONS:
        microphone.play(spoken(question))
        ended = time.perf_counter()
        with microphone.speaker() as speaker:
            speaker.until_sound()
            times.append(time.perf_counter() - ended)
            speaker.until_quiet(2.3)
        print(f"{name}: {times[-1]:.2f} s", file=sys.stderr)
    return times


def _in_sequence(microphone, url):
    """It is handed the whole question as that ends, and is spared detecting the end and all transport of it."""
    whisper = WhisperModel(str(speech_model(QUICK, lambda _: None)), compute_type="int8", cpu_threads=threads.cores())
    voice = PiperVoice.load(Path(voice_file(ENGLISH, lambda _: None)))
    messages, times = [{"role": "system", "content": SPOKEN.text}], []
    for question in ["Hello there.", *QUESTIONS]:
        samples = at_16k(spoken(question))
        with microphone.speaker() as speaker:
            ended = time.perf_counter()
            time.sleep(END)
            heard = "".join(segment.text for segment in whisper.transcribe(samples, language="en")[0])
            messages.append({"role": "user", "content": heard})
            messages.append({"role": "assistant", "content": _reply(url, messages)})
            sound = np.concatenate([piece.audio_float_array for piece in voice.synthesize(messages[-1]["content"])])
            ready = time.perf_counter()
            # What the sound server adds, and the silence that the voice begins with.
            speaker.read(ready - ended)
            microphone.play(sound[:VOICE_RATE], sink="speaker")
            times.append(ready - ended + np.flatnonzero(abs(speaker.read(1)) > 0.01)[0] / 16_000)
        print(f"In sequence: {times[-1]:.2f} s", file=sys.stderr)
    return times[1:]


def _reply(url, messages):
    body = {"model": "fake", "messages": messages, "stream": True, "max_tokens": _LONGEST_REPLY}
    lines = httpx2.post(f"{url}/chat/completions", json=body, timeout=120, trust_env=False).text.splitlines()
    chunks = [json.loads(line[6:]) for line in lines if line.startswith("data: {")]
    return "".join(choice["delta"].get("content") or "" for chunk in chunks for choice in chunk["choices"])


def _report_cuts(desk):
    """From the user's first sound to the voice's last. The time that paplay takes to start counts against Yuu."""
    rows, microphone = [], desk.microphone
    for name, room in [("Headphones", nullcontext), ("Open speakers", microphone.open_speakers)]:
        with room(), _call(desk):
            microphone.play(spoken("Tell me a story."))
            times = [_cut(microphone, spoken(words)) for words in CUTS + CUTS[:2]]
        rows.append([name, *_spread(times)])
    table(["The voice stops after", "Median", "Worst"], rows)


def _cut(microphone, sound):
    with microphone.speaker() as speaker:
        speaker.until_sound()
        speaker.read(1.5)
        with microphone.playing(sound):
            lead = np.flatnonzero(abs(sound) > 0.01)[0] / VOICE_RATE
            took = len(speaker.until_quiet(0.6)) / 16_000 - lead
    print(f"{took:.2f} s", file=sys.stderr)
    return took
