"""From words to a sent thought: what Enter does."""

import time
from dataclasses import dataclass

from yuu_shell.orchestrator import context, routing
from yuu_shell.orchestrator.agents import Agents
from yuu_shell.orchestrator.events import Events
from yuu_shell.orchestrator.microphone import Microphone
from yuu_shell.orchestrator.routing import Candidate, Route
from yuu_shell.orchestrator.speech import Speech
from yuu_shell.orchestrator.turns import Turns
from yuu_shell.scene.changes import Change, Operation, Put, Select
from yuu_shell.scene.entities import Turn, new_id
from yuu_shell.scene.placement import new_entity
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import as_text, dictate, headline, merge, rewrite
from yuu_shell.scene.view import Caret, View


@dataclass(eq=False)
class _Pending:
    """A thought between Enter and the arrival of its last words."""

    source: str
    taken: str
    """The source's text at Enter. It stays there, saved and on screen, until the thought is sent."""
    thought: str
    from_end: int
    route: Route
    context: str


class Thoughts:
    def __init__(
        self, scene: Scene, view: View, microphone: Microphone, agents: Agents, turns: Turns, events: Events
    ) -> None:
        self._scene, self._view, self._speech = scene, view, Speech(scene, view, microphone)
        self._agents, self._turns, self._events = agents, turns, events
        self._chosen: Route | None = None
        self._pending: list[_Pending] = []
        scene.listeners.append(self._forget_choice_on_selecting)

    def route(self, to: str | None = None) -> Route:
        """Where Enter would send a thought now. Naming a conversation always wins."""
        if to == "new":
            return Route(None, "you asked for one")
        if to:
            return Route(self._scene.find(to, "conversation").id, "you named it")
        return routing.route(self.candidates(), self._chosen)

    def choose_next_route(self) -> None:
        self._chosen = routing.next_route(self.candidates(), self.route())

    def send_from(self, id: str) -> None:
        """Sends a scratchpad's, reply box's or text area's text, with the words still on their way to it."""
        source, caret = self._scene.find(id), self._view.caret
        route = self.route(id if source.kind == "conversation" else None)
        pending = _Pending(id, source.text, source.text, caret.from_end, route, self.describe(route, id))
        self._chosen = None
        if caret.id == id:
            self._pending.append(pending)
            self._speech.claim(lambda words: self._take(pending, words), lambda: self._finish(pending))
        else:
            self._finish(pending)

    def send(self, thought: str, route: Route) -> Turn:
        return self._send(as_text(thought), route, self.describe(route), [])

    def _take(self, pending: _Pending, words: str) -> None:
        pending.thought = dictate(pending.thought, words, pending.from_end)
        if (source := self._scene.entities.get(pending.source)) and source.kind == "text":
            self._speech.write(words, Caret(source.id, pending.from_end))

    def _finish(self, pending: _Pending) -> None:
        self._pending = [other for other in self._pending if other is not pending]
        source = self._scene.entities.get(pending.source)
        cleared: list[Operation] = []
        for later in (other for other in self._pending if other.source == pending.source):
            later.taken = later.thought = merge(pending.taken, "", later.taken)
        if source and source.kind != "text":
            cleared.append(rewrite(source, merge(pending.taken, "", source.text)))
        if pending.thought.strip():
            turn = self._send(pending.thought, pending.route, pending.context, cleared)
            # At their Enter, this card would have been in view if the last words had come sooner.
            for later in (other for other in self._pending if other.route == routing.NONE_IN_VIEW):
                later.route = Route(turn.conversation, "it had just begun")
        else:
            self._scene.edit(cleared)

    def _send(self, thought: str, route: Route, described: str, operations: list[Operation]) -> Turn:
        card = self._scene.entities.get(route.conversation or "")
        created = not card
        if not card:
            card = new_entity(self._scene, self._view, "conversation", title=headline(thought), session=new_id())
            operations = [*operations, Put(card)]
        turn = Turn(new_id(), card.id, time.time(), thought.strip(), described)
        details = {"route": "create" if created else "append", "reason": route.reason}
        self._events.record("thought.sent", conversation=card.id, text=turn.thought[:2000], **details)
        self._turns.start(turn, operations)
        if created:
            self._view.reveal(card.box)
            self._view.select([id for id in self._scene.selection if id not in self._scene.turns])
        return turn

    def candidates(self) -> list[Candidate]:
        cards, selected = self._view.visible("conversation"), self._scene.selection
        return [Candidate(c.id, c.id in selected, t.time) for c in cards if (t := self._scene.last_turn(c.id))]

    def describe(self, route: Route, source: str = "") -> str:
        others = [e for e in self._view.visible() if e.id not in (route.conversation, source)]
        budget = context.BUDGETS["local" if self._agents.abilities.local else "openai"]
        return context.describe(self._scene, others, self._scene.selection, budget)

    def _forget_choice_on_selecting(self, change: Change, _: list[Operation]) -> None:
        if isinstance(change.operations[0], Select):
            self._chosen = None
