"""From pasting an address to its first picture, and what web pages cost in view and out of it."""

import statistics
import time
from contextlib import closing, suppress

import psutil

from tests.benchmarks.report import table
from tests.benchmarks.setting import closed_desk
from tests.rig.sites import Sites

SECONDS, PASTES = 6, 5
CLOCK = """(() => {
    const pen = CanvasRenderingContext2D.prototype, draw = pen.drawImage;
    addEventListener("paste", () => ((window.pasted = performance.now()), (window.took = 0)), true);
    pen.drawImage = function (picture, ...rest) {
        draw.call(this, picture, ...rest);
        if (!this.canvas.matches(".takes-pointer")) return;
        window.drawn++;
        // The bar at the top of the page is yellow.
        if (!window.took && this.getImageData(4, 4, 1, 1).data[2] < 99) window.took = performance.now() - window.pasted;
    };
})()"""


def run(_):
    with closing(Sites()) as sites, closed_desk() as desk:
        desk.start().evaluate(CLOCK)
        desk.click(640, 340)
        desk.copy(sites.url.encode())
        cold = [paste(desk) for _ in range(PASTES)]
        far = desk.do("web.open", address=f"{sites.url}/second")
        desk.do("entity.move", ids=[far], dx=9000, dy=0)
        desk.until(lambda: desk.entity(far)["title"])
        warm = [paste(desk) for _ in range(PASTES)]
        times = {"starts the browser": cold, "the browser is running": warm}
        rows = [[name, f"{statistics.median(ms):.0f}", f"{max(ms):.0f}"] for name, ms in times.items()]
        table(["Paste to first picture", "Median, ms", "Slowest"], rows)

        desk.do("entity.delete", ids=[far])
        rows = [["none", *cost(desk)]]
        id = desk.do("web.open", address=sites.url)
        rows.append(["a still one in view", *cost(desk)])
        desk.do("web.open", id=id, address=f"{sites.url}/moving")
        rows.append(["an animated one in view", *cost(desk)])
        for _ in range(7):
            last = desk.do("web.open", address=f"{sites.url}/moving")
            desk.until(lambda id=last: desk.entity(id)["title"])
        desk.do("camera.set", x=0, y=90_000, zoom=1)
        rows.append(["eight animated ones out of view", *cost(desk)])
        table(["Pages", "Browser, of one core", "Yuu", "Frames a second", "Browser, MB"], rows)


def paste(desk):
    desk.evaluate("window.took = 0")
    desk.press("ctrl+v")
    took = desk.sees("window.took")
    desk.press("Delete")
    time.sleep(1)
    return took


def cost(desk):
    time.sleep(5)
    pid = desk.status()["pids"].get("browser")
    browser = {psutil.Process(pid), *psutil.Process(pid).children(recursive=True)} if pid else set()
    yuu = {psutil.Process(desk.process.pid), *desk.descendants()} - browser
    desk.evaluate("window.drawn = 0")
    before = {process: sum(process.cpu_times()[:2]) for process in browser | yuu}
    time.sleep(SECONDS)
    used, memory = dict.fromkeys(before, 0), 0
    for process, earlier in before.items():
        with suppress(psutil.NoSuchProcess):
            used[process] = sum(process.cpu_times()[:2]) - earlier
    frames = desk.evaluate("window.drawn")
    for process in browser:
        with suppress(psutil.NoSuchProcess):
            memory += process.memory_full_info().pss
    shares = (f"{sum(map(used.get, group)) / SECONDS:.1%}" for group in (browser, yuu))
    return *shares, f"{frames / SECONDS:.0f}", f"{memory / 1e6:.0f}"
