"""From Enter to the final text, through the real window, against faster-whisper."""

import statistics
import sys
import time
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel

from tests.benchmarks.clips import read_clips, word_errors
from tests.benchmarks.report import table
from tests.benchmarks.setting import closed_desk
from tests.rig.program import YUU
from yuu_shell import threads
from yuu_shell.dictation.audio import RATE
from yuu_shell.runtimes.speech import DEFAULT, speech_model


def add_arguments(parser):
    parser.add_argument("clips", type=Path, help="a folder of recordings, with a manifest.tsv")
    parser.add_argument("--language", default="en")
    parser.add_argument("--model", default=DEFAULT)
    parser.add_argument("--pause", type=float, default=0.3, help="seconds from the last word to Enter")


def run(options):
    clips = read_clips(options.clips, options.language)
    folder = speech_model(options.model, lambda _: None)
    # The peer is told the language and has every core, in int8: each of those makes it faster than it comes.
    peer = WhisperModel(str(folder), compute_type="int8", cpu_threads=threads.cores())
    _transcribe(peer, clips[0].samples, options.language)
    ours, theirs = [], []
    with closed_desk(command=YUU) as desk:
        desk.use(desk.model, f'[speech]\nmodel = "{options.model}"\nlanguage = "{options.language}"\n')
        desk.start().listen()
        for clip in clips:
            samples = np.concatenate([clip.samples, np.zeros(round(options.pause * RATE), np.float32)])
            ours.append(_dictate(desk, samples))
            theirs.append(_transcribe(peer, samples, options.language))
            print(f"{clip.name}: {ours[-1][0]:.2f} s against {theirs[-1][0]:.2f} s", file=sys.stderr)

    def row(name, results):
        times, texts = zip(*results, strict=True)
        median, slow = statistics.median(times), np.percentile(times, 90)
        return [name, f"{median * 1000:.0f} ms", f"{slow * 1000:.0f} ms", f"{word_errors(clips, texts):.1%}"]

    table(["", "Median", "90th percentile", "Word errors"], [row("Yuu", ours), row("faster-whisper", theirs)])
    ratio = statistics.median(t for t, _ in theirs) / statistics.median(t for t, _ in ours)
    print(f"{ratio:.1f}x sooner at the median, on {len(clips)} clips")


def _dictate(desk, samples):
    """The clock starts before the key is pressed, and stops when the shell has the whole thought."""
    desk.microphone.play(samples, RATE)
    pressed = time.time()
    desk.press("Return")
    [sent] = desk.until(lambda: [event for event in desk.events("thought.sent") if event["time"] > pressed])
    desk.until(lambda: not desk.status()["active_requests"])
    return sent["time"] - pressed, sent["text"]


def _transcribe(peer, samples, language):
    started = time.perf_counter()
    text = "".join(segment.text for segment in peer.transcribe(samples, language=language)[0])
    return time.perf_counter() - started, text
