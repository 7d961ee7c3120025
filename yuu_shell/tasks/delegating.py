"""Starts, stops and waits for tasks. A task is a conversation of its own, linked to the one that delegated it."""

import asyncio
from contextlib import suppress

from yuu_shell.orchestrator.requests import Request
from yuu_shell.orchestrator.routing import Route
from yuu_shell.orchestrator.schedule import CODING, DELEGATED
from yuu_shell.orchestrator.thoughts import Thoughts
from yuu_shell.problem import Problem
from yuu_shell.scene.belonging import delegator_of, plan_of, tasks_of
from yuu_shell.scene.changes import Put, PutLink
from yuu_shell.scene.clock import turn_time
from yuu_shell.scene.entities import Box, Entity, Link, Turn, new_id
from yuu_shell.scene.placement import GAP, SIZES, clear_to_the_right
from yuu_shell.scene.text import as_text, headline, shorten
from yuu_shell.tasks.reports import Reports

DEEPEST, MOST_AT_ONCE, MOST_IN_A_TURN = 2, 4, 8


class Delegating:
    def __init__(self, thoughts: Thoughts, reports: Reports) -> None:
        self._thoughts, self._scene, self._turns, self._reports = thoughts, thoughts.scene, thoughts.turns, reports
        self._latest: dict[str, list[str]] = {}
        """For each conversation, the turns that started its last few tasks."""

    def start(self, conversation: str, title: str, task: str, by: str = "") -> Entity:
        """Gives its card at once. `by` names the agent's turn that asks for it."""
        scene, parent = self._scene, self._scene.find(conversation, "conversation")
        if not (task := as_text(task).strip()):
            raise Problem("The task is empty. Say what is to be done.")
        self._check_bounds(conversation, by)
        plan = plan_of(scene, conversation)
        coder, folder = (plan.coder, plan.folder) if plan and plan.coder and plan.folder else ("", "")
        above = scene.camera.to_world(parent.box) if parent.pinned else parent.box
        box = clear_to_the_right(
            scene, Box(round(above.x), round(above.y + above.height + 2 * GAP), *SIZES["conversation"])
        )
        card = Entity(
            *(new_id(), "conversation", *box, scene.top + 1, headline(title) or headline(task)),
            session=new_id() if coder else self._thoughts.agents.take_session(),
            owner=parent.id,
            coder=coder,
            folder=folder,
            unreported=True,
        )
        turn = Turn(new_id(), card.id, turn_time(scene), task)
        request = Request(turn, card.id, card.session, Route(card.id, "it was delegated"))
        request.lane = CODING if coder else DELEGATED
        self._turns.start(request, [Put(card), PutLink(Link(new_id(), parent.id, card.id))])
        self._latest[conversation] = [*self._latest.get(conversation, []), by][-MOST_IN_A_TURN:]
        self._thoughts.events.record("task.started", conversation=parent.id, task=card.id, coder=coder)
        if scene.camera.box.overlaps(above):
            self._thoughts.view.make_room(box)
        return card

    def at_work(self, conversation: str) -> list[Entity]:
        return [card for card in tasks_of(self._scene, conversation) if self._turns.busy(card.id)]

    def cancel(self, conversation: str, task: str) -> str:
        if not self._turns.busy(self._own(conversation, task).id):
            return "It had ended already."
        self._turns.stop(task)
        self._reports.forget(task)
        return "Stopped."

    async def wait(self, conversation: str, task: str, seconds: float) -> str:
        self._own(conversation, task)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while request := next((r for r in self._turns.active.values() if r.card == task), None):
                    request.changed.clear()
                    await request.changed.wait()
        if self._turns.busy(task):
            steps = (step for turn in self._scene.turns_of(task).values() if turn.unfinished for step in turn.steps)
            asking = any(step.permission for step in steps)
            return "It is waiting for the user's permission, on its card." if asking else "It is still at work."
        self._reports.forget(task)
        return self._reports.outcome(self._own(conversation, task))

    def _own(self, conversation: str, task: str) -> Entity:
        tasks = {card.id: card for card in tasks_of(self._scene, conversation)}
        if task not in tasks:
            raise Problem(f'You have no task "{shorten(task, 40)}". Yours are: {", ".join(tasks) or "none"}.')
        return tasks[task]

    def _check_bounds(self, conversation: str, by: str) -> None:
        if conversation in self._scene.parked:
            raise Problem("The conversation is parked. Restore it to start a task.")
        above: Entity | None = self._scene.entities[conversation]
        for _ in range(DEEPEST):
            above = above and delegator_of(self._scene, above.id)
        if above:
            raise Problem(f"Tasks go {DEEPEST} deep at most. Do this one here.")
        if len(self.at_work(conversation)) >= MOST_AT_ONCE:
            raise Problem(f"{MOST_AT_ONCE} tasks are under way, which is the limit. Stop one, or let one end.")
        if by and self._latest.get(conversation, []).count(by) >= MOST_IN_A_TURN:
            raise Problem(f"One turn can start {MOST_IN_A_TURN} tasks at most. Ask the user before starting more.")
