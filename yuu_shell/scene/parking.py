"""The parking lot, where finished conversations wait, far from the work."""

from collections.abc import Collection, Iterable, Iterator

from yuu_shell.scene.changes import Edit
from yuu_shell.scene.entities import Box, Entity, Home
from yuu_shell.scene.placement import GAP

LOT = Box(0, 2_000_000, 3000, float("inf"))


def parked(cards: Collection[Entity], already: Collection[Entity]) -> Iterator[Edit]:
    """In rows, after the cards that are there. What lies in a group keeps its place in it."""
    groups = [card for card in cards if card.kind == "group" and not card.pinned]
    holders = {
        card.id: group.id
        for group in sorted(groups, key=lambda group: group.width * group.height)
        for card in cards
        if not card.pinned and group.box != card.box and group.box.holds(card)
    }
    y = max((card.y for card in already if card.x == LOT.x), default=LOT.y)
    x = max((card.x + card.width + GAP for card in already if card.y + card.height > y), default=LOT.x)
    below = max((card.y + card.height + GAP for card in already), default=y)
    for card in (card for card in cards if card.id not in holders):
        if x > LOT.x and x + card.width > LOT.x + LOT.width:
            x, y = LOT.x, below
        yield Edit(card.id, x, y, pinned=False, home=Home(card.x, card.y, card.pinned))
        for held in (held for held in cards if holders.get(held.id) == card.id) if card.kind == "group" else ():
            yield Edit(held.id, x + held.x - card.x, y + held.y - card.y, home=Home(held.x, held.y, False))
        x, below = x + card.width + GAP, max(below, y + card.height + GAP)


def restored(cards: Iterable[Entity]) -> list[Edit]:
    return [Edit(card.id, card.home.x, card.home.y, pinned=card.home.pinned, home=None) for card in cards if card.home]
