"""`yuu transcribe` against a faster-whisper script, each as a whole process and with the same model."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.benchmarks.clips import Clip, read_clips, word_errors
from tests.benchmarks.report import table
from tests.rig.program import Program
from tests.rig.sound import write_wav
from yuu_shell import threads
from yuu_shell.dictation.audio import RATE
from yuu_shell.runtimes.speech import QUICK, speech_model

# faster-whisper 1.2.1 passes an option that PyAV 19 no longer has.
_PEER = """import sys, av, faster_whisper
av.open = lambda file, mode, metadata_errors, real=av.open: real(file, mode)
model = faster_whisper.WhisperModel(sys.argv[1], compute_type="int8", cpu_threads=int(sys.argv[2]))
for file in sys.argv[3:]:
    print("".join(segment.text for segment in model.transcribe(file)[0]))"""
# A child would count the memory of this large process, which it starts as a copy of.
_PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def add_arguments(parser):
    parser.add_argument("clips", type=Path, help="a folder of recordings, with a manifest.tsv")
    parser.add_argument("--minutes", type=int, default=60, help="the length of the long file")


def run(options):
    clips, rows = read_clips(options.clips, "en"), []
    with tempfile.TemporaryDirectory() as scratch, Program(Path(scratch) / "home") as yuu:
        yuu.configure(f'[speech]\nmodel = "{QUICK}"')
        peer = [sys.executable, "-c", _PEER, str(speech_model(QUICK, lambda _: None)), str(threads.cores())]
        files = [options.clips / clip.name for clip in clips]
        times = max(1, round(options.minutes * 60 * RATE / sum(len(clip.samples) for clip in clips)))
        whole = np.concatenate([clip.samples for clip in clips] * times)
        long = Clip("", whole, " ".join(clip.transcript for clip in clips * times), 0)
        for name, runs, truth in [
            ("One clip", [[file] for file in files[::3]], clips[::3]),
            (f"{len(files)} clips at once", [files], clips),
            (f"{len(whole) / RATE / 60:.0f} minutes", [[write_wav(Path(scratch) / "long.wav", whole, RATE)]], [long]),
        ]:
            ours = _measure([*yuu.command, "transcribe"], runs, truth, yuu.environment)
            theirs = _measure(peer, runs, truth, os.environ)
            rows.append([name, ours[1], theirs[1], f"{theirs[0] / ours[0]:.1f}x"])
            print(*rows[-1], sep=" | ", file=sys.stderr)
    table(["Time, memory, word errors", "Yuu", "faster-whisper", "Faster"], rows)


def _measure(command, runs, truth, environment):
    times, peaks, texts = [], [], []
    for files in runs:
        began = time.perf_counter()
        whole = [sys.executable, "-c", _PEAK, *command, *files]
        *lines, peak = subprocess.run(whole, env=environment, capture_output=True, check=True).stdout.splitlines()
        times.append(time.perf_counter() - began)
        peaks.append(int(peak) >> 10)
        texts += [line.decode() for line in lines]
    seconds = statistics.median(times)
    return seconds, f"{seconds:.2f} s, {max(peaks)} MB, {word_errors(truth, texts):.1%}"
