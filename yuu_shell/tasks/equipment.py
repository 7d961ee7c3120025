"""The words and the tools that a plan gives its conversation. Each docstring is for the model."""

import asyncio
from collections.abc import Callable
from typing import Annotated

from msgspec import Meta

from yuu_shell.background import in_background
from yuu_shell.orchestrator.requests import Request
from yuu_shell.orchestrator.tools import Toolbox
from yuu_shell.plans import board, editing, folder, prompt, reading, threads
from yuu_shell.plans.board import Arrow
from yuu_shell.plans.editing import PlanEdit
from yuu_shell.plans.writing import Plans
from yuu_shell.scene.belonging import plan_of
from yuu_shell.scene.entities import Entity
from yuu_shell.scene.plan_text import key_of, name_of
from yuu_shell.scene.text import quoted
from yuu_shell.sidecar.profiles import Section
from yuu_shell.tasks.briefing import Briefing
from yuu_shell.tasks.delegating import Delegating

_Seconds = Annotated[float, Meta(ge=0, le=600)]


def equip(toolbox: Toolbox, plans: Plans, briefing: Briefing, delegating: Delegating) -> None:
    scene = plans.scene

    def on_a_task(conversation: str) -> bool:
        return bool(plan_of(scene, conversation))

    def has_folder(conversation: str) -> bool:
        return bool((plan := plan_of(scene, conversation)) and plan.folder)

    def plan_for(request: Request) -> Entity:
        plan = plan_of(scene, request.card)
        assert plan
        return plan

    toolbox.add_section(Section(prompt.PLANNING_BY_VOICE, True, prompt.CANNOT_EDIT), "spoken", when=on_a_task)
    toolbox.add_section(Section(prompt.PLANNING_BY_TEXT, True, prompt.CANNOT_EDIT), "typed", when=on_a_task)
    always = toolbox.add("typed", "spoken", when=on_a_task)
    waiting = toolbox.add("typed", when=on_a_task, waits=True)
    with_folder = toolbox.add("typed", "spoken", when=has_folder)

    @always
    def edit_plan(request: Request, edits: list[PlanEdit]) -> str:
        """Changes the plan, in Markdown. Either every edit is made or none is."""
        with briefing.handed(request) as handed:
            return editing.edit_plan(plans, plan_for(request).id, edits, handed, request.step)

    @always
    def read_plan(request: Request, section: str = "") -> str:
        """Gives one section whole, or else what is new to you in the plan, its comments and its board."""
        with briefing.handed(request) as handed:
            if not section:
                return briefing.standing(plan_for(request), handed)
            key = key_of(section)
            handed.give(key, text := reading.section(scene, plan_for(request).id, key).text)
            return f"{name_of(key)}: {quoted(text)}"

    @always
    def comment(request: Request, section: str, text: str, quote: str = "") -> str:
        """Begins a thread on a quoted passage of the plan."""
        id = threads.comment(plans, plan_for(request).id, "agent", key_of(section), quote, text)
        with briefing.handed(request) as handed:
            handed.give(f"thread {id}", "open")
            handed.parts[f"comments {id}"] = 1
        return f"Begun, as thread {id}."

    @always
    def answer_comment(request: Request, thread: str, text: str = "", resolve: bool = False) -> str:
        """Replies to a thread, resolves it, or both."""
        threads.answer(plans, plan_for(request).id, "agent", thread, text, resolve or None)
        if resolve:
            with briefing.handed(request) as handed:
                handed.give(f"thread {thread}", "")
        return "Resolved." if resolve else "Answered."

    @always
    def draw_board(request: Request, boxes: list[str], links: list[Arrow]) -> str:
        """Draws on the board, in place of your last drawing."""
        with briefing.handed(request) as handed:
            return board.draw(scene, plan_for(request).id, boxes, links, handed, request.step)

    @always
    def delegate(request: Request, title: str, task: str) -> str:
        """Starts a task in the background. It goes to the coding agent, if the user has picked one, or else to an
        agent with no tools. Either is given the plan, and none of this conversation."""
        card = delegating.start(request.card, title, task, request.step)
        who = (
            "the coding agent, which asks the user on its card before any change" if card.coder else "a toolless agent"
        )
        return f"Started task {card.id}, with {who}. Its end will be reported."

    @always
    def task_cancel(request: Request, task: str) -> str:
        """Stops a task, by its id."""
        return delegating.cancel(request.card, task)

    @waiting
    async def task_wait(request: Request, task: str, seconds: _Seconds = 120) -> str:
        """Waits for a task to end, and gives its result."""
        return await delegating.wait(request.card, task, seconds)

    @waiting
    async def sleep(request: Request, seconds: _Seconds) -> str:
        """Waits for that long."""
        await asyncio.sleep(seconds)
        return "The time has passed."

    async def fitted(look: Callable[..., str], request: Request, *arguments: str | int) -> str:
        attached = plan_for(request).folder
        text = await in_background(lambda: look(attached, *arguments))
        if len(text) <= briefing.room:
            return text
        return text[: briefing.room] + "\nThere is more than you have room for. Ask for a part."

    @with_folder
    async def list_folder(request: Request, path: str = ".") -> str:
        """Lists the attached folder."""
        return await fitted(folder.list_folder, request, path)

    @with_folder
    async def read_file(request: Request, path: str, line: int = 1) -> str:
        """Reads a file in the attached folder, from that line."""
        return await fitted(folder.read_file, request, path, line)

    @with_folder
    async def search_folder(request: Request, text: str, path: str = ".") -> str:
        """Finds literal text in the attached folder."""
        return await fitted(folder.search_folder, request, text, path)
