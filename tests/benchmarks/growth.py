"""Each input at a usual size and at ten times that: the shell's processor time, and how far its memory rises.

Every figure is from a fresh `yuu --headless`, with a page connected, through the API that the command line uses.
"""

import asyncio
import json
import math
import random
import re
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

import aiohttp
import psutil
from PIL import Image

from tests.benchmarks.report import table
from tests.rig.fake_model import FakeModel
from tests.rig.files import node
from tests.rig.program import Program

_WORDS = re.findall(r"\w+", "Plan the night train to Lisbon, with a budget for museums, markets and a day by the river")
_INPUTS = {}


def _input(name, usual):
    """It prepares an input of a size, and gives the work that is measured."""
    return lambda prepare: _INPUTS.update({name: (usual, prepare)})


def _prose(length):
    chance = random.Random(length)
    lines = (
        " ".join(chance.choices(_WORDS, k=12)) + chance.choice([".\n\n", " **now**.\n- ", ". "])
        for _ in range(length // 40)
    )
    return "".join(lines)[:length]


def _file(app, name, text):
    (path := app.home / name).write_text(text)
    return partial(app.do, "canvas.import", path=str(path))


def _board(app, count, **more):
    """Linked notes, with a group around every tenth."""
    across = math.isqrt(count)
    nodes = [node(str(n), x=n % across * 280, y=n // across * 180, text=_prose(120), **more) for n in range(count)]
    nodes += [card | {"id": f"g{card['id']}", "type": "group", "width": 220} for card in nodes[::10]]
    edges = [{"fromNode": str(n), "toNode": str(n + 1)} for n in range(0, count - 1, 2)]
    return _file(app, "board.canvas", json.dumps({"nodes": nodes, "edges": edges}))


def _show(app, *ids):
    """Waits until a page that shows these up close has been brought up to date."""

    async def watch():
        url, secret = f"ws://127.0.0.1:{app.address.port}/socket", app.address.secret
        async with (
            aiohttp.ClientSession() as client,
            client.ws_connect(url, protocols=[secret], max_msg_size=0) as page,
        ):
            await page.send_json({"type": "watch", "ids": ids})
            while not (await page.receive_json())["seen"]:
                pass

    asyncio.run(watch())


def _ask(app, text, to=None):
    return app.request(type="ask", text=text, to=to)[-1]["result"]["conversation"]


@_input("A thought, characters", 5000)
def _(app, size):
    _ask(app, "Hello")
    return partial(_ask, app, _prose(size))


@_input("A reply, characters", 40_000)
def _(app, size):
    _ask(app, "Hello")
    app.model.scripts.append(re.findall("(?s).{1,4}", _prose(size)))
    return partial(_ask, app, "Go on", "new")


@_input("A conversation, turns", 40)
def _(app, size):
    turns = [{"role": role, "text": _prose(500)} for _ in range(size) for role in ("user", "agent")]
    _file(app, "talk.canvas", json.dumps({"nodes": [node("talk", yuu={"kind": "conversation", "turns": turns})]}))()
    return lambda: [_ask(app, "And then?", "talk") for _ in range(5)]


@_input("The memory, characters", 20_000)
def _(app, size):
    return lambda: (app.do("memory.save", text=_prose(size)), _ask(app, "Hello"))


@_input("Pasted Markdown, characters", 10_000)
def _(app, size):
    return lambda: _show(app, *app.do("entity.paste", text=_prose(size)))


@_input("Pasted brackets, characters", 10_000)
def _(app, size):
    return lambda: _show(app, *app.do("entity.paste", text="![" * (size // 2)))


@_input("A plan's section rewritten, characters", 9000)
def _(app, size):
    plan = app.do("plan.create", conversation=_ask(app, "Hello"))
    return lambda: [
        (app.do("plan.edit", id=plan, section="goal", text=_prose(size + n)), _show(app, plan)) for n in range(3)
    ]


@_input("A text file, bytes", 2_000_000)
def _(app, size):
    return _file(app, "log.csv", _prose(size))


@_input("A picture, pixels", 12_000_000)
def _(app, size):
    Image.radial_gradient("L").resize([math.isqrt(size)] * 2).convert("RGB").save(
        path := app.home / "a.png", compress_level=1
    )
    return partial(app.do, "canvas.import", path=str(path))


_input("A canvas imported, cards", 10_000)(_board)
_input("A parked canvas imported, cards", 5000)(partial(_board, yuu={"parked": True}))


def _on_all(command, **arguments):
    @_input(f"`{command}` on all, cards", 10_000)
    def _(app, size):
        _board(app, size)()
        app.do("select.all")
        return partial(app.do, command, **arguments)


_on_all("entity.move", dx=8, dy=8)
_on_all("entity.color", color="1")
_on_all("search", text="river budget")
_on_all("canvas.export", path="out.canvas")
for _command in ("entity.tidy", "entity.duplicate", "entity.copy", "entity.delete", "snapshot.save", "context.show"):
    _on_all(_command)


def _measure(prepare, size):
    with tempfile.TemporaryDirectory() as folder, closing(FakeModel()) as model, Program(Path(folder) / "home") as app:
        app.use(model)
        app.model = model
        work, shell = prepare(app.start("--headless"), size), psutil.Process(app.process.pid)
        app.status()
        Path(f"/proc/{shell.pid}/clear_refs").write_text("5")
        memory, began = shell.memory_info().rss, sum(shell.cpu_times()[:4])
        work()
        app.status()
        peak = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{shell.pid}/status").read_text())[1]) << 10
        return sum(shell.cpu_times()[:4]) - began, (peak - memory) / 2**20


def add_arguments(parser):
    parser.add_argument("words", nargs="*", help="only the inputs that have one of these in their names")


def run(options):
    rows = []
    for name, (usual, prepare) in _INPUTS.items():
        if any(word in name for word in options.words or [""]):
            (time, memory), (more_time, more_memory) = (_measure(prepare, size) for size in (usual, 10 * usual))
            rows.append([name, f"{usual:,}", f"{time:.2f}", f"{more_time:.2f}", f"{memory:.0f}", f"{more_memory:.0f}"])
    table(["Input", "Usual size", "Seconds", "At 10x", "MB", "At 10x"], rows)
