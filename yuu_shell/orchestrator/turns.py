"""Runs turns as the schedule says: asks the model, runs its tools, and lets a spoken ask join between two steps."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable
from itertools import takewhile
from typing import Protocol

from msgspec.structs import replace

from yuu_shell.background import in_background
from yuu_shell.orchestrator import history
from yuu_shell.orchestrator.agents import Agents
from yuu_shell.orchestrator.answers import Answers
from yuu_shell.orchestrator.requests import Request
from yuu_shell.orchestrator.results import Results, withdrawn
from yuu_shell.orchestrator.routing import Route
from yuu_shell.orchestrator.schedule import CODING, DELEGATED, Schedule
from yuu_shell.orchestrator.tools import Toolbox
from yuu_shell.scene.changes import Change, DropTurn, Operation, Put, PutTurn
from yuu_shell.scene.clock import turn_time
from yuu_shell.scene.entities import SCRATCHPAD, Turn, new_id
from yuu_shell.scene.scene import Scene
from yuu_shell.sidecar.abilities import LOCAL_SLOTS
from yuu_shell.sidecar.messages import Answer, Ask, Called
from yuu_shell.sidecar.profiles import Exchange, Profile
from yuu_shell.store.catalog import Catalog

PROFILE: Profile = "canvas_orchestrator"
_MONOLOGUE = 300
"""After a cut, this many unheard characters show that the model is not just announcing a tool."""


class Coding(Protocol):
    """Answers in the model's place, in a conversation that a coding agent runs."""

    def ask(self, request: Request, standing: str, hear: Callable[[Answer], None]) -> None: ...

    def cancel(self, asked: str) -> None: ...

    def between_steps(self, request: Request) -> bool:
        """It can be interrupted without cutting a tool short."""


