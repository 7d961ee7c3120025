"""Turns, dictation and calls at once, for long: memory, threads and file handles must stay flat."""

import itertools
import sys
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

import msgspec
import numpy as np
import psutil

from tests.benchmarks.report import table
from tests.benchmarks.setting import closed_desk
from tests.rig.processes import roles
from tests.rig.program import YUU
from tests.rig.sound import VOICE_RATE, silence, spoken
from yuu_shell.store.recovery import recover

SAMPLES = 200
TURNS_IN_A_CONVERSATION = 25
STAGES = {"after warm-up": (0.25, 0.4), "middle": (0.55, 0.7), "end": (0.85, 1)}
"""Each figure is the lower quartile of the samples in that part of the run, so that a call does not count as growth."""
# What may be added between the first stage and the last, besides the conversations themselves.
SLACK_MB, SLACK_SHARE, SLACK_THREADS, SLACK_FILES = 10, 0.05, 3, 3
BYTES_FOR_ONE_STORED = 5
"""Python holds a text that is not plain ASCII in two bytes and again as UTF-8; a checkpoint takes two more."""
SENTENCES = [
    "We should plan a weekend in Lisbon, and take the early train.",
    "Remind me what the budget for the kitchen was.",
    "The second chapter needs a better opening, and the third is too long, so let us move the storm to the end.",
    "Which of these would you try first?",
]
REPLY = (
    "Here are **three** ways to go about it:\n\n1. Start with the `smallest` part.\n2. Ask what it costs.\n"
    "3. Write it down.\n\n```python\nfor step in plan:\n    print(step)\n```\n\nThat was reply {}."
)


class Sample(NamedTuple):
    megabytes: float
    threads: int
    files: int


def add_arguments(parser):
    parser.add_argument("--turns", type=int, default=2000, help="typed ones; what is spoken adds more")
    parser.add_argument("--minutes", type=float, default=60, help="of audio, over which the turns are spread")


def run(options):
    with closed_desk(command=YUU) as desk, ThreadPoolExecutor(1) as mouth:
        replies, done = itertools.count(), threading.Event()
        desk.model.choose = lambda _: [f"{word} " for word in REPLY.format(next(replies)).split(" ")]
        desk.start().listen()
        before, talking = _lasting(desk), mouth.submit(_talk, desk, done)
        try:
            samples = _take_turns(desk, options, talking)
        finally:
            done.set()
        seconds, turns = talking.result(), [turn for card in desk.entities("conversation") for turn in card["turns"]]
        failures = [f"{name} was restarted" for process, name in before.items() if not process.is_running()]
        desk.quit()
        failures += filter(None, [desk.faults()])
        stored = len(msgspec.msgpack.encode(recover(desk.home / "workspace.zmap").scene.contents())) / 1e6
    thoughts = [turn for turn in turns if turn["role"] == "user"]
    heard = [turn["kind"] for turn in thoughts if not turn["text"].startswith("Thought")]
    print(
        f"{len(thoughts):,} turns, of which {heard.count('typed')} dictated and {heard.count('spoken')} on calls; "
        f"{seconds / 60:.1f} minutes of audio; {stored:.1f} MB of conversations\n"
    )
    failures += [] if heard else ["Nothing that was said was heard"]
    failures += _report(samples, stored)
    sys.exit("\n".join(failures) or None)


def _take_turns(desk, options, talking):
    samples, began, conversation = defaultdict(list), time.monotonic(), "new"
    for number in range(1, options.turns + 1):
        share = number / options.turns
        time.sleep(max(0, began + 60 * options.minutes * share - time.monotonic()))
        answer = desk.request(type="ask", text=f"Thought {number}: {SENTENCES[number % 4]}", to=conversation)[-1]
        conversation = answer["result"]["conversation"] if number % TURNS_IN_A_CONVERSATION else "new"
        desk.model.latest()
        if talking.done():
            talking.result()
        if number % max(1, options.turns // SAMPLES) == 0:
            for name, sample in _sample(desk).items():
                samples[name].append((share, sample))
        if number % max(1, options.turns // 10) == 0:
            print(f"{number:,} turns in {(time.monotonic() - began) / 60:.1f} minutes", file=sys.stderr)
    return samples


def _talk(desk, done):
    """Dictates, and now and then makes a call. Gives the seconds of audio."""
    seconds = 0
    for number, sentence in enumerate(itertools.cycle(SENTENCES)):
        if done.is_set():
            break
        place = number % 12
        if place == 9:
            desk.do("call.start", id=desk.until(lambda: desk.entities("conversation"))[-1]["id"])
        sound = np.concatenate([spoken(sentence), silence(4 if place >= 9 else 0.8)])
        desk.microphone.play(sound)
        seconds += len(sound) / VOICE_RATE
        if place == 11:
            desk.do("call.end")
        elif place < 9 and place % 2 == 0:
            desk.press("Return")
    return seconds


def _lasting(desk):
    return {process: role for process, role in roles(desk).items() if role != "other"}


def _sample(desk):
    found, renderers = defaultdict(list), iter(["canvas page", "dictation page"])
    for process, role in _lasting(desk).items():
        with suppress(psutil.NoSuchProcess):
            # Pages of libraries come and go with the kernel's cache, by more than the slack.
            memory = process.memory_info()
            sample = Sample((memory.rss - memory.shared) / 1e6, process.num_threads(), process.num_fds())
            found[next(renderers) if role == "renderer" else role].append(sample)
    return {name: Sample(*map(sum, zip(*each, strict=True))) for name, each in found.items()}


def _report(samples, stored):
    """The voice is a new process for each call, so it has no stages: only its most is told."""
    rows, failures = [], []
    first_stage, *_, last_stage = STAGES.values()
    conversations = BYTES_FOR_ONE_STORED * stored * (last_stage[0] - first_stage[0])
    for name, taken in samples.items():
        most = f"{max(sample.megabytes for _, sample in taken):.0f}"
        if name == "voice":
            rows.append([name, "", "", "", most])
            continue
        parts = [[sample for share, sample in taken if start < share <= end] for start, end in STAGES.values()]
        stages = [Sample(*np.percentile(part, 25, axis=0)) for part in parts]
        columns = [" / ".join(f"{value:.0f}" for value in values) for values in zip(*stages, strict=True)]
        rows.append([name, *columns, most])
        memory = SLACK_MB + SLACK_SHARE * stages[0].megabytes + conversations * (name == "shell")
        for what, first, last, slack in zip(
            Sample._fields, stages[0], stages[-1], (memory, SLACK_THREADS, SLACK_FILES), strict=True
        ):
            if last - first > slack:
                failures.append(f"{name}: {what} grew from {first:.0f} to {last:.0f}, where {slack:.0f} more may be")
    table([f"Process: {' / '.join(STAGES)}", "Private memory, MB", "Threads", "File handles", "Most MB"], rows)
    return failures
