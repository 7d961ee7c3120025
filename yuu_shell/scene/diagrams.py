"""Lays out boxes and the arrows between them."""

import math
from collections.abc import Sequence
from graphlib import TopologicalSorter

from yuu_shell.scene.entities import Entity, Link, Side, new_id
from yuu_shell.scene.placement import GAP
from yuu_shell.scene.scene import Contents

LINE, PADDING, TALLEST = 22, 30, 480
_NODE, _STRIDE = (176, 72), (288, 112)


def diagram(names: list[str], arrows: Sequence[tuple[str, str, str]]) -> Contents:
    """At the origin, in columns from left to right. An arrow is two of the names and a label."""
    columns = _columns(names, arrows)
    # A long, thin one is folded, so that it fits the view.
    across = 4 if len(columns) > 4 and all(len(column) == 1 for column in columns) else len(columns)
    height = max(_NODE[1], min(TALLEST, PADDING + LINE * math.ceil(max(map(len, names), default=0) / 15)))
    stride = _STRIDE[1] - _NODE[1] + height
    tallest, nodes = max(map(len, columns), default=0), {}
    for number, column in enumerate(columns):
        fold, place = divmod(number, across)
        for row, name in enumerate(column):
            x = (across - 1 - place if fold % 2 else place) * _STRIDE[0]
            y = round((fold + row + (tallest - len(column)) / 2) * (stride + GAP * (across < len(columns))))
            nodes[name] = Entity(new_id(), "text", x, y, _NODE[0], height, text=name)
    ranks = {name: number for number, column in enumerate(columns) for name in column}

    def link(a: str, b: str, label: str) -> Link:
        """One that goes back, or past a column, swings out, so that it does not run beneath a node."""
        direct = ranks[b] == ranks[a] + 1
        side: Side = "" if direct else "top" if ranks[b] > ranks[a] else "bottom"
        sides: tuple[Side, Side] = ("right", "left") if direct and across == len(columns) else (side, side)
        return Link(new_id(), nodes[a].id, nodes[b].id, label, "", *sides)

    return Contents(list(nodes.values()), links=[link(*arrow) for arrow in arrows])


def _columns(names: list[str], arrows: Sequence[tuple[str, str, str]]) -> list[list[str]]:
    """Each node comes after all that lead to it, but for a link that closes a loop."""
    leads_to: dict[str, set[str]] = {name: {name} for name in names}
    order = TopologicalSorter[str](dict.fromkeys(names, ()))
    for a, b, _ in arrows:
        if a not in leads_to[b]:
            order.add(b, a)
            for reached in (reached for reached in leads_to.values() if a in reached):
                reached |= leads_to[b]
    order.prepare()
    columns = []
    while column := order.get_ready():
        order.done(*column)
        columns.append(list(column))
    return columns
