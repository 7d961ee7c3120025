"""The scene as `yuu scene` gives it."""

from typing import Any

import msgspec

from yuu_shell.plans.reading import public_plan
from yuu_shell.scene.entities import Entity
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.transcripts import lines_of

_FIELDS = "id kind x y width height z weight pinned parked title text color scroll form address session".split()  # noqa: SIM905


def public_scene(scene: Scene) -> dict[str, Any]:
    links = [{"id": k.id, "from": k.source, "to": k.target, "label": k.label} for k in scene.links.values()]
    return {
        "camera": msgspec.to_builtins(scene.camera),
        "entities": [_entity(entity, scene) for entity in scene.entities.values()],
        "links": links,
        "selection": list(scene.selection),
    }


def _entity(entity: Entity, scene: Scene) -> dict[str, Any]:
    turns = scene.turns.get(entity.id) if entity.kind == "conversation" else None
    lines = msgspec.to_builtins(list(lines_of(turns.values()))) if turns else []
    resources = [resource.id for resource in scene.resources_of(entity)]
    fields = {name: getattr(entity, name) for name in _FIELDS} | {"turns": lines, "resources": resources}
    if entity.kind == "conversation" and (entity.owner or entity.coder):
        steps = [step for turn in scene.turns_of(entity.id).values() for step in turn.steps]
        shown = [{name: getattr(step, name) for name in ("title", "state", "command", "difference")} for step in steps]
        fields |= {"task_of": entity.owner, "coder": entity.coder, "folder": entity.folder, "steps": shown}
    return fields | public_plan(scene, entity) if entity.kind == "plan" else fields
