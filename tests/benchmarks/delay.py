"""Yuu's own delay with four streams running: from Enter to the request, and from a token to its frame."""

import statistics
import time

import numpy as np

from tests.benchmarks.report import table
from tests.benchmarks.setting import closed_desk
from yuu_shell.scene.entities import Entity, Turn
from yuu_shell.scene.scene import Contents

ROUNDS, TOKENS = 15, 5
WATCH = """(() => {
    const now = () => performance.timeOrigin + performance.now();
    const card = document.querySelector('[data-id="c3"]');
    window.shown = {};
    addEventListener("keydown", (event) => (window.pressed = performance.timeOrigin + event.timeStamp), true);
    new MutationObserver(() => {
        for (const word of card.textContent.match(/w\\d+x/g) || []) {
            if (word in shown) continue;
            shown[word] = null;
            requestAnimationFrame(() => setTimeout(() => (shown[word] = now())));
        }
    }).observe(card, {subtree: true, childList: true, characterData: true});
    return now();
})()"""


class Beat:
    """In a script: a pause, which notes when it ended."""

    def __init__(self, seconds):
        self._seconds = seconds

    def wait(self):
        time.sleep(self._seconds)
        self.ended = time.time() * 1000


def run(_):
    cards = [
        Entity(f"c{n}", "conversation", -620 + 312 * n, -320, 300, 520, title=f"Card {n}", session=f"s{n}")
        for n in range(4)
    ]
    history = [Turn(f"t{card.id}", card.id, 0, "Hello", reply="Hello.", state="done") for card in cards]
    leaving, drawing = [], []
    with closed_desk(Contents(cards, history)) as desk:
        desk.use(desk.model, "window = 1_000_000")  # A request for a summary would take a turn's script.
        desk.start().where('[data-id="c3"] textarea')
        desk.evaluate(WATCH)

        def send(card, script):
            desk.model.scripts.append(script)
            desk.click(*desk.where(f'[data-id="c{card}"] textarea'))
            desk.type("Go on")
            time.sleep(0.1)
            desk.press("Return")
            desk.model.next_request()

        for lap in range(ROUNDS):
            for card in range(3):
                send(card, [step for n in range(150) for step in (Beat(0.02), f" word{n}")])
            arrival, beats = Beat(0), {f"w{lap * TOKENS + n}x": Beat(0.1 + n * 0.003) for n in range(TOKENS)}
            send(3, [arrival, *(step for word, beat in beats.items() for step in (beat, f" {word}")), Beat(0.1)])
            time.sleep(3)  # The rig keeps quiet meanwhile: its looks cost the shell time.
            desk.until(lambda: not desk.status()["active_requests"])
            pressed, shown = desk.evaluate("[window.pressed, window.shown]")
            leaving.append(arrival.ended - pressed)
            drawing += [shown[word] - beat.ended for word, beat in beats.items()]

    figures = [[statistics.median(times), np.percentile(times, 90)] for times in (leaving, drawing)]
    names = "From Enter to the request at the server", "From a token at the server to its frame, laid out", "In all"
    rows = zip(names, [*figures, np.sum(figures, axis=0)], strict=True)
    table(["", "Median", "90th percentile"], [[name, *(f"{ms:.1f} ms" for ms in row)] for name, row in rows])
