"""Applies the rules of routing to the scene as it is."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from yuu_shell.orchestrator import context, routing
from yuu_shell.orchestrator.actions import action_in
from yuu_shell.orchestrator.context import Sight
from yuu_shell.orchestrator.relevance import Fit, Relevance, Topic
from yuu_shell.orchestrator.requests import Request
from yuu_shell.orchestrator.routing import Candidate, Route
from yuu_shell.orchestrator.wording import Wording
from yuu_shell.scene.changes import Change, Operation, Select, Splice
from yuu_shell.scene.entities import SCRATCHPAD, Entity
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import headline
from yuu_shell.scene.view import View

_RECENT_TURNS = 3


class Choices(NamedTuple):
    """The conversations that can be continued, at one instant."""

    candidates: list[Candidate]
    topics: dict[str, Topic]


class Router:
    def __init__(
        self, scene: Scene, view: View, relevance: Relevance, under_way: Callable[[], Iterable[Request]]
    ) -> None:
        self._scene, self._view, self._relevance, self._under_way = scene, view, relevance, under_way
        self.chosen: Route | None = None
        """With Tab, for the next thought."""
        self._choices: Choices | None = None
        self._sight: Sight | None = None
        scene.listeners.append(self._note)

    def sight(self) -> Sight:
        self._sight = self._sight or context.sight(self._scene, self._view)
        return self._sight

    def choices(self) -> Choices:
        """A thought that is on its way to a card of its own can be followed up already."""
        if not self._choices:
            cards, selected = self._view.visible("conversation"), self._scene.selection
            last = {card.id: turn.time if (turn := self._scene.last_turn(card.id)) else 0 for card in cards}
            self._choices = Choices(
                [Candidate(card.id, card.weight, card.id in selected, last[card.id]) for card in cards],
                {card.id: self._topic(card) for card in cards},
            )
            for request in (r for r in self._under_way() if r.homeless and not r.route.action):
                if request.card in self._choices.topics:
                    continue
                self._choices.candidates.append(Candidate(request.card, 0, False, request.turn.time))
                self._choices.topics[request.card] = Topic(
                    headline(request.turn.thought), ((request.turn.thought, ""),)
                )
            self._relevance.learn(list(self._choices.topics.values()))
        return self._choices

    async def prepare(self) -> None:
        """Waits until each of the choices is known by its meaning."""
        await self._relevance.know(list(self.choices().topics.values()))

    def route(
        self, thought: str, model_decides: bool, choices: Choices | None = None, seen: Sight | None = None
    ) -> Route:
        candidates, topics = choices or self.choices()
        seen = seen or (self.sight() if thought.strip() else Sight([], 0, frozenset()))
        action = bool(action_in(thought, seen.entities, seen.selected))
        return routing.route(
            Wording(thought), candidates, Fit(self._relevance, topics, self._titles), action, model_decides
        )

    def _titles(self) -> Iterator[str]:
        """Of every conversation, in view or not."""
        return (card.title for id in self._scene.turns if (card := self._scene.entities[id]).kind == "conversation")

    def _topic(self, card: Entity) -> Topic:
        """How it began, and how it has gone lately. A reply counts once it is whole."""
        turns = self._scene.turns_of(card.id).values()
        some = {turn.id: turn for turn in (*islice(turns, 1), *islice(reversed(turns), _RECENT_TURNS))}
        return Topic(card.title, tuple((turn.thought, "" if turn.unfinished else turn.reply) for turn in some.values()))

    def _note(self, change: Change, _: list[Operation]) -> None:
        first = change.operations[0]
        drafting = len(change.operations) == 1 and isinstance(first, Splice) and first.id == SCRATCHPAD
        if change.durability != "transient" and not drafting:
            self._choices = self._sight = None
        if isinstance(first, Select) or (drafting and not self._scene.entities[SCRATCHPAD].text):
            self.chosen = None
