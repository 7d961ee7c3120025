"""Which conversation a thought continues."""

from collections.abc import Sequence

import msgspec

_CHOSEN = "you chose it"


class Candidate(msgspec.Struct, frozen=True):
    """A conversation in view. No other can be continued."""

    id: str
    selected: bool
    last_turn: float


class Route(msgspec.Struct, frozen=True):
    conversation: str | None
    """None starts a new one."""
    reason: str


NONE_IN_VIEW = Route(None, "no conversation is in view")


def route(candidates: Sequence[Candidate], chosen: Route | None = None) -> Route:
    """What the user chose; else the one selected conversation; else the one that had the last word."""
    if chosen and chosen.conversation in (None, *(c.id for c in candidates)):
        return chosen
    selected = [c for c in candidates if c.selected]
    if len(selected) == 1:
        return Route(selected[0].id, "it is selected")
    if not candidates:
        return NONE_IN_VIEW
    return Route(max(selected or candidates, key=lambda c: c.last_turn).id, "it is the latest in view")


def next_route(candidates: Sequence[Candidate], current: Route) -> Route:
    """Steps through a new conversation and then those in view, the latest first."""
    choices = [None, *(c.id for c in sorted(candidates, key=lambda c: -c.last_turn))]
    following = 0 if current.conversation and current.reason != _CHOSEN else choices.index(current.conversation) + 1
    return Route(choices[following % len(choices)], _CHOSEN)
