"""Turns as lines, and entities as plain text, for scripts, exports and briefs."""

from collections.abc import Iterable, Iterator
from typing import Literal

import msgspec
from msgspec.structs import replace

from yuu_shell.scene import plan_text
from yuu_shell.scene.entities import Entity, Turn, TurnKind, TurnState, new_id


class Line(msgspec.Struct, frozen=True):
    """One side of a turn."""

    role: Literal["user", "agent"]
    kind: TurnKind = "typed"
    text: str = ""
    state: TurnState | msgspec.UnsetType = msgspec.UNSET
    error: str | msgspec.UnsetType = msgspec.UNSET
    model: str | msgspec.UnsetType = msgspec.UNSET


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
        return plan_text.to_markdown(entity.title, plan_text.sections(entity.text))
    if entity.kind == "browser":
        return entity.address
    return (
        transcript(entity.title, turns)
        if entity.kind == "conversation"
        else entity.text or entity.address or entity.title
    )
