"""Where a new entity goes."""

import heapq
from typing import Any

from yuu_shell.scene.entities import FIXTURES, Box, Entity, Kind, new_id
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.view import View

SIZES: dict[Kind, tuple[int, int]] = {
    "text": (280, 160),
    "conversation": (480, 440),
    "image": (400, 300),
    "file": (360, 400),
    "browser": (360, 112),
    "group": (640, 400),
}
GAP = 24
_NEIGHBOURS, _NEIGHBOURHOOD = 48, 2000


def new_entity(
    scene: Scene, view: View, kind: Kind, width: float | None = None, height: float | None = None, **fields: Any
) -> Entity:
    box = spot_in_view(scene, view, width or SIZES[kind][0], height or SIZES[kind][1])
    return Entity(new_id(), kind, *box, z=scene.top + 1, **fields)


def spot_in_view(scene: Scene, view: View, width: float, height: float) -> Box:
    return free_spot(scene, scene.camera.to_world(view.clear_area()), width, height)


def in_the_way(scene: Scene, box: Box) -> list[Box]:
    """What an entity there would cover or lie beneath. A group has room inside it."""
    pinned = (scene.camera.to_world(e.box) for e in scene.pinned.values() if e.id not in FIXTURES)
    placed = [e.box for e in scene.within(box) if e.kind != "group" or not e.box.holds(box)]
    return placed + [other for other in pinned if box.overlaps(other)]


def free_spot(scene: Scene, area: Box, width: float, height: float) -> Box:
    """The spot that covers nothing and is nearest the area's middle; inside the area, if there is room."""
    middle_x, middle_y = area.centre
    ideal = Box(round(middle_x - width / 2), round(middle_y - height / 2), width, height)

    def distance(box: Box) -> float:
        return (box.x + box.width / 2 - middle_x) ** 2 + 2 * (box.y + box.height / 2 - middle_y) ** 2

    spots = [ideal]
    for near in heapq.nsmallest(_NEIGHBOURS, in_the_way(scene, ideal.grown(_NEIGHBOURHOOD)), key=distance):
        beside = (round(near.x + near.width + GAP), round(near.x - width - GAP))
        stacked = (round(near.y + near.height + GAP), round(near.y - height - GAP))
        spots += [ideal._replace(x=x, y=y) for x in beside for y in (round(near.y), ideal.y)]
        spots += [ideal._replace(x=x, y=y) for y in stacked for x in (round(near.x), ideal.x)]
    for spot in sorted(spots, key=lambda spot: (not area.holds(spot), distance(spot))):
        if not in_the_way(scene, spot.grown(GAP - 1)):
            return spot
    return clear_to_the_right(scene, ideal)


def clear_to_the_right(scene: Scene, box: Box) -> Box:
    while covered := in_the_way(scene, box.grown(GAP - 1)):
        box = box._replace(x=round(max(other.x + other.width for other in covered) + GAP))
    return box
