"""The parking lot, where finished conversations wait, far from the work."""

from collections.abc import Collection, Iterable, Iterator

from yuu_shell.scene.changes import Edit
from yuu_shell.scene.entities import Box, Entity, Home
from yuu_shell.scene.placement import GAP

LOT = Box(0, 2_000_000, 3000, float("inf"))


def parked(cards: Iterable[Entity], already: Collection[Entity]) -> Iterator[Edit]:
    """In rows, after the cards that are there."""
    y = max((card.y for card in already), default=LOT.y)
    x = max((card.x + card.width + GAP for card in already if card.y + card.height > y), default=LOT.x)
    below = max((card.y + card.height + GAP for card in already), default=y)
    for card in cards:
        if x > LOT.x and x + card.width > LOT.x + LOT.width:
            x, y = LOT.x, below
        yield Edit(card.id, x, y, pinned=False, home=Home(card.x, card.y, card.pinned))
        x, below = x + card.width + GAP, max(below, y + card.height + GAP)


def restored(cards: Iterable[Entity]) -> list[Edit]:
    return [Edit(card.id, card.home.x, card.home.y, pinned=card.home.pinned, home=None) for card in cards if card.home]
