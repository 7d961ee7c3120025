"""The entities that an agent puts on the canvas, and its edits of those that are there."""

import math
import re
from collections.abc import Sequence
from graphlib import TopologicalSorter
from itertools import pairwise

import msgspec
from msgspec.structs import replace

from yuu_shell.scene.changes import Edit
from yuu_shell.scene.entities import Box, Entity, Link, Side, Written, bounds, new_id
from yuu_shell.scene.placement import GAP, SIZES, in_the_way
from yuu_shell.scene.scene import Contents, Scene
from yuu_shell.scene.tables import row_text, table_rows, table_text
from yuu_shell.scene.text import fenced, join

MOST_PIECES, _MOST_NODES = 24, 60
_LINE, _CHARACTER, _TITLE, _PADDING, _TALLEST = 22, 8, 32, 30, 480
_NODE, _STRIDE = (176, 72), (288, 112)
Cell = str | int | float | bool | None


class Piece(msgspec.Struct, frozen=True):
    """As a model writes it. With an id, it adds to or replaces that entity's text."""

    kind: str = "text"
    title: str = ""
    text: str = ""
    items: list[Cell] = []
    rows: list[list[Cell]] = []
    form: str = ""
    links: list[list[Cell]] = []
    """Of a diagram: from, to and perhaps a label."""
    id: str = ""

    @property
    def markdown(self) -> str:
        """For where it cannot be an entity, and must not be lost."""
        arrows = [" → ".join(map(str, link[:2])) for link in self.links]
        body = (
            fenced(self.text, self.form)
            if self.kind == "code"
            else text_of(replace(self, items=[*self.items, *arrows]), "text")
        )
        return "\n\n".join(filter(None, [self.title and f"**{self.title}**", body]))


def text_of(piece: Piece, kind: str) -> str:
    bullet = "- [ ] " if "checklist" in (kind, piece.kind) else "- "
    words = dict.fromkeys(" ".join(str(item).split()) for item in piece.items if item not in (None, ""))
    items = "\n".join(bullet + item for item in words)
    return "\n\n".join(filter(None, [piece.text.strip("\n"), items, table_text(piece.rows)]))


def edited(piece: Piece, text: str, kind: str) -> str:
    """Items and rows are added. A text replaces what is there."""
    if piece.text:
        return text_of(piece, kind)
    last = text.rstrip().rpartition("\n")[2].lstrip()
    if kind in ("table", "chart"):
        added = "\n".join(map(row_text, piece.rows or [[item] for item in piece.items]))
    elif kind == "checklist" or last.startswith(("- ", "* ")) or piece.rows:
        added = text_of(piece, "checklist" if last.startswith("- [") else kind)
    else:
        added = "\n".join(map(str, piece.items))
    return join(text.rstrip() + "\n" * bool(text.strip()), added) if added else text


def lifted(markdown: str, kind: str) -> list[Piece]:
    items = [
        item.replace("**", "") for item in re.findall(r"^\s*(?:[-*+]|\d+[.)]) (?:\[.\] )?(.+)", markdown, re.MULTILINE)
    ]
    piece = (
        Piece(kind, items=[*items])
        if kind == "checklist"
        else Piece(kind, rows=[[*row] for row in table_rows(markdown)])
    )
    return [piece] if piece.items or piece.rows[1:] else []


def contents_of(piece: Piece) -> Contents:
    """At the origin, and sized for what is in it. Empty if it has nothing in it."""
    if piece.kind == "diagram":
        return _diagram(piece)
    kinds: dict[str, Written] = {"code": "code", "table": "table", "checklist": "checklist", "chart": "chart"}
    kind = kinds.get(piece.kind, "text")
    if not (text := text_of(piece, kind)):
        return Contents()
    (width, height), lines = SIZES[kind], text.split("\n")
    if kind in ("code", "table"):
        width = min(640, max(280, max(map(len, lines)) * _CHARACTER + 72))
    elif kind == "text" and len(text) > 240:
        width = 400
    if kind != "chart":
        rows = sum(1 if kind == "code" else math.ceil((len(line) or 1) * _CHARACTER / (width - 32)) for line in lines)
        body = (rows - (kind == "table")) * {"table": 31, "checklist": 24}.get(kind, _LINE) + 12 * (kind == "code")
        height = min(_TALLEST, max(72, body + _PADDING + _TITLE * bool(piece.title)))
    return Contents(
        [Entity(new_id(), kind, 0, 0, width, height, title=piece.title[:200], text=text, form=piece.form[:40])]
    )


def _diagram(piece: Piece) -> Contents:
    """In columns, from left to right. With no links, its items are a chain."""
    steps = [str(item) for item in piece.items]
    arrows = [
        (str(a), str(b), str(rest[0] or "") if rest else "") for a, b, *rest in (k for k in piece.links if len(k) > 1)
    ]
    arrows = arrows or [(a, b, "") for a, b in pairwise(steps)]
    names = list(dict.fromkeys([*steps, *(name for arrow in arrows for name in arrow[:2])]))[:_MOST_NODES]
    arrows = [arrow for arrow in arrows if arrow[0] in names and arrow[1] in names][: 4 * _MOST_NODES]
    columns = _columns(names, arrows)
    # A long, thin one is folded, so that it fits the view.
    across = 4 if len(columns) > 4 and all(len(column) == 1 for column in columns) else len(columns)
    height = max(_NODE[1], min(_TALLEST, _PADDING + _LINE * math.ceil(max(map(len, names), default=0) / 15)))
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

    frame = (
        [Entity(new_id(), "group", *bounds(nodes.values()).grown(GAP), title=piece.title)]
        if nodes and piece.title
        else []
    )
    return Contents([*frame, *nodes.values()], links=[link(*arrow) for arrow in arrows])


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


def grown(entity: Entity, text: str, scene: Scene) -> list[Edit]:
    """Taller by the lines that it has gained, if that covers nothing."""
    gained = 24 * (text.count("\n") - entity.text.count("\n")) * (entity.kind != "chart" and not entity.pinned)
    below = Box(entity.x, entity.y + entity.height, entity.width, gained)
    fits = 0 < gained <= _TALLEST - entity.height and not in_the_way(scene, below)
    return [Edit(entity.id, height=entity.height + gained)] if fits else []
