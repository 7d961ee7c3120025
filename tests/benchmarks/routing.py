"""How often routing is right with the smallest local model, and how long its preview takes."""

import asyncio
import json
import statistics
import time
from collections import Counter
from pathlib import Path

from tests.benchmarks.report import table
from tests.rig.orchestra import nothing, scene_for, thoughts_on
from yuu_shell.notices import Notices
from yuu_shell.orchestrator.relevance import Relevance
from yuu_shell.scene.entities import SCRATCHPAD
from yuu_shell.scene.text import rewrite
from yuu_shell.window.views import destination

CASES = Path(__file__).with_name("cases")


def add_arguments(parser):
    parser.add_argument("files", nargs="*", type=Path, default=sorted(CASES.glob("*.json")), help="of cases")
    parser.add_argument("--misses", action="store_true", help="list them; never do so for cases that are held out")


def run(options):
    asyncio.run(_run(options))


async def _run(options):
    relevance, columns = Relevance(Notices(), nothing), {}
    for file in options.files:
        right, total = columns[file.stem] = Counter(), Counter()
        for scene in json.loads(file.read_text())["scenes"]:
            for case in scene["cases"]:
                thoughts, _ = thoughts_on(
                    scene_for(scene["conversations"], case.get("weights"), case.get("out_of_view", ())), relevance
                )
                await thoughts.router.prepare()
                route = thoughts.route(case["thought"])
                presentation = "action" if route.action else "conversation"
                good = (route.conversation or "new", presentation) == (
                    case["expect"],
                    case.get("presentation", presentation),
                )
                total.update([case["kind"], "all"])
                right.update([case["kind"], "all"] * good)
                if options.misses and not good:
                    print(case, route)
    kinds = sorted({kind for _, total in columns.values() for kind in total}, key=lambda kind: (kind == "all", kind))
    table(["Right", *columns], [[kind, *(f"{r[kind]} of {t[kind]}" for r, t in columns.values())] for kind in kinds])
    await _preview(relevance, json.loads(options.files[0].read_text())["scenes"])


async def _preview(relevance, scenes):
    """Each letter of each thought, as it is typed."""
    known = [conversation for scene in scenes for conversation in scene["conversations"]]
    cards = [c | {"id": str(n), "title": f"{c['title']} {n}"} for n in range(200) for c in [known[n % len(known)]]]
    thoughts, _ = thoughts_on(scene := scene_for(cards), relevance)
    await thoughts.router.prepare()
    times = []
    for thought in [case["thought"] for case in scenes[0]["cases"]]:
        for length in range(1, len(thought) + 1):
            scene.edit([rewrite(scene.entities[SCRATCHPAD], thought[:length])])
            began = time.perf_counter()
            destination(thoughts)
            times.append((time.perf_counter() - began) * 1000)
    slow = statistics.quantiles(times, n=100)[-1]
    print(f"Preview with 200 in view: median {statistics.median(times):.1f} ms, 99th percentile {slow:.1f} ms")
