"""From Enter to the reply's first word, against the same prompt sent cold to the same llama.cpp server."""

import json
import random
import statistics
import sys
import time

from tests.benchmarks.report import table
from tests.benchmarks.routing import CASES
from tests.benchmarks.setting import closed_desk
from tests.rig.program import YUU
from tests.rig.sound import VOICE_RATE, spoken

RUNS = 5
THOUGHT = (
    "Look over all of these notes of mine and tell me which of them you would deal with first this week, "
    "and why you would choose that one."
)


def run(_):
    rows, ratios = [], []
    with closed_desk(command=YUU) as desk:
        desk.configure('[agent]\nmodel = "SmolLM2-360M"')
        desk.start().listen()
        for number in range(RUNS):
            _new_view(desk, 2 * number)
            desk.speak(THOUGHT)
            time.sleep(0.3)
            warm, sent = _first_word(desk, lambda: desk.press("Return"))
            desk.press("ctrl+shift+d")
            # Other words, as many, which no slot has read. `yuu ask` gives nothing time to read ahead.
            _new_view(desk, 2 * number + 1)
            cold, cold_sent = _first_word(desk, lambda: desk.request(type="ask", text=THOUGHT))
            desk.listen()
            rows.append([f"{warm * 1000:.0f} ms", sent, f"{cold * 1000:.0f} ms", cold_sent])
            ratios.append(cold / warm)
            print(rows[-1], file=sys.stderr)
    table(["Spoken", "Tokens (cached)", "Cold", "Tokens (cached)"], rows)
    print(f"{statistics.median(ratios):.1f}x sooner, for a thought of {len(spoken(THOUGHT)) / VOICE_RATE:.1f} s")


def _new_view(desk, seed):
    desk.do("canvas.clear")
    desk.do("camera.set", x=0, y=0, zoom=1)
    scenes = json.loads((CASES / "tuning.json").read_text())["scenes"]
    prose = [turn["text"] for scene in scenes for card in scene["conversations"] for turn in card["turns"]]
    random.Random(seed).shuffle(prose)
    for note in range(6):
        text = " ".join(prose[note::6])[:790]
        desk.do("entity.create", text=text, x=-620 + note % 2 * 960, y=-300 + note // 2 * 180)


def _first_word(desk, send):
    began = time.time()
    send()
    [done] = desk.until(lambda: [event for event in desk.events("sidecar.done") if event["time"] > began], timeout=120)
    first = desk.events("sidecar.tokens")[-1]["time"]
    return first - began, f"{done['prompt_tokens']} ({done['cached_tokens']})"
