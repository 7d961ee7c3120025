"""A conversation as its model is given it. The scene's turns are the one record of that."""

import functools
from collections.abc import Iterable
from contextlib import suppress
from itertools import takewhile

from yuu_shell.problem import Problem
from yuu_shell.scene.entities import SCRATCHPAD, Turn
from yuu_shell.scene.scene import Scene
from yuu_shell.sidecar.profiles import Exchange, Picture
from yuu_shell.store.catalog import Catalog

_LONGEST_SIDE = 1024


def leading_to(scene: Scene, turn: Turn) -> list[Turn]:
    """The turns before it that got a reply, if only a part of one, and itself."""
    turns = () if turn.conversation == SCRATCHPAD else scene.turns_of(turn.conversation).values()
    earlier = takewhile(lambda other: other.id != turn.id, turns)
    return [*(other for other in earlier if other.reply), turn]


def exchanges(turns: Iterable[Turn], catalog: Catalog) -> list[Exchange]:
    """A picture goes with the turn at which it came into view. Reading one for the first time is slow."""
    made: list[Exchange] = []
    shown: tuple[str, ...] = ()
    for turn in turns:
        pictures = tuple(filter(None, (_picture(catalog, digest) for digest in turn.pictures if digest not in shown)))
        reply = "" if turn.unfinished else turn.raw or turn.reply
        made.append(Exchange(turn.thought or "…", turn.context, reply, pictures, turn.memory, turn.directions))
        shown = turn.pictures
    return made


@functools.lru_cache(64)
def _picture(catalog: Catalog, digest: str) -> Picture | None:
    from yuu_shell.store.pictures import rendered

    with suppress(Problem):
        if data := catalog.read(digest):
            encoded, media_type = rendered(data, _LONGEST_SIDE)
            return Picture(media_type, encoded)
    return None
