"""Spoken and typed turns on the local model: the first token, what is read anew, and the cost of a switch."""

import asyncio
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

from tests.benchmarks.bare_server import MODEL
from tests.benchmarks.conversation import PLACES, TOPICS, note
from tests.benchmarks.report import table
from tests.rig.calling import Phone
from yuu_shell.scene.entities import Entity, Turn
from yuu_shell.scene.scene import Contents, Scene

SHORT = 2


def add_arguments(parser):
    parser.add_argument("--long", type=int, default=20, help="exchanges in the long history")
    parser.add_argument("--turns", type=int, default=3, help="turns in a row of each kind")


def run(options):
    rows = []
    for exchanges in (SHORT, options.long):
        measured = defaultdict(list)
        for warms in (True, False):
            for first in ("typed", "spoken"):
                asyncio.run(_talk(measured, exchanges, first, warms, options.turns if warms else 0))
        rows += [_row(exchanges, name, turns) for name, turns in sorted(measured.items())]
    table(["History", "Turn", "Count", "Prompt tokens", "Uncached: median", "Most", "First token: median"], rows)


async def _talk(measured, exchanges, first, warms, turns):
    """Some turns of one kind, and then one of the other, on a server that has read neither."""
    second = "spoken" if first == "typed" else "typed"
    with tempfile.TemporaryDirectory() as scratch:
        async with Phone(Path(scratch), _scene(exchanges), model=MODEL.name) as phone:
            if not warms:
                phone.thoughts.agents.prefill = lambda *_: None

            async def ask(kind, number):
                thought = f"In one sentence, name {TOPICS[number % 5]} in {PLACES[number % 10]}."
                phone.line.ask(thought) if kind == "spoken" else phone.type(thought, "card")
                await phone.idle()
                assert not phone.events("sidecar.failed") + phone.events("sidecar.compacted")
                return phone.events("sidecar.done")[-1]

            async def switch(to):
                read = len(phone.events("sidecar.prefilled"))
                phone.call("card") if to == "spoken" else phone.line.hang_up()
                await phone.until(lambda: not warms or len(phone.events("sidecar.prefilled")) > read, 280)

            if first == "spoken":
                await switch(first)
            await ask(first, 0)
            for number in range(1, turns + 1):
                measured[f"{first}, after another"].append(await ask(first, number))
            await switch(second)
            measured[f"{second}, after a switch, {'warmed' if warms else 'cold'}"].append(await ask(second, turns + 1))


def _scene(exchanges):
    turns = [
        Turn(str(n), "card", 0, f"What is the plan for day {n}?", reply=note(n), state="done") for n in range(exchanges)
    ]
    return Scene(Contents([Entity("card", "conversation", 0, 0, 480, 440, title="A trip", session="trip")], turns))


def _row(exchanges, name, turns):
    read = [turn["prompt_tokens"] - turn["cached_tokens"] for turn in turns]
    first = statistics.median(turn["first_token_seconds"] for turn in turns)
    counts = len(turns), turns[-1]["prompt_tokens"], f"{statistics.median(read):.0f}", max(read)
    return [f"{exchanges} exchanges", name, *counts, f"{first * 1000:.0f} ms"]
