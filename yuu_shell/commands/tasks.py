"""Commands for handing work on. Picking a coding agent and granting a permission are not commands, by design."""

import shutil

from yuu_shell.commands.table import Commands
from yuu_shell.known_coders import KNOWN
from yuu_shell.problem import Problem
from yuu_shell.scene.belonging import conversation_of
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.view import View
from yuu_shell.tasks.delegating import Delegating


def add_task_commands(commands: Commands, scene: Scene, view: View, delegating: Delegating) -> None:
    @commands.add("plan.build", needs_app=True)
    def build(id: str, task: str = "Build what the plan describes, and check it as its Testing section says.") -> str:
        """Hands a plan to the coding agent that has been picked on its card, and gives the task's id."""
        plan = scene.find(id, "plan")
        if not (card := conversation_of(scene, plan)):
            raise Problem("The plan has no conversation to report to. Link it to one first.")
        if not plan.coder:
            raise Problem("The plan has no coding agent. Attach a folder and pick one, on its card.")
        # A second click must not set two agents on the same files.
        for other in delegating.at_work(card.id):
            if other.folder == plan.folder and any(
                t.thought == task.strip() for t in scene.turns_of(other.id).values()
            ):
                if not other.pinned and not other.parked:
                    view.reveal(other.box)
                return other.id
        commands.run("plan.save", {"id": id})
        return delegating.start(card.id, f"Build: {plan.title.removeprefix('Plan: ')}", task).id

    @commands.add("plan.coders")
    def coders() -> list[dict[str, object]]:
        """Lists the coding agents that Yuu knows by name, and whether each is installed."""
        return [{**agent._asdict(), "installed": bool(shutil.which(agent.command.split()[0]))} for agent in KNOWN]

    @commands.add("task.show", "Show the task that is waiting for permission", needs_app=True)
    def show() -> None:
        turns = (turn for turns in scene.turns.values() for turn in turns.values() if turn.unfinished)
        if not (turn := next((turn for turn in turns if any(step.permission for step in turn.steps)), None)):
            raise Problem("No task is waiting for permission.")
        view.select([turn.conversation])
        commands.run("camera.fit", {"ids": [turn.conversation]})
