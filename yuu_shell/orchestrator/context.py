"""Describes what is in view, for the model."""

import json
from collections.abc import Collection, Sequence

from yuu_shell.scene.entities import Entity
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import shorten

# In characters. A small machine reads about 1,000 of them a second.
BUDGETS = {"local": 3_000, "openai": 32_000}
_LEAST = 160


def describe(scene: Scene, visible: Sequence[Entity], selection: Collection[str], budget: int) -> str:
    """The selection comes first and gets the most room. The scratchpad and drafts are never told."""
    x, y, selected = scene.camera.x, scene.camera.y, set(selection)
    entities = [entity for entity in visible if entity.kind != "scratchpad"]
    entities.sort(key=lambda e: (e.id not in selected, (e.x - x) ** 2 + (e.y - y) ** 2))
    told = [(e, content) for e in entities[: budget // _LEAST] if (content := _content(scene, e))]
    shares = {e.id: 4 if e.id in selected else 1 for e, _ in told}
    lines: dict[str, str] = {}
    # The shortest go first, and pass on the room that they do not need.
    room = budget
    for entity, content in sorted(told, key=lambda pair: len(pair[1]) / shares[pair[0].id]):
        allowed = max(_LEAST // 2, room * shares[entity.id] // sum(shares.values()))
        del shares[entity.id]
        lines[entity.id] = _line(entity, content, entity.id in selected, allowed)
        room -= len(lines[entity.id])
    # In reading order, so that a small pan does not change the text.
    ordered = [lines[e.id] for e, _ in sorted(told, key=lambda pair: (pair[0].y, pair[0].x, pair[0].id))]
    left_out = len(entities) - budget // _LEAST
    return "\n".join(ordered + ([f"{left_out} more in view were left out."] if left_out > 0 else []))


def _content(scene: Scene, entity: Entity) -> str:
    if entity.kind != "conversation":
        return entity.text.strip()
    turn = scene.last_turn(entity.id)
    return f"{turn.thought} - {turn.reply}" if turn else ""


def _line(entity: Entity, content: str, selected: bool, room: int) -> str:
    """The content is one JSON string, so nothing in it can start a line or end the section."""
    kind = "note" if entity.kind == "text" else entity.kind
    marks = (", selected" if selected else "") + (", shortened" if len(content) > room else "")
    return f"- {kind}{marks}: {json.dumps(shorten(content, room), ensure_ascii=False)}"
