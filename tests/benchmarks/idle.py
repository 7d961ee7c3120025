"""What an open Yuu costs while nobody uses it, with the local model loaded and the microphone muted."""

import time
from collections import Counter

import psutil

from tests.benchmarks.report import table
from tests.benchmarks.setting import closed_desk
from yuu_shell.scene import samples

SECONDS = 20
COUNT_FRAMES = """(window.drawn = 0, ((ask) => (window.requestAnimationFrame = (draw) => (window.drawn++, ask(draw))))(
    window.requestAnimationFrame.bind(window)), 0)"""


def run(_):
    with closed_desk(samples.cards(10_000)) as desk:
        desk.configure('[agent]\nmodel = "SmolLM2-360M"')
        desk.start().listen()
        desk.press("ctrl+shift+d")
        time.sleep(10)
        desk.evaluate(COUNT_FRAMES)
        names = {}
        for name, pid in desk.status()["pids"].items():
            names |= dict.fromkeys([psutil.Process(pid), *psutil.Process(pid).children(recursive=True)], name)
        used = Counter()
        for sign in (-1, 1):
            for process, name in names.items():
                used[name] += sign * sum(process.cpu_times()[:2])
            time.sleep(SECONDS if sign < 0 else 0)
        frames = desk.evaluate("window.drawn")
    table(
        ["Process", "Of one core"],
        [[name, f"{took / SECONDS:.1%}"] for name, took in [*used.items(), ("all", used.total())]],
    )
    print(f"{frames} frames in {SECONDS} s")
