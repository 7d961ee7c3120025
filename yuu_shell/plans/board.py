"""The frame beside a plan, where both draw. The agent replaces only its own drawing."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from yuu_shell.plans.handed import Handed
from yuu_shell.plans.standing import board_items
from yuu_shell.problem import Problem
from yuu_shell.scene.arranging import members
from yuu_shell.scene.belonging import board_of
from yuu_shell.scene.changes import DropLink, Edit, Operation, Put, PutLink, Remove
from yuu_shell.scene.diagrams import diagram
from yuu_shell.scene.entities import Box, Entity, Link, bounds, new_id
from yuu_shell.scene.placement import GAP, SIZES, clear_to_the_right
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import label

MOST_BOXES, MOST_LINKS, LONGEST_NAME = 40, 120, 120
_DRAWN = "drawn-"
"""How the id of a link of the agent's begins."""
_INK, _MARGIN = "6", 2 * GAP


class Arrow(msgspec.Struct, frozen=True, rename={"source": "from", "target": "to"}):
    """Each end is a box's text. It may be one of the user's."""

    source: str
    target: str
    label: str = ""


def new_board(scene: Scene, plan: Entity) -> Entity:
    if plan.parked:
        raise Problem("The plan is parked. Restore its conversation first.")
    beside = scene.camera.to_world(plan.box) if plan.pinned else plan.box
    box = clear_to_the_right(scene, Box(round(beside.x + beside.width + 2 * GAP), round(beside.y), *SIZES["group"]))
    return Entity(new_id(), "group", *box, scene.bottom - 1, "Board", owner=plan.id)


def draw(scene: Scene, id: str, boxes: Sequence[str], links: Sequence[Arrow], handed: Handed, step: str = "") -> str:
    """Lays these out in place of the agent's last drawing, on a board that is made if there is none. Gives a receipt.

    A box that the user has reworded or taken off the board is theirs. One that they have linked to stays.
    """
    plan = scene.find(id, "plan")
    board = board_of(scene, id) or new_board(scene, plan)
    if board.parked or board.pinned:
        raise Problem(f"The board is {'parked' if board.parked else 'pinned'}, so nothing was drawn.")
    arrows = list(dict.fromkeys((_name(a.source), _name(a.target), _name(a.label)) for a in links))
    names = list(dict.fromkeys([*map(_name, boxes), *(end for arrow in arrows for end in arrow[:2])]))
    if len(names) > MOST_BOXES or len(arrows) > MOST_LINKS or "" in names:
        raise Problem(f"Nothing was drawn. Give at most {MOST_BOXES} boxes, each with a name, and {MOST_LINKS} links.")

    there, before = members(scene, board), board_items(scene, id)
    own = {box.text: box for box in there if box.owner == board.id and box.text == box.saved}
    dropped = [box for name, box in own.items() if name not in names and all(map(_drawn, scene.links_of(box.id)))]
    staying = [box for box in there if box not in dropped and not (own.get(box.text) is box and box.text in names)]
    theirs = {name: box for box in staying for name in (label(box), " ".join(box.text.split())) if name not in own}
    mine = [name for name in names if name not in theirs]
    part = diagram(mine, [arrow for arrow in arrows if arrow[0] in mine and arrow[1] in mine])

    extent = bounds(part.entities) if mine else Box(0, 0, 0, 0)
    room = extent._replace(x=board.x + _MARGIN, y=board.y + 2 * _MARGIN)
    if any(room.grown(GAP).overlaps(box) for box in staying):
        room = room._replace(y=max(box.y + box.height for box in staying) + _MARGIN)
    frame = bounds([board.box, room.grown(_MARGIN)]) if mine else board.box
    dx = _way_out(scene, frame, board, there) if frame != board.box else 0
    placed = {}
    for node in part.entities:
        x, y = node.x - extent.x + room.x + dx, node.y - extent.y + room.y
        fresh = replace(node, z=scene.top + 1, color=_INK, owner=board.id, saved=node.text)
        placed[node.text] = replace(own.get(node.text, fresh), x=x, y=y, width=node.width, height=node.height)
    ends = {**theirs, **placed}
    texts = {node.id: node.text for node in part.entities}
    routed = {(texts[link.source], texts[link.target]): link for link in part.links}
    operations: list[Operation] = [
        Put(replace(board, x=frame.x + dx, width=frame.width, height=frame.height)),
        *(DropLink(link.id) for box in there for link in scene.links_of(box.id) if _drawn(link)),
        *(Remove(box.id) for box in dropped),
        *(Edit(box.id, x=box.x + dx) for box in staying),
        *map(Put, placed.values()),
    ]
    for a, b, words in arrows:
        link = routed.get((a, b), Link("", "", ""))
        if link.source_side == "top" and (ends[a].box.centre[1] + ends[b].box.centre[1]) / 2 > room.centre[1]:
            link = replace(link, source_side="bottom", target_side="bottom")
        operations.append(
            PutLink(replace(link, id=_DRAWN + new_id(), source=ends[a].id, target=ends[b].id, label=words))
        )
    scene.change("agent", "undoable", operations, step)

    after = board_items(scene, id)
    for name in after.keys() - before.keys():
        handed.give(name, after[name])
    for name in before.keys() - after.keys():
        handed.parts.pop(name, None)
    return f"Drawn. Boxes: {len(mine)}. Links: {len(arrows)}."


def _name(text: str) -> str:
    if len(text) > LONGEST_NAME:
        raise Problem(f"Nothing was drawn. A box or a label has at most {LONGEST_NAME} characters.")
    return " ".join(text.split())


def _drawn(link: Link) -> bool:
    return link.id.startswith(_DRAWN)


def _way_out(scene: Scene, frame: Box, board: Entity, there: list[Entity]) -> float:
    """How far right a frame that has grown must go, so that it swallows nothing."""
    carried, box = {board.id, *(entity.id for entity in there)}, frame
    while others := [e for e in scene.within(box) if e.id not in carried and not e.box.holds(board)]:
        box = box._replace(x=max(other.x + other.width for other in others) + GAP)
    return box.x - frame.x
