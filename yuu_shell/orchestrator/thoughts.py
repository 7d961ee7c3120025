"""From words to a sent thought: where Enter would send it, and what Enter does."""

from dataclasses import dataclass
from functools import partial

from yuu_shell.orchestrator import routing
from yuu_shell.orchestrator.agents import Agents
from yuu_shell.orchestrator.answers import Answers
from yuu_shell.orchestrator.composing import compose
from yuu_shell.orchestrator.context import Sight
from yuu_shell.orchestrator.events import Events
from yuu_shell.orchestrator.requests import Request
from yuu_shell.orchestrator.results import Results
from yuu_shell.orchestrator.router import Choices, Router
from yuu_shell.orchestrator.routing import Route
from yuu_shell.orchestrator.speech import Speech
from yuu_shell.orchestrator.turns import Turns
from yuu_shell.problem import Problem
from yuu_shell.scene.changes import Operation, PutTurn
from yuu_shell.scene.entities import BRAIN, SCRATCHPAD, WRITTEN, Entity, new_id
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import as_text, dictate, join, merge, rewrite, unsay
from yuu_shell.scene.view import Caret, View

MOST_UNANSWERED = 100


@dataclass(eq=False)
class _Pending:
    """A thought between Enter and the arrival of its last words."""

    source: str
    taken: str
    """The source's text at Enter. It stays there, saved and on screen, until the thought is sent."""
    thought: str
    from_end: int
    route: Route
    shown: bool
    """There were words for the preview to go by."""
    choices: Choices | None
    """None if the user has said where it goes."""
    seen: Sight


