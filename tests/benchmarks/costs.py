"""That cost follows the change and not the scene: a move, a click, a key, a search and a token."""

import statistics
import time

from msgspec.structs import replace

from tests.benchmarks.report import table
from tests.benchmarks.setting import closed_desk
from yuu_shell.scene import samples
from yuu_shell.scene.entities import Camera, Entity, Turn
from yuu_shell.scene.scene import Contents

RUNS = 15
# From the moment that the page gets the event to the start of the frame after the one that shows its result.
WATCH = """window.took = new Promise((done) => addEventListener({event!r}, ({{timeStamp}}) => {{
    const $ = (selector) => document.querySelector(selector);
    requestAnimationFrame(function look() {{
        requestAnimationFrame({shown} ? () => done(performance.now() - timeStamp) : look);
    }});
}}, {{once: true, capture: true}}))"""


def run(_):
    columns = {
        f"{count:,} cards, at {zoom:.0%}": _reactions(count, zoom)
        for count, zoom in [(100, 1), (100_000, 1), (100_000, 0.01)]
    }
    names = next(iter(columns.values()))
    table(
        ["Median, worst", *columns], [[name, *(_spread(times[name]) for times in columns.values())] for name in names]
    )
    table(["Turns before", "From the model's token to its frame"], [[f"{n:,}", _spread(_tokens(n))] for n in (0, 1000)])


def _spread(times):
    return f"{statistics.median(times):.1f}, {max(times):.0f} ms"


def _reactions(count, zoom):
    far = zoom < 1
    contents = replace(samples.cards(count), camera=Camera(44_000, 28_000, zoom) if far else Camera(400, 250))
    times = {"Move one card, in the shell": [], "Click selects": [], "Arrow key moves": [], "Search": []}
    with closed_desk(contents) as desk:
        desk.start()

        def timed(name, event, shown, act):
            desk.evaluate(f"({WATCH.format(event=event, shown=shown)}, 0)")
            act()
            times[name].append(desk.evaluate("window.took"))

        for run in range(RUNS):
            began = time.perf_counter()
            desk.do("entity.move", ids=["card-2"], dx=1, dy=0)
            times["Move one card, in the shell"].append((time.perf_counter() - began) * 1000)
            moved = "bar.style.transform + dots.style.left !== window.was"
            mark = "(window.was = bar.style.transform + dots.style.left)"
            desk.evaluate(mark)
            timed("Click selects", "mousedown", moved, lambda run=run: desk.click(340 + 280 * (run % 2), 400))
            desk.evaluate(mark)
            timed("Arrow key moves", "keydown", moved, lambda run=run: desk.press(["Right", "Left"][run // 2 % 2]))
            desk.press("ctrl+f")
            desk.sees("$('.picker[open]')")
            word = ["e", "c", "9", "h"][run % 4]
            timed("Search", "input", "$('.picker li')", lambda word=word: desk.type(word))
            desk.press("Escape")
    return times


def _tokens(turns):
    card = Entity("c", "conversation", -240, -300, 480, 440, title="Long", session="s")
    history = [
        Turn(str(n), "c", n, f"Thought {n}", reply="A **reply** of some length. " * 8, state="done")
        for n in range(turns)
    ]
    with closed_desk(Contents([card], history)) as desk:
        desk.use(desk.model, "window = 1_000_000")
        gates = [desk.model.gate() for _ in range(4 * RUNS)]
        desk.model.scripts.append(["Begun", *(step for n, gate in enumerate(gates) for step in (gate, f" w{n}."))])
        desk.start().sees("$('.conversation:not(.unfilled)')")
        desk.click(*desk.where(".conversation textarea"))
        desk.type("Go\n")
        desk.reads(".prose", "Begun")
        times = []
        for number, gate in enumerate(gates):
            shown = f"$('.turn:last-child').textContent.includes('w{number}.')"
            desk.evaluate(
                f"({WATCH.format(event='go', shown=shown)}.then(() => Date.now()), dispatchEvent(new Event('go')))"
            )
            time.sleep(0.05 + number % 17 / 1000)
            sent = time.time()
            gate.set()
            times.append(desk.evaluate("window.took") - sent * 1000)
    return times
