"""Which conversation a thought continues. These are the rules, in their order; nothing here looks at the scene."""

from collections.abc import Sequence
from typing import Literal, Protocol

import msgspec

from yuu_shell.orchestrator.wording import Wording

# On the scale of `relevance`, where 0 is unrelated and 1 is the same words.
RELEVANT, DOUBTFUL, STRONG = 0.26, 0.18, 0.4
_CHANCE, _LEANS = 0.07, 0.15
_NEAR_THE_BEST = 0.62
_CLEAR_LEAD, _STANDS_OUT = 0.015, 0.1
_MOST_OFFERS = 4
_CHOSEN = "you chose it"


class Candidate(msgspec.Struct, frozen=True):
    """A conversation that is in view and not parked. No other can be continued."""

    id: str
    weight: int
    selected: bool
    last_turn: float


class Route(msgspec.Struct, frozen=True):
    conversation: str | None
    """None starts afresh."""
    reason: str
    offers: tuple[str, ...] = ()
    """The conversations that it may have been meant for."""
    by: Literal["rule", "wording", "model"] = "rule"
    """With "model", the model may put it in one of the offers."""
    action: bool = False


class Fit(Protocol):
    """What the words mean, for the candidates."""

    def about(self, text: str, english: bool) -> dict[str, float]: ...

    def called(self, name: str) -> dict[str, float]: ...

    def is_a_title(self, name: str) -> bool:
        """Of any conversation at all."""

    def leaning(self, text: str) -> float:
        """Near 1 if it sounds like a follow-up, and near -1 if like a new subject."""


def route(wording: Wording, candidates: Sequence[Candidate], fit: Fit, action: bool, model_decides: bool) -> Route:
    scores = fit.about(wording.text, wording.english) if wording.text else {}
    best, second, *_ = [*sorted(scores.values(), reverse=True), _CHANCE, _CHANCE]
    for reference in wording.references:
        names = fit.called(reference.name)
        closest = max(names.values(), default=0)
        if named := [c for c in candidates if names[c.id] >= max(STRONG, closest - _CLEAR_LEAD)]:
            return (
                _among(named, scores, model_decides) if named[1:] else Route(named[0].id, "you named it", by="wording")
            )
        hidden = reference.pointed and fit.is_a_title(reference.name)
        if (hidden or (reference.certain and closest < RELEVANT and best < STRONG)) and not (
            wording.sets_apart or action
        ):
            return Route(None, "the one that you named is not in view", by="wording")
    if wording.sets_apart:
        return Route(None, "you asked for a separate one", by="wording")
    if action:
        return Route(None, "it asks for something on the canvas", by="wording", action=True)
    if not candidates:
        return Route(None, "no conversation is in view")
    if wording.greets:
        return Route(None, "it is a greeting")
    if wording.bare or (wording.slight and best < STRONG and fit.leaning(wording.text) > _LEANS):
        return _follow_up(candidates)
    if relevant := [c for c in candidates if scores[c.id] >= max(RELEVANT, best * _NEAR_THE_BEST)]:
        return _among(relevant, scores, model_decides)
    if wording.goes_on or (wording.points_back and fit.leaning(wording.text) > -_LEANS):
        return _follow_up(candidates)
    # In another language its content cannot be judged, so it goes by its length and by what the user has marked.
    if not (wording.english or model_decides) and (
        wording.few_words or any(c.weight or c.selected for c in candidates)
    ):
        return _follow_up(candidates)
    doubtful = [c for c in candidates if scores[c.id] >= DOUBTFUL or not wording.english]
    if doubtful and wording.english and best - second >= _STANDS_OUT and not model_decides:
        return Route(max(doubtful, key=lambda c: scores[c.id]).id, "it may be about that")
    return _undecided(doubtful, scores, "it is about something else", model_decides)


def preferred(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Those with the top weight or, if any of them is selected, those."""
    top = max(c.weight for c in candidates)
    leaders = [c for c in candidates if c.weight == top]
    return [c for c in leaders if c.selected] or leaders


def _among(relevant: Sequence[Candidate], scores: dict[str, float], model_decides: bool) -> Route:
    first, *others = sorted(preferred(relevant), key=lambda c: -scores[c.id])
    if not others:
        return Route(first.id, _why(first, relevant) if len(relevant) > 1 else "it is about that")
    if scores[first.id] - scores[others[0].id] >= _CLEAR_LEAD:
        return Route(first.id, "it fits that best")
    tied = [c for c in (first, *others) if scores[first.id] - scores[c.id] < _CLEAR_LEAD]
    return _undecided(tied, scores, "it fits several equally", model_decides)


def _follow_up(candidates: Sequence[Candidate]) -> Route:
    """It is relevant to them all, and has no content that could decide, for the model either."""
    first, *others = leaders = sorted(preferred(candidates), key=lambda c: -c.last_turn)
    if not others:
        return Route(first.id, _why(first, candidates) if len(candidates) > 1 else "it follows on")
    if not first.weight and first.last_turn > others[0].last_turn:
        return Route(first.id, "it is the latest")
    return _undecided(leaders, {c.id: c.last_turn for c in leaders}, "several have the same weight", False)


def _undecided(candidates: Sequence[Candidate], scores: dict[str, float], reason: str, model_decides: bool) -> Route:
    offers = tuple(c.id for c in sorted(candidates, key=lambda c: (-scores[c.id], c.id))[:_MOST_OFFERS])
    if offers and model_decides:
        return Route(None, "the rules leave it open", offers, by="model")
    return Route(None, reason, offers)


def _why(winner: Candidate, among: Sequence[Candidate]) -> str:
    return "it is selected" if sum(c.weight == winner.weight for c in among) > 1 else "it has the top weight"


def next_route(candidates: Sequence[Candidate], current: Route) -> Route:
    """Steps through a new conversation and then those in view, the latest first."""
    choices = [None, *(c.id for c in sorted(candidates, key=lambda c: (-c.last_turn, c.id)))]
    fresh = current.reason != _CHOSEN and (current.conversation or current.by == "model")
    return Route(choices[0 if fresh else (choices.index(current.conversation) + 1) % len(choices)], _CHOSEN)
