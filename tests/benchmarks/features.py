"""Each feature through the window, a browser and the command line, on a small canvas and a large one."""

import json
import random
import statistics
import subprocess
import sys
import time
from collections import defaultdict

from tests.benchmarks.report import table
from tests.benchmarks.setting import closed_desk
from tests.benchmarks.working_canvas import working_canvas
from tests.rig import files
from tests.rig.browser import BrowserDesk
from tests.rig.desk import Desk
from tests.rig.program import YUU

SIZES = {"small": 5, "large": 1000}
# From the page getting the event to the frame after the last change that comes of it.
WATCH = """import("./socket.js").then(({socket}) => {
    let began = 0, last = 0;
    const changed = () => requestAnimationFrame(() => requestAnimationFrame(() => (last = performance.now())));
    addEventListener("keydown", (event) => /^(Control|Shift|Alt)$/.test(event.key) || (began = event.timeStamp), true);
    socket.addEventListener("message", ({data}) => data.includes(",") && changed());
    new MutationObserver(changed).observe(document.body, {subtree: true, childList: true, attributeFilter: ["open"]});
    window.settled = (awaited) => new Promise((done) => {
        const asked = performance.now();
        (function look() {
            const quiet = performance.now() - Math.max(asked, last) > 300;
            quiet && (last > began || !awaited) ? done(last - began) : setTimeout(look, 50);
        })();
    });
})"""


def add_arguments(parser):
    parser.add_argument("--through", nargs="+", choices=["window", "browser", "terminal"])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seed", type=int, default=random.randrange(10_000), help="by default, a new canvas each run")


def run(options):
    ways = options.through or ["window", "browser", "terminal"]
    print(f"Seed {options.seed}. The median and the worst of {options.runs}, in ms.\n")
    scenes = {size: working_canvas(topics, options.seed) for size, topics in SIZES.items()}
    desks = {way: kind for way, kind in [("window", Desk), ("browser", BrowserDesk)] if way in ways}
    if desks:
        _show(
            {
                f"{way}, {size}": _by_key(kind, scene, options.runs)
                for way, kind in desks.items()
                for size, scene in scenes.items()
            }
        )
    if "terminal" in ways:
        _show(
            {
                f"{'running' if running else 'alone'}, {size}": _by_command(scene, running, options.runs)
                for running in (True, False)
                for size, scene in scenes.items()
            }
        )


def _show(columns):
    def cell(times):
        return f"{statistics.median(times):,.0f} ({max(times):,.0f})" if times else ""

    names = next(iter(columns.values()))
    table(["", *columns], [[name, *(cell(times[name]) for times in columns.values())] for name in names])


def _by_key(kind, scene, runs):
    times = defaultdict(list)
    with closed_desk(scene, kind=kind) as desk:
        desk.start().evaluate(WATCH)

        def timed(name, key):
            desk.evaluate("settled(false)")
            desk.press(key)
            desk.status()  # The shell answers once it has done the work.
            times[name].append(desk.evaluate("settled(true)"))

        def choose(id):
            desk.press("Escape", "Escape")
            desk.do("camera.fit", ids=[id])
            desk.do("entity.select", ids=[id])

        def from_palette(name, words):
            desk.press("ctrl+k")
            desk.sees("$('.picker[open]')")
            desk.type(words)
            timed(name, "Return")

        for run in range(runs):
            choose(f"talk-{run}")
            timed("Open the palette", "ctrl+k")
            desk.press("Escape", "ctrl+f")
            desk.sees("$('.picker[open]')")
            desk.type("harbou")
            timed("Search", "r")
            timed("Go to a hit", "Return")
            choose(f"talk-{run}")
            timed("Step the weight", "ctrl+w")
            timed("Duplicate a conversation", "ctrl+d")
            timed("Undo that", "ctrl+z")
            choose(f"talk-{run}")
            timed("Make a plan", "ctrl+p")
            choose(f"talk-{run}")
            timed("Park", "ctrl+e")
            desk.press("Escape", "Escape")
            timed("New note", "ctrl+shift+n")
            timed("Type a letter", "a")
            choose(f"talk-{run + 1}")
            desk.do("entity.select", ids=[])
            desk.do("entity.write", id="scratchpad", text="And what would that cost in winter?")
            timed("Send, to the whole reply", "Return")
            desk.press("Escape", "Escape")
            desk.copy(files.picture(size=(3000, 2000 + run)), "image/png")
            timed("Paste a photo", "ctrl+v")
            timed("Open the inspector", "ctrl+shift+i")
            desk.press("ctrl+shift+i")
            from_palette("Open the settings", "settings")
            desk.press("Escape", "Escape")
            from_palette("Change the theme", "dark theme")
            desk.press("Escape", "Escape")
            timed("Zoom to everything", "ctrl+1")
            timed("Select all", "ctrl+a")
            timed("Move all", "Right")
            timed("Copy all", "ctrl+c")
            timed("Delete all", "Delete")
            assert not desk.entities("text")
            timed("Undo all", "ctrl+z")
        assert not desk.faults()
    return times


def _by_command(scene, running, runs):
    times = defaultdict(list)
    with closed_desk(scene, YUU) as desk:

        def timed(name, *arguments, command=YUU):
            began = time.perf_counter()
            subprocess.run([*command, *arguments], env=desk.environment, cwd=desk.home, check=True, capture_output=True)
            times[name].append((time.perf_counter() - began) * 1000)

        def do(command, **arguments):
            timed(f"do {command}", "do", command, json.dumps(arguments))

        if running:
            desk.launch("--headless")
        for run in range(runs):
            timed("python -c pass", "-c", "pass", command=[sys.executable])
            timed("--help", "--help")
            if running:
                timed("status", "status")
                timed("events", "events")
            timed("scene", "scene")
            timed("scene --json", "scene", "--json")
            timed("ask --dry-run", "ask", "--dry-run", "What would that cost in winter?")
            timed("ask", "ask", "--to", f"talk-{run}", "And in summer?")
            do("entity.create", text="A note")
            do("search", text="harbour")
            do("snapshot.save")
            timed("export", "export", f"{run}.canvas")
            timed("import", "import", "0.canvas")
            if running:
                do("undo")
            else:
                do("snapshot.restore", name=desk.json("do", "snapshot.list")[0]["name"])
    return times
