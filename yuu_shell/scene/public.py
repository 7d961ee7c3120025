"""The scene in the words that scripts and exported files use."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from yuu_shell.plans import document
from yuu_shell.plans.reading import public_plan
from yuu_shell.scene.entities import Entity, Turn, TurnKind, TurnState, new_id
from yuu_shell.scene.scene import Scene

_FIELDS = "id kind x y width height z weight pinned parked title text color scroll form address session".split()  # noqa: SIM905


class Line(msgspec.Struct, frozen=True):
    """One side of a turn."""

    role: Literal["user", "agent"]
    kind: TurnKind = "typed"
    text: str = ""
    state: TurnState | msgspec.UnsetType = msgspec.UNSET
    error: str | msgspec.UnsetType = msgspec.UNSET
    model: str | msgspec.UnsetType = msgspec.UNSET


def public_scene(scene: Scene) -> dict[str, Any]:
    links = [{"id": k.id, "from": k.source, "to": k.target, "label": k.label} for k in scene.links.values()]
    return {
        "camera": msgspec.to_builtins(scene.camera),
        "entities": [_entity(entity, scene) for entity in scene.entities.values()],
        "links": links,
        "selection": list(scene.selection),
    }


def lines_of(turns: Iterable[Turn]) -> Iterator[Line]:
    for turn in turns:
        if turn.thought:
            yield Line("user", turn.kind, turn.thought, turn.state, turn.error or msgspec.UNSET)
        if turn.reply:
            yield Line("agent", turn.kind, turn.reply, model=turn.model)


def turns_of(lines: Iterable[Line], conversation: str) -> list[Turn]:
    """They have no time, so the order in which they came can decide nothing."""
    turns: list[Turn] = []
    for line in lines:
        if line.role == "user":
            state: TurnState = line.state if line.state in ("failed", "stopped") else "waiting"
            turns.append(
                Turn(new_id(), conversation, 0, line.text, state=state, error=line.error or "", kind=line.kind)
            )
            continue
        if not turns or turns[-1].reply:
            turns.append(Turn(new_id(), conversation, 0, "", kind=line.kind))
        state = "done" if turns[-1].unfinished else turns[-1].state
        turns[-1] = replace(turns[-1], reply=line.text, state=state, model=line.model or "")
    return turns


def transcript(title: str, turns: Iterable[Turn]) -> str:
    """As Markdown."""
    lines = (f"**{'You' if line.role == 'user' else 'Agent'}:**\n\n{line.text}" for line in lines_of(turns))
    return "\n\n".join([f"# {title}", *lines]) + "\n"


def plain_text(entity: Entity, turns: Iterable[Turn]) -> str:
    if entity.kind == "plan":
        return document.to_markdown(entity.title, document.sections(entity.text))
    if entity.kind == "browser":
        return entity.address
    return (
        transcript(entity.title, turns)
        if entity.kind == "conversation"
        else entity.text or entity.address or entity.title
    )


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
