"""The entities that an agent puts on the canvas, and its edits of those that are there."""

import math
import re
from itertools import pairwise

import msgspec
from msgspec.structs import replace

from yuu_shell.scene.changes import Edit
from yuu_shell.scene.diagrams import LINE, PADDING, TALLEST, diagram
from yuu_shell.scene.entities import Box, Entity, Written, bounds, new_id
from yuu_shell.scene.placement import GAP, SIZES, in_the_way
from yuu_shell.scene.scene import Contents, Scene
from yuu_shell.scene.tables import row_text, table_rows, table_text
from yuu_shell.scene.text import fenced, join

MOST_PIECES, _MOST_NODES = 24, 60
_CHARACTER, _TITLE = 8, 32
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
        body = (rows - (kind == "table")) * {"table": 31, "checklist": 24}.get(kind, LINE) + 12 * (kind == "code")
        height = min(TALLEST, max(72, body + PADDING + _TITLE * bool(piece.title)))
    return Contents(
        [Entity(new_id(), kind, 0, 0, width, height, title=piece.title[:200], text=text, form=piece.form[:40])]
    )


def _diagram(piece: Piece) -> Contents:
    """With no links, its items are a chain."""
    steps = [str(item) for item in piece.items]
    arrows = [
        (str(a), str(b), str(rest[0] or "") if rest else "") for a, b, *rest in (k for k in piece.links if len(k) > 1)
    ]
    arrows = arrows or [(a, b, "") for a, b in pairwise(steps)]
    names = list(dict.fromkeys([*steps, *(name for arrow in arrows for name in arrow[:2])]))[:_MOST_NODES]
    arrows = [arrow for arrow in arrows if arrow[0] in names and arrow[1] in names][: 4 * _MOST_NODES]
    part = diagram(names, arrows)
    if not (names and piece.title):
        return part
    frame = Entity(new_id(), "group", *bounds(part.entities).grown(GAP), title=piece.title)
    return replace(part, entities=[frame, *part.entities])


def grown(entity: Entity, text: str, scene: Scene) -> list[Edit]:
    """Taller by the lines that it has gained, if that covers nothing."""
    gained = 24 * (text.count("\n") - entity.text.count("\n")) * (entity.kind != "chart" and not entity.pinned)
    below = Box(entity.x, entity.y + entity.height, entity.width, gained)
    fits = 0 < gained <= TALLEST - entity.height and not in_the_way(scene, below)
    return [Edit(entity.id, height=entity.height + gained)] if fits else []
