"""What the local model has to read anew on each of 50 turns, while the canvas changes."""

import statistics
import tempfile
from pathlib import Path

from tests.benchmarks.bare_server import MODEL, bare_server
from tests.benchmarks.report import table
from tests.rig.program import Program

TURNS, NOTES, SLACK = 50, 6, 100
PLACES = ["Lisbon", "Kyoto", "Oslo", "Lima", "Cairo", "Quebec", "Hanoi", "Perth", "Naples", "Dakar"]
TOPICS = ["a dish", "a museum", "a park", "a festival", "a street"]


def note(number):
    return (
        f"Day {number}: reach {PLACES[number % 10]} by {number % 12 + 1} o'clock, with {40 + number} euros for a room."
    )


def run(_):
    turns = []
    with tempfile.TemporaryDirectory() as scratch, Program(Path(scratch) / "home") as yuu, bare_server() as server:
        yuu.configure(f'[agent]\nmodel = "{MODEL.name}"')
        yuu.start("--headless")
        notes = [_put(yuu, number) for number in range(NOTES)]
        card, reply = "new", ""
        for number in range(1, TURNS + 1):
            changed = ""
            if number % 2 == 0:
                yuu.do("entity.delete", ids=[notes.pop(0)])
                notes.append(_put(yuu, NOTES - 1 + number // 2))
                changed = note(NOTES - 1 + number // 2)
            thought = f"In one sentence, name {TOPICS[number // 10 % 5]} in {PLACES[number % 10]}."
            allowed = sum(map(server.count, (thought, reply, changed))) + SLACK
            answer = yuu.json("ask", "--to", card, thought)
            card, reply = answer["conversation"], answer["reply"]
            *_, before, done = [{}, {}, *yuu.events("sidecar.done", "sidecar.compacted")]
            compacted = before.get("type") == "sidecar.compacted"
            read = done["prompt_tokens"] - done["cached_tokens"]
            turns.append({**done, "number": number, "read": read, "allowed": allowed, "compacted": compacted})

    plain = [turn for turn in turns[1:] if not turn["compacted"]]
    kinds = {
        "Canvas as before": [turn for turn in plain if turn["number"] % 2],
        "One note replaced": [turn for turn in plain if not turn["number"] % 2],
        "Compactions": [turn for turn in turns if turn["compacted"]],
    }
    rows = [_row(kind, some) for kind, some in kinds.items() if some]
    table(["Turns", "Count", "Uncached tokens: median", "Most", "Within the allowance", "First token: median"], rows)
    second, last = turns[1], turns[-1]
    for turn in (second, last):
        print(f"Turn {turn['number']}: {turn['prompt_tokens']} tokens, {turn['first_token_seconds'] * 1000:.0f} ms")
    print(f"Turn {TURNS} took {last['first_token_seconds'] / second['first_token_seconds']:.2f}x as long as turn 2")


def _put(yuu, number):
    return yuu.do("entity.create", text=note(number), x=-620 + 980 * (number % 2), y=-340 + 150 * (number % NOTES // 2))


def _row(kind, turns):
    read, within = [turn["read"] for turn in turns], sum(turn["read"] <= turn["allowed"] for turn in turns)
    first = statistics.median(turn["first_token_seconds"] for turn in turns)
    return [kind, len(turns), f"{statistics.median(read):.0f}", max(read), within, f"{first * 1000:.0f} ms"]
