"""The shell's end of the coding agents: a bridge for each task that is in use."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import takewhile
from typing import IO

import msgspec
from msgspec.structs import replace

from yuu_shell import known_coders
from yuu_shell.children import Child, python_module
from yuu_shell.coding.messages import Cancel, Opened, Prompt, Said, Stepped, Told, Verdict
from yuu_shell.orchestrator import history
from yuu_shell.orchestrator.requests import Request
from yuu_shell.orchestrator.results import withdrawn
from yuu_shell.orchestrator.thoughts import Thoughts
from yuu_shell.problem import Problem
from yuu_shell.scene.changes import Change, Edit, Operation, Remove
from yuu_shell.scene.records import Step
from yuu_shell.scene.transcripts import transcript
from yuu_shell.sidecar.messages import Answer, Done, Failed, Started, Token

_IDLE = 300.0
"""After this many seconds, an agent that can resume its session is closed."""
_RETOLD = 20_000
_ALOUD = (
    "The user has interrupted you by voice. Answer first, in a sentence or two, which will be read aloud. Then carry "
    "on with any unfinished work, and ask again for any permission that you were waiting for. They say:"
)


@dataclass
class _Bridge:
    child: Child[Said]
    unsent: list[Told] = field(default_factory=list)
    running: asyncio.Task[None] | None = None
    resumable: bool = False
    idle: asyncio.TimerHandle | None = None

    def send(self, message: Told) -> None:
        self.child.send(message) if self.child.pid and not self.unsent else self.unsent.append(message)


class Coders:
    def __init__(self, thoughts: Thoughts, log: IO[bytes] | None) -> None:
        self._thoughts, self._scene, self._log = thoughts, thoughts.scene, log
        self._bridges: dict[str, _Bridge] = {}
        self._running: set[asyncio.Task[None]] = set()
        self._requests: dict[str, tuple[Request, Callable[[Answer], None]]] = {}
        self._scene.listeners.append(self._follow)

    def pick(self, plan: str, command: str) -> None:
        """Not a command, since whoever names the program can have it approve itself. Nor a step to undo."""
        if command := command.strip():
            if not self._scene.find(plan, "plan").folder:
                raise Problem("A coding agent works in a folder. Attach one first.")
            known_coders.arguments_of(command)
        self._scene.change("user", "durable", [Edit(self._scene.find(plan, "plan").id, coder=command)])

    def decide(self, permission: str, allow: bool) -> None:
        """Only for a page to call, when the user has pressed a button. It is in no table of commands."""
        for request, _ in self._requests.values():
            if permission and any(step.permission == permission for step in request.turn.steps):
                self._thoughts.events.record("task.decided", conversation=request.card, allow=allow)
                self._bridges[request.card].send(Verdict(permission, allow))

    def ask(self, request: Request, standing: str, hear: Callable[[Answer], None]) -> None:
        """No prompt begins with the user's or a model's words, since "/allow-all" there would be obeyed."""
        card, turn = self._scene.entities[request.card], request.turn
        earlier = list(takewhile(lambda other: other.id != turn.id, self._scene.turns_of(card.id).values()))
        lead = _ALOUD if request.spoken else "The user says:" if earlier else "Your task:"
        words = f"{lead}\n{turn.thought or history.CARRY_ON}"
        past = [*earlier, turn] if turn.reply else earlier
        so_far = f"What was said so far:\n\n{transcript(card.title, past)[-_RETOLD:]}" if past else ""
        text, afresh = ("\n\n".join(filter(None, p)) for p in ([turn.standing, words], [standing, so_far, words]))
        bridge = self._bridges.get(card.id) or self._open(card.id)
        if bridge.idle:
            bridge.idle.cancel()
        self._requests[request.asked] = request, hear
        bridge.send(Prompt(request.asked, card.coder, card.folder, card.coder_session, text, afresh))
        hear(Started(request.asked, known_coders.name_of(card.coder)))

    def cancel(self, asked: str) -> None:
        if asked in self._requests:
            request = self._requests[asked][0]
            if bridge := self._bridges.get(request.card):
                bridge.send(Cancel(asked))
            self._settle(asked)

    def between_steps(self, request: Request) -> bool:
        return not any(step.state == "allowed" for step in request.turn.steps)

    async def close(self) -> None:
        for card in list(self._bridges):
            self._close(card)
        await asyncio.gather(*self._running, return_exceptions=True)

    def _open(self, card: str) -> _Bridge:
        child = Child[Said](
            python_module("yuu_shell.coding"),
            msgspec.json.Decoder(Said),
            lambda said: self._hear(card, said),
            self._log,
        )
        bridge = self._bridges[card] = _Bridge(child)
        bridge.running = asyncio.create_task(self._run(card, bridge))
        self._running.add(bridge.running)
        bridge.running.add_done_callback(self._running.discard)
        return bridge

    async def _run(self, card: str, bridge: _Bridge) -> None:
        from yuu_shell.coding.ending import end_group

        def started() -> None:
            while bridge.unsent:
                bridge.child.send(bridge.unsent.pop(0))

        pid = (await bridge.child.spawn()).pid
        try:
            await bridge.child.run(started)
        finally:
            end_group(pid)
        del self._bridges[card]
        if bridge.idle:
            bridge.idle.cancel()  # Or it would close the next bridge, in the middle of its work.
        for asked in [asked for asked, (request, _) in self._requests.items() if request.card == card]:
            self._hear(card, Failed(asked, "The coding agent's process stopped. yuu.log has the details. Retry."))

    def _close(self, card: str) -> None:
        if (bridge := self._bridges.pop(card, None)) and bridge.running:
            bridge.running.cancel()
            if bridge.idle:
                bridge.idle.cancel()

    def _hear(self, card: str, said: Said) -> None:
        if isinstance(said, Opened):
            self._bridges[card].resumable = said.resumable
            self._scene.change("agent", "durable", [Edit(card, coder_session=said.session)])
        elif said.request in self._requests:
            request, hear = self._requests[said.request]
            match said:
                case Stepped(step=step):
                    self._show(request, step)
                case Token():
                    hear(said)
                case Done() | Failed():
                    self._settle(said.request)
                    hear(said)

    def _show(self, request: Request, step: Step) -> None:
        steps = {other.id: other for other in request.turn.steps}
        steps[step.id] = replace(step, at=steps[step.id].at if step.id in steps else len(request.raw))
        asking = any(other.permission for other in steps.values())
        request.delay = "Waiting for your permission" if asking else ""
        self._thoughts.results.put(
            request, "durable" if step.state == "allowed" else "transient", steps=(*steps.values(),)
        )
        if step.permission:
            self._thoughts.events.record("task.asking", conversation=request.card, title=step.title)
            self._thoughts.results.tell_if_unseen(request, "is waiting for your permission")
        self._thoughts.turns.stepped(request)

    def _settle(self, asked: str) -> None:
        request, _ = self._requests.pop(asked)
        request.turn, request.delay = withdrawn(request.turn), ""
        if (bridge := self._bridges.get(request.card)) and bridge.resumable:
            bridge.idle = asyncio.get_running_loop().call_later(_IDLE, self._close, request.card)

    def _follow(self, change: Change, _: list[Operation]) -> None:
        for operation in change.operations if self._bridges else ():
            if isinstance(operation, Remove) and operation.id not in self._scene.entities:
                self._close(operation.id)
