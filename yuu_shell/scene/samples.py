"""Made-up scenes, for the developer controls and the benchmarks."""

import math
import random

from yuu_shell.scene.entities import Entity, Link, Turn
from yuu_shell.scene.scene import Contents

_PROSE = (
    "plan budget river morning draft question garden signal window travel market letter winter camera bridge recipe "
    "meeting harbour pencil theory engine forest island ticket report season mirror ladder coffee museum orbit valley"
)


def cards(count: int) -> Contents:
    """A square of 240x140 notes of 20 words, each with its number."""
    words, columns, chance = _PROSE.split(), math.ceil(math.sqrt(count)), random.Random(count)

    def card(n: int) -> Entity:
        text = f"Card {n} " + " ".join(chance.choices(words, k=18))
        return Entity(f"card-{n}", "text", n % columns * 280, n // columns * 180, 240, 140, n, text=text)

    return Contents([card(n) for n in range(count)])


def tour() -> Contents:
    """A little of everything."""
    reply = (
        "Two days are enough for:\n\n1. **Alfama**, on foot\n2. The tower at Belém\n\n```python\nbudget = 900 / 2\n```"
    )
    entities = [
        Entity("trip", "group", -32, -32, 624, 424, title="Trip", color="5"),
        Entity("plan", "text", 0, 0, 240, 140, 1, text="## Lisbon in May\n- [x] Dates\n- [ ] Night train", color="4"),
        Entity("costs", "text", 320, 0, 240, 140, 2, text="| Item | Euros |\n|-|-|\n| Train | 180 |", weight=2),
        Entity("words", "text", 0, 220, 240, 140, 3, text="Obrigado 🙂\n\nありがとう\n\nشكراً جزيلاً"),
        Entity("map", "file", 320, 220, 240, 140, 4, title="map.png", address="pictures/map.png"),
        Entity("talk", "conversation", 680, -32, 480, 424, 5, title="What to see", session="tour"),
    ]
    links = [Link("a", "plan", "costs", "costs"), Link("b", "plan", "words"), Link("c", "costs", "talk", color="2")]
    return Contents(entities, [Turn("t", "talk", 0, "What should we see?", reply=reply, state="done")], links)
