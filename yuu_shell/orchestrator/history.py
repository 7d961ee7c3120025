"""A conversation as its model is given it. The scene's turns are the one record of that."""

import functools
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise, takewhile
from typing import Any

from msgspec.structs import replace

from yuu_shell.problem import Problem
from yuu_shell.scene.entities import SCRATCHPAD, Turn, new_id
from yuu_shell.scene.packing import unpacked
from yuu_shell.scene.scene import Scene
from yuu_shell.sidecar.profiles import Exchange, Picture
from yuu_shell.store.catalog import Catalog

_LONGEST_SIDE = 1024
CARRY_ON = "Never mind what I just said. Carry on with the work that you were doing before it."
_ASKED = "You have just asked me this, from your queue: {}"


def leading_to(scene: Scene, turn: Turn) -> list[Turn]:
    """The turns before it that got a reply, if only a part of one or one that was not heard, and itself.

    A caller has no Retry, and says "try again". So a spoken ask that failed stays, if the next one is spoken and
    stays. One that the model will never take spoils only that next one.
    """
    turns = () if turn.conversation == SCRATCHPAD else scene.turns_of(turn.conversation).values()
    ordered = [*takewhile(lambda other: other.id != turn.id, turns), turn]

    def answered(one: Turn) -> bool:
        return bool(one is turn or one.reply or one.uses or one.cut or one.steps or one.report)

    def taken_up(one: Turn, following: Turn) -> bool:
        return one.state == "failed" and one.kind == following.kind == "spoken" and answered(following)

    return [*(one for one, following in pairwise(ordered) if answered(one) or taken_up(one, following)), turn]


def exchanges(turns: Iterable[Turn], catalog: Catalog) -> list[Exchange]:
    """A picture goes with the turn at which it came into view. Reading one for the first time is slow."""
    made: list[Exchange] = []
    shown: tuple[str, ...] = ()
    asked: list[str] = []
    for turn in turns:
        if turn.question:
            asked += [_ASKED.format(turn.reply)] if turn.reply else []
            continue
        if turn.report:
            asked.append(turn.report)
            continue
        pictures = tuple(filter(None, (_picture(catalog, digest) for digest in turn.pictures if digest not in shown)))
        thought = turn.thought or (CARRY_ON if turn.joined else "…")
        directions = "\n".join(filter(None, [*asked, turn.directions]))
        context, reply = unpacked(turn.context), turn.raw or turn.reply
        made.append(Exchange(thought, context, reply, pictures, turn.memory, directions, turn.uses, turn.standing))
        shown, asked = turn.pictures, []
    return made


def ran_in(turn: Turn) -> str | None:
    """The turn that ran an ask: its own id, or that of the turn that it joined. None if none has."""
    return turn.joined or (turn.id if turn.model else None)


def cut_at(turn: Turn, characters: int) -> dict[str, Any]:
    """The fields of a turn of whose reply only so much is kept. The tools that it has used stay used."""
    reply = turn.reply[:characters].rstrip()
    uses = tuple(replace(use, at=min(use.at, len(reply))) for use in turn.uses)
    steps = tuple(replace(step, at=min(step.at, len(reply))) for step in turn.steps)
    return {"reply": reply, "raw": "", "uses": uses, "steps": steps}


def deeds(turn: Turn, thought: str) -> dict[str, Any]:
    """The fields that a turn keeps when it is asked again with that thought, since what it did stays done."""
    if turn.steps:
        # An agent that starts afresh may number its steps as before.
        steps = tuple(replace(step, id=new_id()) for step in turn.steps)
        return {"reply": turn.reply and f"{turn.reply.rstrip()}\n\n", "steps": steps}
    return cut_at(turn, 0) if turn.state in ("failed", "stopped") and thought == turn.thought else {}


@functools.lru_cache(64)
def _picture(catalog: Catalog, digest: str) -> Picture | None:
    from yuu_shell.store.pictures import rendered

    with suppress(Problem):
        if data := catalog.read(digest):
            encoded, media_type, _ = rendered(data, _LONGEST_SIDE)
            return Picture(media_type, encoded)
    return None
