"""Moving, aligning, stacking and pinning, each as the operations that do it."""

import math
from collections.abc import Collection, Mapping
from typing import Literal

from yuu_shell.problem import Problem
from yuu_shell.scene.changes import Edit
from yuu_shell.scene.entities import FARTHEST, Box, Camera, Entity, bounds, in_the_world
from yuu_shell.scene.placement import GAP
from yuu_shell.scene.scene import Scene

Edge = Literal["left", "centre", "right", "top", "middle", "bottom"]
Offset = tuple[float, float]

MOST_PINNED = 50
_SHARES = {"left": 0, "centre": 0.5, "right": 1, "top": 0, "middle": 0.5, "bottom": 1}
_SMALLEST_SCALE = 0.5


def members(scene: Scene, entity: Entity) -> list[Entity]:
    """What lies wholly inside a group, and so goes where it goes."""
    if entity.kind != "group" or entity.pinned:
        return []
    box = entity.box
    return [other for other in scene.within(box) if other is not entity and box.holds(other)]


def with_members(scene: Scene, entities: Collection[Entity]) -> list[Entity]:
    found: dict[str, Entity] = {}
    # The members of a member have come with it.
    for entity in (entity for entity in entities if entity.id not in found):
        found.update({e.id: e for e in (entity, *members(scene, entity))})
    return list(found.values())


def outermost(scene: Scene, entities: Collection[Entity]) -> list[Entity]:
    """Those of the world that none of the others carries."""
    carried = {member.id for entity in entities for member in members(scene, entity) if member.box != entity.box}
    return [entity for entity in entities if entity.id not in carried and not entity.pinned]


def moved(scene: Scene, offsets: Mapping[str, Offset]) -> list[Edit]:
    carried: dict[str, Offset] = {}
    for id, by in offsets.items():
        # The members of a member have come with it.
        if carried.get(id) != by:
            carried.update({member.id: by for member in members(scene, scene.entities[id])})
    edits = []
    for id, (dx, dy) in {**carried, **offsets}.items():
        entity = scene.entities[id]
        x, y = entity.x + dx, entity.y + dy
        if entity.pinned:
            x, y, *_ = inside_window(scene.camera, Box(x, y, entity.width, entity.height))
        elif abs(x) > FARTHEST or abs(y) > FARTHEST:
            raise Problem(f"The canvas ends {FARTHEST:,} pixels from its middle, so nothing was moved.")
        edits.append(Edit(id, x, y))
    return edits


def aligned(entities: Collection[Entity], edge: Edge) -> dict[str, Offset]:
    whole, share = bounds(entities), _SHARES[edge]
    if edge in ("left", "centre", "right"):
        return {e.id: (round(whole.x + share * (whole.width - e.width) - e.x), 0) for e in entities}
    return {e.id: (0, round(whole.y + share * (whole.height - e.height) - e.y)) for e in entities}


def tidied(entities: Collection[Entity]) -> dict[str, Offset]:
    """Into even rows and columns, in about the shape and the order that they have."""
    whole, count = bounds(entities), len(entities)
    across, down = whole.width / sum(e.width for e in entities), whole.height / sum(e.height for e in entities)
    row_count = min(count, max(1, round(math.sqrt(count * down / across))))
    ordered, length = sorted(entities, key=lambda e: (e.box.centre[1], e.x)), math.ceil(count / row_count)
    rows = [sorted(ordered[start : start + length], key=lambda e: e.x) for start in range(0, count, length)]
    widths = [max(row[column].width for row in rows if column < len(row)) for column in range(length)]
    offsets, y = {}, whole.y
    for row in rows:
        x = whole.x
        for entity, width in zip(row, widths, strict=False):
            offsets[entity.id] = x - entity.x, y - entity.y
            x += width + GAP
        y += max(entity.height for entity in row) + GAP
    return offsets


def stacked(entities: Collection[Entity], lowest: int) -> list[Edit]:
    """They keep their order among themselves."""
    return [Edit(entity.id, z=z) for z, entity in enumerate(sorted(entities, key=lambda e: e.z), lowest)]


def pinned(camera: Camera, entity: Entity) -> Edit:
    """It stays where and as large as it looks, so long as it can be read and fits the window."""
    scale = min(max(camera.zoom, _SMALLEST_SCALE), camera.width / entity.width, camera.height / entity.height)
    x, y, *_ = camera.to_window(entity.box)
    box = inside_window(camera, Box(round(x), round(y), entity.width * scale, entity.height * scale))
    return Edit(entity.id, box.x, box.y, box.width, box.height, pinned=True, scale=scale)


def unpinned(camera: Camera, entity: Entity) -> Edit:
    x, y, *_ = camera.to_world(entity.box)
    width, height = (max(1, round(in_the_world(side / entity.scale))) for side in (entity.width, entity.height))
    return Edit(entity.id, round(x), round(y), width, height, pinned=False, scale=1)


def inside_window(camera: Camera, box: Box) -> Box:
    return box._replace(
        x=max(0, min(box.x, camera.width - box.width)), y=max(0, min(box.y, camera.height - box.height))
    )
