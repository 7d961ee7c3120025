"""The scene as `yuu scene --json` prints it."""

from collections.abc import Iterator
from typing import Any

import msgspec

from yuu_shell.scene.entities import Entity, Turn
from yuu_shell.scene.scene import Scene


def public_scene(scene: Scene) -> dict[str, Any]:
    entities = [_entity(entity, scene) for entity in scene.entities.values()]
    return {"camera": msgspec.to_builtins(scene.camera), "entities": entities, "links": []}


def _entity(entity: Entity, scene: Scene) -> dict[str, Any]:
    turns = [line for turn in scene.turns_of(entity.id).values() for line in _lines(turn)]
    return {**msgspec.structs.asdict(entity), "weight": 0, "parked": False, "turns": turns}


def _lines(turn: Turn) -> Iterator[dict[str, str]]:
    error = {"error": turn.error} if turn.error else {}
    yield {"role": "user", "kind": "typed", "text": turn.thought, "state": turn.state, **error}
    if turn.reply:
        yield {"role": "agent", "kind": "typed", "text": turn.reply, "model": turn.model}
