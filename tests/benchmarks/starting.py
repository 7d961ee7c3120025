"""From `yuu` to a usable canvas, against a bare cefpython3 window."""

import os
import signal
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

from tests.benchmarks.report import table
from tests.benchmarks.setting import closed_desk
from tests.rig.program import YUU
from yuu_shell.runtimes.host import host_runtime
from yuu_shell.scene import samples
from yuu_shell.window.host import host_command, host_environment, host_python

RUNS = 7
BARE = """
import sys
from cefpython3 import cefpython as cef
class Handler:
    def OnTitleChange(self, title, **_):
        if title == "drawn": print(title, flush=True)
cef.Initialize({"remote_debugging_port": -1, "log_file": "/dev/null"}, dict.fromkeys(sys.argv[1:], ""))
place = cef.WindowInfo()
place.SetAsChild(0, [0, 0, 1280, 800])
page = "data:text/html,Hello<script>requestAnimationFrame(() => document.title = 'drawn')</script>"
cef.CreateBrowserSync(place, {}, page).SetClientHandler(Handler())
cef.MessageLoop()
"""


def add_arguments(parser):
    parser.add_argument("--bundle", action="store_true", help="dist/yuu against the checkout, and the quick commands")


def run(options):
    _bundle() if options.bundle else _against_a_bare_window()


def _against_a_bare_window():
    rows = []
    for count in (0, 10_000, 100_000):
        with closed_desk(samples.cards(count), YUU) as desk:
            desk.start().quit()
            bare, yuu = map(statistics.median, zip(*((_bare(desk), _yuu(desk)) for _ in range(RUNS)), strict=True))
        rows.append([f"{count:,}", f"{yuu * 1000:.0f} ms", f"{bare * 1000:.0f} ms", f"{yuu / bare:.1f}x"])
    table(["Cards", "Yuu", "Bare window", "Ratio"], rows)


def _bundle():
    """The two take turns, so that both meet the same load."""
    bundle = Path(__file__).parents[2] / "dist/yuu"
    ways = {"Checkout": (YUU, sys.executable), "Bundle": ([bundle / "yuu"], bundle / "python/bin/python3")}
    times = {name: defaultdict(list) for name in ways}
    with closed_desk(command=YUU) as desk:
        desk.start().quit()
        for _ in range(RUNS):
            for name, (desk.command, _) in ways.items():
                times[name]["Start"].append(_yuu(desk, wait=1.5))
        desk.start()
        for _ in range(3 * RUNS):
            for name, (yuu, python) in ways.items():
                times[name]["python -c pass"].append(_took(desk, python, "-c", "pass"))
                for quick in ("status", "do dictation.toggle", "scene"):
                    times[name][f"yuu {quick}"].append(_took(desk, *yuu, *quick.split()))
                desk.do("dictation.toggle")
    rows = [[what, *(f"{statistics.median(times[n][what]) * 1000:.0f} ms" for n in ways)] for what in times["Bundle"]]
    table(["", *ways], rows)


def _took(desk, *command):
    began = time.perf_counter()
    subprocess.run(command, env=desk.environment, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def _bare(desk):
    """To its first frame, with the same switches."""
    runtime = host_runtime(print)
    command = [*host_python(runtime), "-c", BARE, *host_command(runtime, gpu=False)[3:]]
    environment = {**desk.environment, **host_environment(runtime)}
    began = time.time()
    with subprocess.Popen(
        command,
        env=environment,
        cwd=desk.home,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as window:
        assert window.stdout.readline() == b"drawn\n"
        took = time.time() - began
        os.killpg(window.pid, signal.SIGKILL)
    return took


def _yuu(desk, wait=3):
    """To the first frame that has the scene in it. The benchmark keeps out of the way until then."""
    began = time.time()
    desk.spawn()
    time.sleep(wait)
    [drawn] = desk.attach(ready=True).events("canvas.drawn")
    desk.quit()
    return drawn["time"] - began
