"""The parking lot, where finished conversations wait, far from the work."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from yuu_shell.scene.changes import Edit
from yuu_shell.scene.entities import Box, Entity, Home
from yuu_shell.scene.grid import Grid
from yuu_shell.scene.placement import GAP

LOT = Box(0, 2_000_000, 3000, float("inf"))


def parked(cards: Collection[Entity], already: Collection[Entity]) -> Iterator[Edit]:
    """In rows, after the cards that are there. What lies in a group keeps its place in it."""
    groups = [card for card in cards if card.kind == "group" and not card.pinned]
    grid, holders, held_by = Grid(), {}, defaultdict(list)
    for card in (card for card in cards if not card.pinned):
        grid.add(card)
    for group in sorted(groups, key=lambda group: group.width * group.height):
        box = group.box
        holders.update({card.id: group.id for card in grid.within(box) if box != card.box and box.holds(card)})
    for card in cards:
        held_by[holders.get(card.id)].append(card)
    y = max((card.y for card in already if card.x == LOT.x), default=LOT.y)
    x = max((card.x + card.width + GAP for card in already if card.y + card.height > y), default=LOT.x)
    below = max((card.y + card.height + GAP for card in already), default=y)
    for card in held_by[None]:
        if x > LOT.x and x + card.width > LOT.x + LOT.width:
            x, y = LOT.x, below
        yield Edit(card.id, x, y, pinned=False, home=Home(card.x, card.y, card.pinned))
        for held in held_by[card.id]:
            yield Edit(held.id, x + held.x - card.x, y + held.y - card.y, home=Home(held.x, held.y, False))
        x, below = x + card.width + GAP, max(below, y + card.height + GAP)


def restored(cards: Iterable[Entity]) -> list[Edit]:
    return [Edit(card.id, card.home.x, card.home.y, pinned=card.home.pinned, home=None) for card in cards if card.home]
