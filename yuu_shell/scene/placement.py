"""Where a new entity goes."""

import heapq
import math
from collections.abc import Iterator, Sequence
from typing import Any

from yuu_shell.scene.entities import FIXTURES, Box, Entity, Kind, Point, bounds, new_id
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.view import View

SIZES: dict[Kind, tuple[int, int]] = {
    "text": (280, 160),
    "conversation": (480, 440),
    "image": (400, 300),
    "file": (360, 400),
    "browser": (720, 520),
    "group": (640, 400),
    "plan": (560, 640),
    "code": (440, 240),
    "table": (400, 200),
    "checklist": (280, 200),
    "chart": (440, 300),
}
GAP = 24
_NEIGHBOURS, _NEIGHBOURHOOD = 48, 2000


def new_entity(
    scene: Scene, view: View, kind: Kind, width: float | None = None, height: float | None = None, **fields: Any
) -> Entity:
    box = spot_in_view(scene, view, width or SIZES[kind][0], height or SIZES[kind][1])
    return Entity(new_id(), kind, *box, z=scene.top + 1, **fields)


def plan_size(view: View) -> tuple[int, int]:
    """In a low window it is shorter, and scrolls."""
    width, height = SIZES["plan"]
    return width, min(height, max(view.tallest, SIZES["conversation"][1]))


def spot_in_view(scene: Scene, view: View, width: float, height: float, taken: Sequence[Box] = ()) -> Box:
    return free_spot(scene, scene.camera.to_world(view.clear_area()), width, height, taken=taken)


def in_the_way(scene: Scene, box: Box) -> list[Box]:
    """What an entity there would cover or lie beneath. A group has room inside it."""
    return list(_obstacles(scene, box))


def _obstacles(scene: Scene, box: Box) -> Iterator[Box]:
    """One at a time, since the first rules a spot out, and a large one may have thousands."""
    yield from (e.box for e in scene.overlapping(box) if e.kind != "group" or not e.box.holds(box))
    pinned = (scene.camera.to_world(e.box) for e in scene.pinned.values() if e.id not in FIXTURES)
    yield from filter(box.overlaps, pinned)


def free_spot(
    scene: Scene, area: Box, width: float, height: float, near: Point | None = None, taken: Sequence[Box] = ()
) -> Box:
    """The spot that covers nothing and is nearest the point, or the area's middle; in the area, if it has room."""
    middle_x, middle_y = near or area.centre
    ideal = Box(round(middle_x - width / 2), round(middle_y - height / 2), width, height)

    def distance(box: Box) -> float:
        return (box.x + box.width / 2 - middle_x) ** 2 + 2 * (box.y + box.height / 2 - middle_y) ** 2

    spots = [ideal]
    if width <= area.width and height <= area.height:
        xs, ys = (area.x + 1, area.x + area.width - width - 1), (area.y + 1, area.y + area.height - height - 1)
        inside = Box(round(min(max(ideal.x, xs[0]), xs[1])), round(min(max(ideal.y, ys[0]), ys[1])), width, height)
        spots += [inside, *(Box(round(x), round(y), width, height) for x in xs for y in ys)]
    neighbours = heapq.nsmallest(_NEIGHBOURS, [*in_the_way(scene, ideal.grown(_NEIGHBOURHOOD)), *taken], key=distance)
    for other in neighbours:
        beside = (round(other.x + other.width + GAP), round(other.x - width - GAP))
        stacked = (round(other.y + other.height + GAP), round(other.y - height - GAP))
        spots += [ideal._replace(x=x, y=y) for x in beside for y in (round(other.y), ideal.y)]
        spots += [ideal._replace(x=x, y=y) for y in stacked for x in (round(other.x), ideal.x)]
    lefts, tops = {round(other.x) for other in neighbours}, {round(other.y) for other in neighbours}
    block = bounds([ideal, *neighbours]).centre

    def rank(spot: Box) -> tuple[bool, float]:
        """Out of the area, it keeps to the rows and columns that there are, so that they grow as a block."""
        if area.holds(spot):
            return False, distance(spot)
        askew = spot != ideal and spot.x not in lefts and spot.y not in tops
        return True, (spot != ideal) * (1 + askew) * (distance(spot) + math.dist(spot.centre, block) ** 2)

    for spot in sorted(spots, key=rank):
        if not any(_obstacles(scene, spot.grown(GAP - 1))) and not any(map(spot.grown(GAP - 1).overlaps, taken)):
            return spot
    return clear_to_the_right(scene, ideal)


def clear_to_the_right(scene: Scene, box: Box) -> Box:
    while covered := in_the_way(scene, box.grown(GAP - 1)):
        box = box._replace(x=round(max(other.x + other.width for other in covered) + GAP))
    return box
