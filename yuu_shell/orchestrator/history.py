"""A conversation as its model is given it. The scene's turns are the one record of that."""

import functools
from collections.abc import Iterable
from contextlib import suppress
from itertools import takewhile
from typing import Any

from msgspec.structs import replace

from yuu_shell.problem import Problem
from yuu_shell.scene.entities import SCRATCHPAD, Turn
from yuu_shell.scene.scene import Scene
from yuu_shell.sidecar.profiles import Exchange, Picture
from yuu_shell.store.catalog import Catalog

_LONGEST_SIDE = 1024
CARRY_ON = "Never mind what I just said. Carry on with the work that you were doing before it."
_ASKED = "You have just asked me this, from your queue: {}"


def leading_to(scene: Scene, turn: Turn) -> list[Turn]:
    """The turns before it that got a reply, if only a part of one or one that was not heard, and itself."""
    turns = () if turn.conversation == SCRATCHPAD else scene.turns_of(turn.conversation).values()
    earlier = takewhile(lambda other: other.id != turn.id, turns)
    return [
        *(other for other in earlier if other.reply or other.uses or other.cut or other.steps or other.report),
        turn,
    ]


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
        reply = turn.raw or turn.reply
        made.append(Exchange(thought, turn.context, reply, pictures, turn.memory, directions, turn.uses, turn.standing))
        shown, asked = turn.pictures, []
    return made


def cut_at(turn: Turn, characters: int) -> dict[str, Any]:
    """The fields of a turn of whose reply only so much is kept. The tools that it has used stay used."""
    reply = turn.reply[:characters].rstrip()
    return {"reply": reply, "raw": "", "uses": tuple(replace(use, at=min(use.at, len(reply))) for use in turn.uses)}


@functools.lru_cache(64)
def _picture(catalog: Catalog, digest: str) -> Picture | None:
    from yuu_shell.store.pictures import rendered

    with suppress(Problem):
        if data := catalog.read(digest):
            encoded, media_type, _ = rendered(data, _LONGEST_SIDE)
            return Picture(media_type, encoded)
    return None
