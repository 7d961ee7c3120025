"""Frames a second while panning and zooming, against Excalidraw and tldraw."""

import functools
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import msgspec

from tests.benchmarks.report import table
from tests.benchmarks.setting import closed_desk
from yuu_shell import folders
from yuu_shell.scene import samples
from yuu_shell.scene.entities import bounds

PEERS = ("excalidraw", "tldraw")
# Three seconds of moving the camera before each frame: around a circle at 15 pixels a frame, or in and out by a fifth.
MOVE = """((x, y, zoom, zooming) => new Promise((done) => {
    let frames = 0;
    const began = performance.now();
    requestAnimationFrame(function step() {
        const took = performance.now() - began, turn = frames++ / 20, reach = zooming ? 0 : 300 / zoom;
        if (took > 3000) return done((frames - 1) * 1000 / took);
        look(x + reach * Math.sin(turn), y + reach * (1 - Math.cos(turn)) / 2,
             zoom * (zooming ? 1.1 - 0.1 * Math.cos(2 * turn) : 1), zooming);
        requestAnimationFrame(step);
    });
}))"""
# Yuu's page offers no way in, so it gets the wheel events that a hand would give it.
LOOK = """((x0, y0, zoom0) => { window.look = (x, y, zoom) => {
    const turn = (given) => stage.dispatchEvent(new WheelEvent("wheel", {clientX: 640, clientY: 400, ...given}));
    turn(zoom === zoom0 ? {deltaX: (x - x0) * zoom, deltaY: (y - y0) * zoom}
                        : {deltaY: -80 * Math.log2(zoom / zoom0), ctrlKey: true});
    [x0, y0, zoom0] = [x, y, zoom];
}; })"""


def add_arguments(parser):
    parser.add_argument("--cards", type=int, default=10_000)
    parser.add_argument("--zooms", type=float, nargs="+", default=[1, 0.6, 0.4, 0.3, 0.19, 0.1])
    parser.add_argument("--patience", type=float, default=60, help="seconds that a peer may take over one step")
    parser.add_argument("--alone", action="store_true", help="leave out the browser and the peers")


def run(options):
    contents = samples.cards(options.cards)
    x, y = bounds(contents.entities).centre

    def row(name, evaluate, prepare):
        cells = []
        for zoom in options.zooms:
            rates = []
            for zooming in ("false", "true"):
                prepare(zoom)
                time.sleep(1)
                rates.append(evaluate(f"{MOVE}({x}, {y}, {zoom}, {zooming})"))
            cells.append("{:.0f} / {:.0f}".format(*rates) if min(rates) > 10 else "{:.1f} / {:.1f}".format(*rates))
        print(name, cells, file=sys.stderr)
        return [name, *cells]

    with closed_desk(contents) as desk:

        def yuu(name, evaluate):
            def prepare(zoom):
                evaluate("new Promise((done) => setTimeout(done, 200))")
                desk.do("camera.set", x=x, y=y, zoom=zoom)
                evaluate(f"{LOOK}({x}, {y}, {zoom})")

            return row(name, evaluate, prepare)

        rows = [yuu("Yuu, its window", desk.start().evaluate)]
        desk.quit()
        if not options.alone:
            with _browser(desk.screen) as new_page, _peers() as address:
                with new_page(desk.launch("--headless").status()["canvas_url"]) as page:
                    desk.until(lambda: desk.events("canvas.drawn"))
                    rows.append(yuu("Yuu, Chromium", page.evaluate))
                # With more cards tldraw stalls so thoroughly that its page cannot be closed.
                for peer in (peer for peer in PEERS if peer != "tldraw" or options.cards <= 2000):
                    with new_page(f"{address}/{peer}.html") as page:
                        evaluate = functools.partial(_evaluate, page, options.patience)
                        try:
                            evaluate(f"load({msgspec.json.encode(contents.entities).decode()})")
                            rows.append(
                                row(f"{peer}, Chromium", evaluate, lambda z, e=evaluate: e(f"look({x}, {y}, {z})"))
                            )
                        except TimeoutError:
                            rows.append([f"{peer}, Chromium", *["stalled"] * len(options.zooms)])
    table([f"{options.cards:,} cards, pan / zoom", *(f"{zoom:.0%}" for zoom in options.zooms)], rows)


def _evaluate(page, patience, expression):
    from playwright import sync_api

    try:
        awaited = page.wait_for_function(f"(async () => [await {expression}])()", timeout=patience * 1000)
    except sync_api.TimeoutError as error:
        raise TimeoutError from error
    return awaited.json_value()[0]


@contextmanager
def _browser(screen):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), headless=False, args=flags, env=screen.environment
        )
        print(f"Chromium {browser.version}")

        def new_page(address):
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.goto(address)
            return page

        yield new_page


@contextmanager
def _peers():
    folder = folders.downloads() / "benchmark-peers"
    shutil.copytree(Path(__file__).with_name("peers"), folder, dirs_exist_ok=True)
    subprocess.run(["npm", "install", "--silent", "--legacy-peer-deps"], cwd=folder, check=True)
    build = [
        "--bundle",
        "--minify",
        "--outdir=built",
        "--conditions=production",
        "--loader:.woff2=file",
        "--log-level=error",
    ]
    subprocess.run(["npx", "esbuild", *(f"{peer}.js" for peer in PEERS), *build], cwd=folder, check=True)
    # Left to themselves, both fetch their fonts and icons from a CDN.
    shutil.copytree(folder / "node_modules/@tldraw/assets", folder / "built/tldraw", dirs_exist_ok=True)
    shutil.copytree(
        folder / "node_modules/@excalidraw/excalidraw/dist/prod/fonts", folder / "built/fonts", dirs_exist_ok=True
    )
    for peer in PEERS:
        (folder / f"built/{peer}.html").write_text(
            f'<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="{peer}.css">'
            f'<body><div style="position:fixed;inset:0"></div><script src="{peer}.js"></script>'
        )

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=folder / "built")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
