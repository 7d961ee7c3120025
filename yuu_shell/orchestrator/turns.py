"""Runs turns: a few at once, and those of one conversation in order."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import replace

from yuu_shell.orchestrator.agents import Agents
from yuu_shell.problem import Problem
from yuu_shell.scene.changes import Change, Durability, Operation, PutTurn
from yuu_shell.scene.entities import Turn, new_id
from yuu_shell.scene.scene import Scene
from yuu_shell.sidecar.messages import Answer, Ask, Done, Failed, Started, Token
from yuu_shell.sidecar.profiles import Exchange

SLOTS = 4


class Turns:
    def __init__(self, scene: Scene, agents: Agents, changed: Callable[[], None]) -> None:
        self._scene, self._agents, self._changed = scene, agents, changed
        self.active: dict[str, Turn] = {}
        """The unfinished turns, oldest first."""
        self._requests: dict[str, str] = {}
        """By turn, for those that the sidecar has."""
        for turns in scene.turns.values():
            for turn in [turn for turn in turns.values() if turn.unfinished]:
                self._put(turn, "durable", state="failed", reply="", error="Yuu closed before this was answered.")
        scene.listeners.append(self._follow)

    def start(self, turn: Turn, operations: Iterable[Operation] = ()) -> None:
        """One change makes the operations and puts the turn on its card, so no crash can lose the thought."""
        self.active[turn.id] = turn
        self._scene.edit([*operations, PutTurn(turn)])
        self._advance()

    def stop(self, conversation: str | None) -> None:
        """With None, in every conversation. What was written so far stays."""
        for turn in [t for t in self.active.values() if conversation in (None, t.conversation)]:
            self._withdraw(turn)
            self._put(turn, "durable", state="stopped")
        self._advance()

    def retry(self, conversation: str, id: str | None) -> None:
        """With None, the latest turn that failed or was stopped."""
        turns = self._scene.turns_of(conversation).values()
        open_ended = [t for t in turns if t.state in ("failed", "stopped") and id in (None, t.id)]
        if not open_ended:
            raise Problem("Nothing there has failed or been stopped, so there is nothing to retry.")
        self.start(replace(open_ended[-1], state="waiting", reply="", error=""))

    def _follow(self, change: Change, _: list[Operation]) -> None:
        """A turn that is undone or deleted stops. One that comes back unfinished offers Retry."""
        if change.origin == "agent":
            return
        gone = [t for t in self.active.values() if self._scene.turns_of(t.conversation).get(t.id) is not t]
        for turn in gone:
            self._withdraw(turn)
        if gone:
            self._advance()
        for turn in [op.turn for op in change.operations if isinstance(op, PutTurn) and op.turn.unfinished]:
            if turn.id not in self.active:
                self._put(turn, "durable", state="stopped")

    def _advance(self) -> None:
        for turn in list(self.active.values()):
            busy = [self.active[id].conversation for id in self._requests]
            if len(busy) < SLOTS and turn.conversation not in busy:
                self._ask(turn)
        self._changed()

    def _ask(self, turn: Turn) -> None:
        exchanges = []
        for earlier in self._scene.turns_of(turn.conversation).values():
            if earlier.id == turn.id:
                break
            if earlier.reply and earlier.state != "failed":
                exchanges.append(Exchange(earlier.thought, earlier.context, earlier.reply))
        exchanges.append(Exchange(turn.thought, turn.context))
        request = self._requests[turn.id] = new_id()
        ask = Ask(request, "canvas_orchestrator", self._scene.entities[turn.conversation].session, exchanges)
        self._agents.ask(ask, lambda answer: self._hear(turn.id, answer))

    def _hear(self, id: str, answer: Answer) -> None:
        turn = self.active[id]
        match answer:
            case Started(model=model):
                self.active[id] = self._put(turn, "transient", state="working", model=model)
            case Token(text=text):
                self.active[id] = self._put(turn, "transient", reply=turn.reply + text)
            case Done() | Failed():
                del self.active[id], self._requests[id]
                error = answer.error if isinstance(answer, Failed) else ""
                self._put(turn, "durable", state="failed" if error else "done", error=error)
                self._advance()

    def _put(self, turn: Turn, durability: Durability, **fields: Any) -> Turn:
        turn = replace(turn, **fields)
        self._scene.change("agent", durability, [PutTurn(turn)])
        return turn

    def _withdraw(self, turn: Turn) -> None:
        del self.active[turn.id]
        if request := self._requests.pop(turn.id, None):
            self._agents.cancel(request)
