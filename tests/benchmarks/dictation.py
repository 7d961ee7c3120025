"""From Enter to the final text, through the real window, against faster-whisper."""

import itertools
import statistics
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from faster_whisper import WhisperModel

from tests.benchmarks.clips import read_clips, word_errors
from tests.benchmarks.realtime_stt import realtime_stt
from tests.benchmarks.report import table
from tests.benchmarks.setting import closed_desk
from yuu_shell import threads
from yuu_shell.dictation.audio import RATE
from yuu_shell.runtimes.speech import QUICK, speech_model

_FRAMES = """new Promise((done) => {
    const began = performance.now();
    let frames = 0;
    (function pan() {
        document.getElementById("stage").dispatchEvent(new WheelEvent("wheel", {deltaX: 2, bubbles: true}));
        const took = performance.now() - began;
        took < 4000 ? requestAnimationFrame(pan, frames++) : done((1000 * frames) / took);
    })();
})"""


class Result(NamedTuple):
    seconds: float
    text: str
    first_partial: float = float("nan")


def add_arguments(parser):
    parser.add_argument("clips", type=Path, help="a folder of recordings, with a manifest.tsv")
    parser.add_argument("--language", default="en")
    parser.add_argument("--models", nargs="+", default=[QUICK, ""], help='"" is what Yuu chooses by itself')
    parser.add_argument("--pause", type=float, default=0.3, help="seconds from the last word to Enter")
    parser.add_argument("--every", type=int, default=1, help="take only every so many clips")
    parser.add_argument("--realtime-stt", action="store_true", help="with that peer too, which takes 1.5 GB")
    parser.add_argument("--long", type=int, default=0, metavar="N", help="also time N runs of two minutes")


def run(options):
    clips = read_clips(options.clips, options.language)[:: options.every]
    # The peer is told the language and has every core, in int8: each of those makes it faster than it comes.
    peer = WhisperModel(str(speech_model(QUICK, lambda _: None)), compute_type="int8", cpu_threads=threads.cores())
    pause = np.zeros(round(options.pause * RATE), np.float32)
    _transcribe(peer, clips[0].samples, options.language)
    theirs = [_transcribe(peer, np.concatenate([clip.samples, pause]), options.language) for clip in clips]
    rows, notes = [_row("faster-whisper, base", theirs, theirs, clips)], []
    if options.realtime_stt:
        with realtime_stt(options.language) as dictate:
            results = [Result(*dictate(clip.samples, options.pause)) for clip in clips]
        rows.append(_row("RealtimeSTT, base", results, theirs, clips))
    for model in options.models:
        name = f"Yuu, {model.rpartition('-')[2] or 'default'}"
        with closed_desk() as desk:
            desk.use(desk.model, f'[speech]\nmodel = "{model}"\n')
            desk.start().listen()
            ours = [_dictate(desk, clip.samples, pause, clip.begins) for clip in clips]
            rows.append(_row(name, ours, theirs, clips))
            notes.append(f"{name}: {_frame_rate(desk, clips):.0f} frames a second, panning while dictating")
            notes += [f"{name}: {_after_two_minutes(desk, clips, pause, options.long)}"] if options.long else []
    table(["", "Median", "90th percentile", "Sooner", "Word errors", "First partial"], rows)
    print(f"{len(clips)} clips", *notes, sep="\n")


def _row(name, results, theirs, clips):
    times, texts, partials = zip(*results, strict=True)
    median, partial = statistics.median(times), np.median(partials)
    sooner = statistics.median(result.seconds for result in theirs) / median
    spread = [f"{seconds * 1000:.0f} ms" for seconds in (median, np.percentile(times, 90))]
    return [name, *spread, f"{sooner:.1f}x", f"{word_errors(clips, texts):.1%}", f"{partial:.2f} s" * bool(partial > 0)]


def _dictate(desk, samples, pause, begins=0.0):
    """The clock starts before the key is pressed, and stops when the shell has the whole thought."""
    desk.microphone.play(np.concatenate([samples, pause]), RATE)
    pressed = time.time()
    desk.press("Return")
    [sent] = desk.until(lambda: [event for event in desk.events("thought.sent") if event["time"] > pressed])
    desk.until(lambda: not desk.status()["active_requests"])
    began = pressed - (len(samples) + len(pause)) / RATE + begins
    shown = [event["time"] for event in desk.events("dictation.partial") if event["time"] > began and event["text"]]
    result = Result(sent["time"] - pressed, sent["text"], min([*shown, sent["time"]]) - began)
    print(f"{result.seconds:.2f} s, first partial {result.first_partial:.2f} s: {result.text[:60]}", file=sys.stderr)
    return result


def _after_two_minutes(desk, clips, pause, runs):
    """Both end with the same five seconds, so that only what came before differs."""
    last = min(clips, key=lambda clip: abs(len(clip.samples) - 5 * RATE)).samples
    short, long, stream = [], [], itertools.cycle(clips)
    for _ in range(runs):
        before = np.zeros(0, np.float32)
        while len(before) + len(last) < 120 * RATE:
            before = np.concatenate([before, next(stream).samples])
        long.append(_dictate(desk, np.concatenate([before, last]), pause).seconds)
        short.append(_dictate(desk, last, pause).seconds)
    return f"{np.median(long) * 1000:.0f} ms after two minutes, {np.median(short) * 1000:.0f} ms after five seconds"


def _frame_rate(desk, clips):
    with desk.microphone.playing(np.concatenate([clip.samples for clip in clips])[: 8 * RATE], RATE):
        desk.until(lambda: desk.events("dictation.partial")[-1]["time"] > time.time() - 0.5)
        rate = desk.evaluate(_FRAMES)
    _dictate(desk, np.zeros(0, np.float32), np.zeros(RATE, np.float32))
    return rate


def _transcribe(peer, samples, language):
    started = time.perf_counter()
    text = "".join(segment.text for segment in peer.transcribe(samples, language=language)[0])
    return Result(time.perf_counter() - started, text)