@dataclass
class Thoughts:
    scene: Scene
    view: View
    speech: Speech
    router: Router
    agents: Agents
    turns: Turns
    results: Results
    answers: Answers
    events: Events

    def __post_init__(self) -> None:
        self._pending: list[_Pending] = []
        self._fresh = ""
        self._overruled: Route | None = None

    def draft(self, id: str = SCRATCHPAD) -> str:
        """With the words that may still change."""
        caret, text = self.view.caret, self.scene.entities[id].text
        return dictate(text, self.speech.partial, caret.from_end) if caret.id == id else text

    def route(self, thought: str, to: str | None = None) -> Route:
        """Naming a conversation always wins."""
        if to == "new":
            return Route(None, "you asked for one")
        if to and self.scene.find(to, "conversation").parked:
            raise Problem("That conversation is parked. Restore it to continue it.")
        return Route(to, "you named it") if to else self.router.route(thought, self.agents.abilities.decides)

    def preview(self, id: str = SCRATCHPAD) -> Route:
        """Where Enter in that editor would send its thought. Tab's choice holds until the words say otherwise."""
        if self.scene.entities[id].kind == "conversation":
            return self.route("", id)
        route, chosen = self.route(self.draft(id)), self.router.chosen
        holds = chosen and chosen.conversation in (None, *self.router.choices().topics)
        return chosen if chosen and holds and (route.by != "wording" or route == self._overruled) else route

    def choose_next_route(self) -> None:
        self.router.chosen = routing.next_route(self.router.choices().candidates, self.preview())
        self._overruled = self.route(self.draft())

    def foreseen(self, id: str = SCRATCHPAD) -> Request:
        """The request that Enter would make now."""
        thought = self.draft(id)
        route = self.preview(id)
        return compose(self.scene, self.agents.abilities, thought, route, self.router.sight(), self._home(route), id)[0]

    def send_from(self, id: str) -> None:
        """Sends a scratchpad's, reply box's or note's text, with the words still on their way to it."""
        self._check_room()
        waiting = any(pending.source == id for pending in self._pending)
        insisted = self.speech.insist()
        source, caret = self.scene.find(id), self.view.caret
        if waiting and insisted and source.kind in WRITTEN:
            return  # It has just gone, though its text stays.
        if source.kind not in ("scratchpad", "conversation", *WRITTEN):
            raise Problem(
                "The memory is saved, and not sent." if id == BRAIN else f"That {source.kind} has no text to send."
            )
        draft = self.draft(id)
        route = self.preview(id)
        choices = None if source.kind == "conversation" or route is self.router.chosen else self.router.choices()
        pending = _Pending(
            id, source.text, source.text, caret.from_end, route, bool(draft.strip()), choices, self.router.sight()
        )
        self.router.chosen = None
        if caret.id == id:
            self._pending.append(pending)
            take, retract = (partial(action, pending) for action in (self._take, self._retract))
            self.speech.claim(take, partial(self._finish, pending), retract)
        else:
            self._finish(pending)

    def send(self, thought: str, route: Route) -> Request:
        self._check_room()
        return self._send(as_text(thought), route, self.router.sight(), "", [])

    def _check_room(self) -> None:
        if len(self.turns.active) >= MOST_UNANSWERED:
            raise Problem(f"{MOST_UNANSWERED} thoughts are waiting for answers. Send this one later, or stop some.")

    def _take(self, pending: _Pending, words: str) -> None:
        pending.thought = dictate(pending.thought, words, pending.from_end)
        if (source := self.scene.entities.get(pending.source)) and source.kind in WRITTEN:
            self.speech.write(words, Caret(source.id, pending.from_end))

    def _retract(self, pending: _Pending, words: str) -> None:
        pending.thought = unsay(pending.thought, words)

    def _finish(self, pending: _Pending) -> None:
        self._pending = [other for other in self._pending if other is not pending]
        source = self.scene.entities.get(pending.source)
        cleared: list[Operation] = []
        for later in (other for other in self._pending if other.source == pending.source):
            later.taken = later.thought = merge(pending.taken, "", later.taken)
            # Its preview was of both thoughts at once, and knew nothing of this one's conversation.
            later.shown = False
        if source and source.kind not in WRITTEN:
            rest = merge(pending.taken, "", source.text)
            if pending.thought != pending.taken:
                # Undoing the send gives back what it cleared, so the last words have to have been there.
                whole = rewrite(source, join(pending.thought, rest))
                self.scene.change("speech", "undoable", [whole], step=new_id())
            cleared.append(rewrite(self.scene.entities[source.id], rest))
        if not pending.thought.strip():
            self.scene.edit(cleared)
            return
        self._send(pending.thought, self._binding(pending), pending.seen, pending.source, cleared)
        for later in self._pending:
            later.choices = later.choices and self.router.choices()

    def _binding(self, pending: _Pending) -> Route:
        """What the preview showed, unless the last words say outright where the thought belongs."""
        if not pending.choices:
            return pending.route
        whole = self.router.route(pending.thought, self.agents.abilities.decides, pending.choices, pending.seen)
        return whole if whole.by == "wording" or not pending.shown else pending.route

    def _send(self, thought: str, route: Route, seen: Sight, source: str, operations: list[Operation]) -> Request:
        for followed in [r for r in self.turns.active.values() if r.card == route.conversation]:
            self.results.give_card(followed)
        request, action = compose(self.scene, self.agents.abilities, thought, route, seen, self._home(route), source)
        details = {"route": "create" if request.homeless else "append", "reason": route.reason}
        self.events.record("thought.sent", conversation=request.card, text=request.turn.thought[:2000], **details)
        self._fresh = "" if request.homeless else self._fresh
        if action:
            self.scene.change("agent", "undoable", [*operations, PutTurn(request.turn)], request.step)
            self.answers.act(request, action.piece)
            request.ended = True
        else:
            self.turns.start(request, operations)
        return request

    def _home(self, route: Route) -> Entity | str:
        """Its card, or else the session that the next new task will take."""
        if card := self.scene.entities.get(route.conversation or ""):
            return card
        self._fresh = self._fresh or self.agents.take_session()
        return self._fresh