class Turns:
    coding: Coding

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
        """By their ids, oldest first."""
        self.toolbox, self.on_a_call = Toolbox(), False
        self.brief: Callable[[Request], tuple[Turn, str]] = lambda request: (request.turn, "")
        """Gives the turn with what it is to be told of its task now, and that task in whole. It changes nothing."""
        self._schedule = Schedule()
        self._warming: set[asyncio.Task[None]] = set()
        for turn in [turn for turns in scene.turns.values() for turn in turns.values() if turn.unfinished]:
            self._abandon(replace(withdrawn(turn), state="failed", error="Yuu closed before this was answered."))
        scene.listeners.append(self._follow)

    def start(self, request: Request, operations: Iterable[Operation] = ()) -> None:
        """One change makes the operations and puts the turn in the scene, so no crash can lose the thought."""
        assert self.on_a_call or not request.spoken
        request.id = request.turn.id
        for replaced in self._under(request.id):
            self._end(replaced)
            if replaced.turn.id != request.id:
                self._results.put(replaced, "durable", state="stopped")
        if not request.spoken and (old := self._scene.turns_of(request.card).get(request.id)):
            request.turn = replace(request.turn, **history.deeds(withdrawn(old), request.turn.thought))
            request.raw = request.turn.reply
        if request.homeless:
            self._results.expect(request, self.active.values())
        self._enter(request)
        self._scene.change("user", "undoable", [*operations, PutTurn(request.turn)], request.step)
        self._advance()

    def stop(self, id: str | None) -> None:
        """A conversation's asks, one ask, or with None every one. What was written so far stays."""
        for request in self._under(id):
            self._end(request)
            self._results.give_card(request)
            self._results.put(request, "durable", state="stopped")
        self._advance()

    def close(self) -> None:
        """A reply is otherwise saved only at its steps and its end."""
        for request in self.active.values():
            self._results.put(request, "durable")

    def busy(self, conversation: str) -> bool:
        return bool(self._under(conversation))

    def reword(self, request: Request, thought: str) -> None:
        """It keeps its place, in the queue or in the turn that it has joined, and its reply begins again."""
        running = bool(request.asked)
        self._withdraw(request)
        request.raw = ""
        self._results.put(request, "durable", thought=thought, cut=False, **history.cut_at(request.turn, 0))
        if running:
            self._ask(request)

    def cut(self, request: Request, heard: int) -> None:
        """The words go and the work stays. A model that has no tools has only words, so it is stopped."""
        self._results.put(request, "durable", cut=True, **history.cut_at(request.turn, heard))
        request.raw, request.unheard = request.turn.reply, len(request.raw) - len(request.turn.reply)
        if request.chores and request.turn.uses:
            request.unheard = 0  # A tool is running, which no ask may interrupt.
        if not self._agents.abilities.calls_tools and not self._agents.loading and request.lane != CODING:
            self._end(request)
            self._results.put(request, "durable", state="done")
        self._advance()

    def stepped(self, request: Request) -> None:
        """A step of a coding agent's has begun, changed or ended."""
        if request.unheard is not None:
            request.unheard = 0 if self._schedule.entries[request.id].live else None
        self._advance()

    def hang_up(self) -> None:
        self.on_a_call = False
        self._schedule.hang_up()
        self._advance()

    def read_ahead(self, request: Request) -> None:
        """Has a local model read the prompt that this request would have."""

        def prefill(exchanges: list[Exchange]) -> None:
            offer = self.toolbox.offer(request.card, request.turn.kind)
            self._agents.prefill(PROFILE, request.session, exchanges, *offer, standing)

        if self._agents.abilities.local and not self._is_coded(request):
            request.turn, standing = self.brief(request)
            self._with_history(request, prefill, self._warming)

    def _under(self, id: str | None) -> list[Request]:
        return [request for request in self.active.values() if id in (None, request.card, request.id, request.turn.id)]

    def _is_coded(self, request: Request) -> bool:
        return bool((card := self._scene.entities.get(request.card)) and card.coder)

    def _follow(self, change: Change, inverse: list[Operation]) -> None:
        """A turn that is undone stops. One whose card is deleted gets a new one, unless it is a task.

        One that comes back offers Retry.
        """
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
            deleted = change.durability == "undoable" and request.card not in scene.entities
            if deleted and not request.homeless and request.lane not in (DELEGATED, CODING):
                request.card, request.session = replacements.setdefault(request.card, (new_id(), new_id()))
                self._schedule.entries[request.id].conversation = request.card
                self._results.expect(request, self.active.values())
                self._results.rehome(request, SCRATCHPAD)
            else:
                self._end(request)
        for turn in [op.turn for op in change.operations if isinstance(op, PutTurn) and op.turn.unfinished]:
            running = any(request.turn is turn for request in self.active.values())
            if scene.turns_of(turn.conversation).get(turn.id) is turn and not running:
                self._abandon(replace(turn, state="stopped"))
        if self.active:
            self._advance()

    def _abandon(self, turn: Turn) -> None:
        request = Request(turn, new_id(), new_id(), Route(None, ""))
        self._results.put(request, "durable")
        self._results.give_card(request)

    def _enter(self, request: Request) -> None:
        self.active[request.id] = request
        request.lane = CODING if self._is_coded(request) else request.lane
        self._schedule.add(request.id, request.card, request.turn.kind, request.lane)

    def _advance(self) -> None:
        self._schedule.shared = LOCAL_SLOTS if self._agents.abilities.local else 0
        for request in [self.active[entry.id] for entry in self._schedule.make_way()]:
            self._withdraw(request)
            request.raw = ""
            self._results.put(request, "transient", state="waiting", reply="")
        for entry, resumes in self._schedule.advance():
            request = self.active[entry.id]
            if resumes:
                self._resume(request, entry.turn)
            self._ask(request)
        for request in list(self.active.values()):
            joiner, coded = self._schedule.joiner(request.id), request.lane == CODING
            wanted = joiner and (coded or self._agents.abilities.steers)
            request.awaited.set() if joiner else request.awaited.clear()
            request.wanted.set() if wanted else request.wanted.clear()
            if wanted and (self.coding.between_steps(request) if coded else (request.unheard or 0) > _MONOLOGUE):
                self._hand_over(request)
        self._changed()

    def _ask(self, request: Request) -> None:
        asked = request.asked = new_id()
        if request.card in self._scene.entities:
            self._results.give_card(request)
        briefed, standing = self.brief(request)
        if briefed is not request.turn:
            request.turn = briefed
            self._results.put(request, "transient")
        if request.lane == CODING:
            self.coding.ask(request, standing, lambda answer: self._hear(request, answer))
            return

        def send(exchanges: list[Exchange]) -> None:
            offer = self.toolbox.offer(request.card, request.turn.kind)
            ask = Ask(asked, PROFILE, request.session, exchanges, request.schema, request.card, *offer, standing)
            self._agents.ask(ask, lambda answer: self._hear(request, answer))

        self._with_history(request, send, request.chores)

    def _with_history(
        self, request: Request, then: Callable[[list[Exchange]], None], chores: set[asyncio.Task[None]]
    ) -> None:
        turns = history.leading_to(self._scene, request.turn)

        async def with_pictures() -> None:
            then(await in_background(lambda: history.exchanges(turns, self._catalog)))

        if any(turn.pictures for turn in turns):
            _begin(with_pictures(), chores)
        else:
            then(history.exchanges(turns, self._catalog))

    def _hear(self, request: Request, answer: Answer) -> None:
        if isinstance(answer, Called):
            _begin(self._use_tool(request, answer), request.chores)
        match self._answers.hear(request, answer):
            case "ended":
                for earlier in [self.active[id] for id in self._schedule.end(request.id)]:
                    self._end(earlier)
                    self._results.give_card(earlier)
                    self._results.put(earlier, "durable", state=request.turn.state, error=request.turn.error)
                self._end(request)
                self._advance()
            case "moved":
                self._withdraw(request)
                self._schedule.stop(request.id)
                self._enter(self.active.pop(request.id))
                self._advance()
            case _ if request.unheard and request.wanted.is_set():
                self._advance()

    async def _use_tool(self, request: Request, called: Called) -> None:
        """It is on record before it runs, so that a turn that is cut short still shows what it began."""
        number, request.unheard = len(request.turn.uses), 0 if request.turn.cut else None
        self._results.give_card(request)
        self._results.put(request, "durable", uses=(*request.turn.uses, replace(called.use, at=len(request.raw))))
        result = await self.toolbox.run(request, called.use)
        uses = list(request.turn.uses)
        uses[number] = replace(uses[number], result=result)
        self._results.put(request, "durable", uses=tuple(uses))
        if not self._schedule.entries[request.id].live:
            request.unheard = None  # After a hang-up, what comes of the work goes on the card.
        if called.last and request.wanted.is_set():
            self._hand_over(request)
            self._advance()
        else:
            self._agents.answer_call(called, result)

    def _hand_over(self, host: Request) -> None:
        """The next step is a new ask, with the steps so far as its history. So no backend can miss or repeat it."""
        entry = self._schedule.step(host.id)
        assert entry
        self._withdraw(host)
        self._results.put(host, "durable", raw=host.raw if host.raw.strip() != host.turn.reply.strip() else "")
        self._move_up(self.active[entry.id], joined=entry.turn)
        self._ask(self.active[entry.id])

    def _resume(self, request: Request, turn: str) -> None:
        """After the spoken ask that interrupted it, so that the history stays in the order in which things happened."""
        self._results.put(request, "durable", state="done")
        old, request.raw, request.decides = request.turn, "", False
        request.turn = Turn(
            new_id(),
            old.conversation,
            turn_time(self._scene),
            "",
            old.context,
            kind=old.kind,
            memory=old.memory,
            pictures=old.pictures,
        )
        self._move_up(request, joined=turn)

    def _move_up(self, request: Request, joined: str) -> None:
        """Ahead of the turns that are still waiting."""
        others = (turn for turn in reversed(self._scene.turns_of(request.card).values()) if turn.id != request.turn.id)
        waiting = ["", *(turn.id for turn in takewhile(lambda turn: turn.state == "waiting", others))]
        request.turn = replace(request.turn, joined=joined, state="working")
        self._scene.change(
            "agent", "durable", [DropTurn(request.turn), PutTurn(request.turn, waiting[-1])], request.step
        )

    def _end(self, request: Request) -> None:
        self._withdraw(request)
        self._schedule.stop(request.id)
        del self.active[request.id]
        request.ended = True
        request.changed.set()
        self._changed()

    def _withdraw(self, request: Request) -> None:
        asked, request.asked, request.unheard = request.asked, "", None
        (self.coding if request.lane == CODING else self._agents).cancel(asked)
        for chore in request.chores:
            chore.cancel()


def _begin(work: Coroutine[None, None, None], chores: set[asyncio.Task[None]]) -> None:
    chores.add(task := asyncio.create_task(work))
    task.add_done_callback(chores.discard)
