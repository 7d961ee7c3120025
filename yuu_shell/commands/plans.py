"""Commands for a conversation's plan: its text, bars, history, threads, board, file and folder."""

import os
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from yuu_shell.commands.files import FilePath
from yuu_shell.commands.table import Commands
from yuu_shell.plans import board, showing, threads
from yuu_shell.plans.binding import Bindings
from yuu_shell.plans.writing import Plans
from yuu_shell.problem import Problem
from yuu_shell.scene import plan_text
from yuu_shell.scene.belonging import board_of
from yuu_shell.scene.changes import Edit, Put
from yuu_shell.scene.entities import bounds
from yuu_shell.scene.plan_records import Revision
from yuu_shell.scene.plan_text import key_of
from yuu_shell.scene.text import as_text
from yuu_shell.scene.view import View

Count = Annotated[int, Meta(ge=0, le=10**9)]


def add_plan_commands(commands: Commands, plans: Plans, bindings: Bindings, view: View) -> None:
    scene = plans.scene

    @commands.add("plan.create", "Plan this conversation", "primary+p")
    def create(conversation: str | None = None) -> str:
        """Gives a conversation, by default the selected one, a plan, and gives the plan's id."""
        if conversation is not None:
            return plans.create(conversation).id
        cards = [e for e in scene.chosen(None) if e.kind in ("conversation", "plan")] or view.visible("conversation")
        if len(cards) != 1:
            raise Problem("A plan belongs to one conversation. Select one first, or send a thought to begin one.")
        plan = cards[0] if cards[0].kind == "plan" else plans.create(cards[0].id)
        if not plan.pinned:
            view.make_room(plan.box)
        return plan.id

    @commands.add("plan.edit")
    def edit(id: str, section: str, text: str) -> None:
        """Replaces a section of a plan, as a revision of yours."""
        plans.replace(id, {key_of(section): plan_text.tidy(as_text(text))})

    @commands.add("plan.type", needs_app=True)
    def type_in(id: str, section: str, before: str, after: str) -> None:
        """Changes a section as its editor does. While the caret is in the plan, that is a draft."""
        plans.type(id, key_of(section), before, after)

    @commands.add("plan.save")
    def save(id: str) -> None:
        """Makes a revision of what has been typed in a plan."""
        if id in scene.plans:
            plans.save(id)

    @commands.add("plan.mark")
    def mark(id: str, section: str, met: bool = True) -> None:
        """Marks a section's bar as met, or as not met."""
        plans.mark(id, key_of(section), met)

    @commands.add("plan.history")
    def history(id: str, count: Count = 100) -> Any:
        """Lists a plan's latest revisions, the newest first."""
        revisions = reversed(scene.records(scene.find(id, "plan").id, Revision).values())
        return msgspec.to_builtins([showing.revision_view(revision) for revision in islice(revisions, count)])

    @commands.add("plan.difference")
    def difference(id: str, revision: int) -> Any:
        """Gives what a revision removed and added, section by section."""
        return msgspec.to_builtins(showing.difference_view(scene, scene.find(id, "plan").id, revision))

    @commands.add("plan.revert")
    def revert(id: str, revision: int) -> None:
        """Puts a plan's text back as that revision left it. This is a new revision."""
        plans.revert(id, revision)

    @commands.add("plan.comment")
    def comment(id: str, section: str, text: str, quote: str = "", near: Count = 0) -> str:
        """Begins a thread on a quoted passage, or else on the whole section, and gives its id.

        `near` says which, if the passage is there twice.
        """
        return threads.comment(plans, id, "user", key_of(section), quote.strip(), text, near)

    @commands.add("plan.reply")
    def reply(id: str, thread: str, text: str) -> None:
        """Answers a thread."""
        threads.answer(plans, id, "user", thread, text)

    @commands.add("plan.resolve")
    def resolve(id: str, thread: str, resolved: bool = True) -> None:
        """Resolves a thread, or opens it again."""
        threads.answer(plans, id, "user", thread, resolved=resolved)

    @commands.add("plan.board")
    def show_board(id: str) -> str:
        """Shows a plan's board, which is made if there is none, and gives its id."""
        plan = scene.find(id, "plan")
        if not (frame := board_of(scene, id)):
            scene.edit([Put(frame := board.new_board(scene, plan))])
        near = not plan.pinned and abs(frame.x - plan.x) + abs(frame.y - plan.y) < scene.camera.width
        if not frame.pinned:
            view.make_room(bounds([plan, frame]) if near else frame.box)
        return frame.id

    @commands.add("plan.bind")
    def bind(id: str, path: FilePath | None) -> None:
        """Keeps a plan and a Markdown file in step, both ways. With null, lets the file go."""
        bindings.bind(id, _whole(path) if path else None)

    @commands.add("plan.attach")
    def attach(id: str, folder: FilePath | None) -> None:
        """Lets a plan's agent list, read and search a folder. With null, takes that away."""
        path = os.path.realpath(_whole(folder)) if folder else ""
        if path and not os.path.isdir(path):  # noqa: PTH112
            raise Problem(f"There is no folder {path}. Check its name.")
        if path and Path.home().resolve().is_relative_to(path):
            raise Problem(f"{path} holds all your files. Attach the folder of one project.")
        # Not a step to undo: Undo must never hand a folder back to an agent. A coding agent was picked for one folder.
        plan = scene.find(id, "plan")
        scene.change("user", "durable", [Edit(id, folder=path, coder=plan.coder if path == plan.folder else "")])


def _whole(path: str) -> Path:
    """The app may have been started in another folder than the command was."""
    if not os.path.isabs(whole := os.path.expanduser(path)):  # noqa: PTH111, PTH117
        raise Problem(f"{path} is not a whole path. Begin it with / or ~/.")
    return Path(whole)
