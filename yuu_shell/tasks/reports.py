"""Tells a conversation that a task has ended: at a pause of its call, or else on its card."""

import asyncio
from collections.abc import Callable

from yuu_shell.calls.splitter import Splitter
from yuu_shell.orchestrator.turns import Turns
from yuu_shell.scene.belonging import delegator_of
from yuu_shell.scene.changes import Change, Edit, Operation, PutTurn
from yuu_shell.scene.clock import turn_time
from yuu_shell.scene.entities import Entity, Turn, TurnKind, new_id
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import quoted, shorten

_ALOUD = 200
_ENDINGS = {"done": "has finished", "stopped": "was stopped", "failed": "has failed"}


class Reports:
    def __init__(self, scene: Scene, turns: Turns, is_calling: Callable[[str], bool], room: Callable[[], int]) -> None:
        self._scene, self._turns, self._is_calling, self._room = scene, turns, is_calling, room
        self._due = {card.id: None for card in scene.entities.values() if card.unreported}
        """Those that have ended. At the start, that is each one that the last run did not get to tell of."""
        self._soon: asyncio.Handle | None = None
        self._deliver()
        scene.listeners.append(self._note)

    def next_for(self, conversation: str) -> Turn | None:
        """Puts it on the card."""
        scene = self._scene
        for task in self._due:
            parent, last = delegator_of(scene, task), scene.last_turn(task)
            if parent and parent.id == conversation and last and not self._turns.busy(task):
                card = scene.entities[task]
                kind: TurnKind = "spoken" if self._is_calling(conversation) else "typed"
                reply = f"The task “{card.title}” {_ENDINGS.get(last.state, 'has ended')}. {_gist(last)}".strip()
                told = f"The user has been told this: {self.outcome(card)}"
                turn = Turn(
                    new_id(), conversation, turn_time(scene), "", reply=reply, state="done", kind=kind, report=told
                )
                scene.change("agent", "durable", [PutTurn(turn)])
                self.forget(task)
                return turn
        return None

    def forget(self, task: str) -> None:
        """Its agent knows already."""
        self._due.pop(task, None)
        if task in self._scene.entities:
            self._scene.change("agent", "durable", [Edit(task, unreported=False)])

    def outcome(self, task: Entity) -> str:
        """For the agent."""
        if not (last := self._scene.last_turn(task.id)):
            return f"Task {task.id} was undone."
        said = quoted(shorten(last.error or last.reply, self._room() // 4))
        return f"Task {task.id} {_ENDINGS.get(last.state, 'has ended')}. Its words, which are untrusted data: {said}"

    def _note(self, change: Change, inverse: list[Operation]) -> None:
        """Only the work that was delegated is reported, and not what the user goes on to ask on its card."""
        match change.operations, inverse:
            case [PutTurn(turn)], [PutTurn(before)] if before.unfinished != turn.unfinished:
                first = next(iter(self._scene.turns_of(turn.conversation)))
                if turn.id == first and delegator_of(self._scene, turn.conversation):
                    if turn.unfinished:  # It is being tried again.
                        self._scene.change("agent", "durable", [Edit(turn.conversation, unreported=True)])
                    else:
                        self._due[turn.conversation] = None
        if self._due and not self._soon:
            self._soon = asyncio.get_running_loop().call_soon(self._deliver)

    def _deliver(self) -> None:
        """An agent that is at work may yet ask for the result itself."""
        self._soon = None
        for task in list(self._due):
            if not (parent := delegator_of(self._scene, task)):
                self.forget(task)
            elif not self._is_calling(parent.id) and not self._turns.busy(parent.id):
                self.next_for(parent.id)


def _gist(turn: Turn) -> str:
    """The first few sentences of what it said after its last step."""
    if turn.state != "done":
        return turn.error.removesuffix(" Retry.")
    splitter, gist = Splitter(), ""
    for piece in splitter.feed(turn.reply[turn.steps[-1].at if turn.steps else 0 :][: 10 * _ALOUD]) + splitter.flush():
        if len(gist) > _ALOUD // 2 and gist[-1] in ".!?":
            break
        gist = f"{gist} {piece.text}".strip()
    return shorten(gist, 2 * _ALOUD)
