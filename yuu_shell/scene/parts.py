"""Takes a part out of a scene, and puts one in: for copies, imports and snapshots."""

import itertools
from collections.abc import Container, Iterable

from msgspec.structs import replace

from yuu_shell.scene import parking
from yuu_shell.scene.arranging import MOST_PINNED, inside_window, unpinned
from yuu_shell.scene.changes import Operation, Put, PutLink, PutRecord, PutTurn, Remove, SetExtra
from yuu_shell.scene.entities import FIXTURES, Box, Entity, bounds, new_id
from yuu_shell.scene.placement import clear_to_the_right, in_the_way
from yuu_shell.scene.scene import Contents, Scene
from yuu_shell.scene.view import View


def part_of(scene: Scene, entities: Iterable[Entity]) -> Contents:
    """With their turns and records, and the links between them."""
    taken = {entity.id: entity for entity in entities if entity.id not in FIXTURES}
    turns = [turn for id in taken for turn in scene.turns_of(id).values()]
    links = [
        k for id in taken if scene.is_linked(id) for k in scene.links_of(id) if k.source == id and k.target in taken
    ]
    records = [record for id in scene.plans if id in taken for record in scene.records_of(id)]
    return Contents(list(taken.values()), turns, links, camera=scene.camera, records=records)


def loosened(scene: Scene, entities: Iterable[Entity]) -> Contents:
    """For a copy, which is neither pinned nor parked."""

    def loose(entity: Entity) -> Entity:
        if entity.pinned:
            return replace(entity, **unpinned(scene.camera, entity).given)
        return replace(entity, home=None) if entity.home else entity

    return part_of(scene, map(loose, entities))


def whole(scene: Scene) -> Contents:
    return replace(part_of(scene, scene.entities.values()), links=list(scene.links.values()), extra=scene.extra)


def extent(part: Contents) -> Box:
    """Of what it has in the working area."""
    placed = [entity for entity in part.entities if not entity.pinned and not entity.home]
    return bounds(placed) if placed else Box(0, 0, 0, 0)


def room_for(scene: Scene, part: Contents) -> Box:
    """Where it is, unless something is there already."""
    box = extent(part)
    taken = in_the_way(scene, box) and any(in_the_way(scene, entity.box) for entity in part.entities)
    return clear_to_the_right(scene, box.grown(64)).grown(-64) if taken else box


def put_in(scene: Scene, view: View, part: Contents, at: Box, *more: Operation, step: str = "") -> list[str]:
    """On top, selected and in sight. Gives the ids.

    It keeps the ids that are free, and never a session, a file, a folder, a command or an owner outside itself.
    """

    def free(id: str, *taken: Container[str]) -> str:
        return new_id() if any(id in ids for ids in taken) else id

    box, ids = extent(part), {entity.id: free(entity.id, scene.entities) for entity in part.entities}
    dx, dy = round(at.x - box.x), round(at.y - box.y)
    entities, to_park, pins = [], [], itertools.count(len(scene.pinned))
    for z, old in enumerate(sorted(part.entities, key=lambda entity: entity.z), scene.top + 1):
        new = replace(old, id=ids[old.id], z=z, home=None, session=new_id() if old.kind == "conversation" else "")
        if old.owner:
            new = replace(new, owner=ids.get(old.owner, ""))
        if old.kind == "plan":
            new = replace(new, address="", saved="", trouble="")
        if old.folder or old.coder:
            new = replace(new, folder="", coder="", coder_session="")
        if old.home:
            new = replace(new, x=old.home.x, y=old.home.y, pinned=old.home.pinned)
            to_park.append(new)
        elif old.pinned:
            x, y, *_ = inside_window(scene.camera, old.box)
            new = replace(new, x=x, y=y) if next(pins) < MOST_PINNED else replace(new, pinned=False, scale=1)
        elif dx or dy:
            new = replace(new, x=old.x + dx, y=old.y + dy)
        entities.append(new)
    turns = [replace(turn, id=new_id(), conversation=ids[turn.conversation]) for turn in part.turns]
    links = [replace(k, id=free(k.id, scene.links), source=ids[k.source], target=ids[k.target]) for k in part.links]
    records = [replace(record, plan=ids[record.plan]) for record in part.records]
    operations = [
        *_put(Contents(entities, turns, links, records=records)),
        *parking.parked(to_park, scene.parked.values()),
    ]
    scene.change("user", "undoable", [*operations, *more], step)
    if box.width and not scene.camera.box.holds(Box(*at.centre, 0, 0)):
        view.reveal(at)
    view.select(entity.id for entity in entities if not entity.pinned and entity.id not in scene.parked)
    return [entity.id for entity in entities]


def cleared(scene: Scene) -> list[Operation]:
    spared = {*FIXTURES, *scene.parked}
    return [*(Remove(id) for id in scene.entities if id not in spared), SetExtra("")]


def restored(scene: Scene, snapshot: Contents) -> list[Operation]:
    """A parked card that the snapshot does not have stays parked."""
    replaced = [Remove(entity.id) for entity in snapshot.entities if entity.id in scene.parked]
    return [*cleared(scene), *replaced, *_put(snapshot), SetExtra(snapshot.extra)]


def _put(part: Contents) -> list[Operation]:
    return [
        *map(Put, part.entities),
        *map(PutTurn, part.turns),
        *map(PutRecord, part.records),
        *map(PutLink, part.links),
    ]
