"""Where a new entity goes."""

from collections.abc import Iterable

from yuu_shell.scene.entities import Box, Entity, Kind, new_id
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.view import View

_SIZES = {"text": (280, 160), "conversation": (480, 440)}
_GAP = 24
_NEIGHBOURS = 48


def new_entity(scene: Scene, view: View, kind: Kind, title: str = "", text: str = "") -> Entity:
    area = scene.camera.to_world(view.clear_area())
    box = free_spot(area, *_SIZES[kind], (e for e in scene.entities.values() if not e.pinned))
    return Entity(new_id(), kind, *box, z=scene.top + 1, title=title, text=text)


def free_spot(area: Box, width: float, height: float, entities: Iterable[Entity]) -> Box:
    """The spot that covers nothing and is nearest the area's middle; inside the area, if there is room."""
    middle_x, middle_y = area.centre
    ideal = Box(round(middle_x - width / 2), round(middle_y - height / 2), width, height)

    def distance(box: Box | Entity) -> float:
        return (box.x + box.width / 2 - middle_x) ** 2 + 2 * (box.y + box.height / 2 - middle_y) ** 2

    taken = sorted(entities, key=distance)
    spots = [ideal]
    for near in taken[:_NEIGHBOURS]:
        beside = (near.x + near.width + _GAP, near.x - width - _GAP)
        stacked = (near.y + near.height + _GAP, near.y - height - _GAP)
        spots += [ideal._replace(x=x, y=y) for x in beside for y in (near.y, ideal.y)]
        spots += [ideal._replace(x=x, y=y) for y in stacked for x in (near.x, ideal.x)]
    for spot in sorted(spots, key=lambda spot: (not area.holds(spot), distance(spot))):
        if not any(map(spot.grown(_GAP - 1).overlaps, taken)):
            return spot
    row = Box(ideal.x, ideal.y - _GAP, float("inf"), height + 2 * _GAP)
    return ideal._replace(x=max((e.x + e.width for e in taken if row.overlaps(e)), default=ideal.x) + _GAP)
