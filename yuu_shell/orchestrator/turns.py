"""Runs turns: four at once, and those of one conversation in order."""

import asyncio
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from yuu_shell.background import in_background
from yuu_shell.orchestrator import history
from yuu_shell.orchestrator.agents import Agents
from yuu_shell.orchestrator.answers import Answers
from yuu_shell.orchestrator.requests import Request
from yuu_shell.orchestrator.results import Results, unanswered
from yuu_shell.orchestrator.routing import Route
from yuu_shell.scene.changes import Change, Operation, Put, PutTurn
from yuu_shell.scene.entities import SCRATCHPAD, Turn, new_id
from yuu_shell.scene.scene import Scene
from yuu_shell.sidecar.messages import Answer, Ask
from yuu_shell.sidecar.profiles import Exchange, Profile
from yuu_shell.store.catalog import Catalog

SLOTS = 4
PROFILE: Profile = "canvas_orchestrator"


class Turns:
    def __init__(
        self,
        scene: Scene,
        agents: Agents,
        results: Results,
        answers: Answers,
        catalog: Catalog,
        changed: Callable[[], None],
    ) -> None:
        self._scene, self._agents, self._results, self._answers = scene, agents, results, answers
        self._catalog, self._changed = catalog, changed
        self.active: dict[str, Request] = {}
        """By turn, oldest first."""
        self._reading: set[asyncio.Task[None]] = set()
        for turn in [turn for turns in scene.turns.values() for turn in turns.values() if turn.unfinished]:
            self._abandon(unanswered(turn))
        scene.listeners.append(self._follow)

    def start(self, request: Request, operations: Iterable[Operation] = ()) -> None:
        """One change makes the operations and puts the turn in the scene, so no crash can lose the thought."""
        if replaced := self.active.get(request.turn.id):
            self._end(replaced)
        if request.homeless:
            self._results.expect(request, self.active.values())
        self.active[request.turn.id] = request
        self._scene.change("user", "undoable", [*operations, PutTurn(request.turn)], request.step)
        self._advance()

    def stop(self, id: str | None) -> None:
        """A conversation's turns, one turn, or with None every one. What was written so far stays."""
        for request in [r for r in self.active.values() if id in (None, r.card, r.turn.id)]:
            self._end(request)
            self._results.give_card(request)
            self._results.put(request, "durable", state="stopped")
        self._advance()

    def _follow(self, change: Change, inverse: list[Operation]) -> None:
        """A turn that is undone stops. One whose card is deleted gets a new one. One that comes back offers Retry."""
        if change.origin == "agent":
            return
        scene = self._scene
        for card in (op.entity for op in inverse if isinstance(op, Put) and op.entity.session):
            if card.id not in scene.entities:
                self._agents.retire(card.session)
        replacements: dict[str, tuple[str, str]] = {}
        for request in [
            r for r in self.active.values() if scene.turns_of(r.turn.conversation).get(r.turn.id) is not r.turn
        ]:
            if change.durability == "undoable" and request.card not in scene.entities and not request.homeless:
                request.card, request.session = replacements.setdefault(request.card, (new_id(), new_id()))
                self._results.expect(request, self.active.values())
                self._results.rehome(request, SCRATCHPAD)
            else:
                self._end(request)
        for turn in [op.turn for op in change.operations if isinstance(op, PutTurn) and op.turn.unfinished]:
            running = self.active.get(turn.id)
            if scene.turns_of(turn.conversation).get(turn.id) is turn and not (running and running.turn is turn):
                self._abandon(replace(turn, state="stopped"))
        if self.active:
            self._advance()

    def _abandon(self, turn: Turn) -> None:
        request = Request(turn, new_id(), new_id(), Route(None, ""))
        self._results.put(request, "durable")
        self._results.give_card(request)

    def _advance(self) -> None:
        busy = {request.card for request in self.active.values() if request.asked}
        slots = SLOTS - sum(bool(request.asked) for request in self.active.values())
        for request in list(self.active.values()):
            if slots > 0 and request.card not in busy:
                slots -= 1
                self._ask(request)
            busy.add(request.card)
        self._changed()

    def _ask(self, request: Request) -> None:
        asked = request.asked = new_id()
        if request.card in self._scene.entities:
            self._results.give_card(request)
        turns = history.leading_to(self._scene, request.turn)

        def send(exchanges: list[Exchange]) -> None:
            if request.asked == asked:
                ask = Ask(asked, PROFILE, request.session, exchanges, request.schema, request.card)
                self._agents.ask(ask, lambda answer: self._hear(request, answer))

        async def send_with_pictures() -> None:
            send(await in_background(lambda: history.exchanges(turns, self._catalog)))

        if any(turn.pictures for turn in turns):
            self._reading.add(task := asyncio.create_task(send_with_pictures()))
            task.add_done_callback(self._reading.discard)
        else:
            send(history.exchanges(turns, self._catalog))

    def _hear(self, request: Request, answer: Answer) -> None:
        match self._answers.hear(request, answer):
            case "ended":
                self._end(request)
                self._advance()
            case "moved":
                self._withdraw(request)
                self.active[request.turn.id] = self.active.pop(request.turn.id)
                self._advance()

    def _end(self, request: Request) -> None:
        self._withdraw(request)
        del self.active[request.turn.id]
        request.ended = True
        request.changed.set()
        self._changed()

    def _withdraw(self, request: Request) -> None:
        asked, request.asked = request.asked, ""
        self._agents.cancel(asked)
