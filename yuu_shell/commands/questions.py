"""Commands on the questions that an agent has queued."""

from yuu_shell.calls import questions
from yuu_shell.calls.asking import Asking
from yuu_shell.commands.table import Commands
from yuu_shell.problem import Problem
from yuu_shell.scene.records import Question


def add_question_commands(commands: Commands, asking: Asking) -> None:
    @commands.add("question.list")
    def list_questions(id: str) -> list[Question]:
        """Gives the questions that a conversation's agent has queued, oldest first."""
        return list(asking.queue(id))

    @commands.add("question.dismiss")
    def dismiss(id: str, question: str) -> None:
        """Takes a question out of a conversation's queue, unanswered."""
        if (left := questions.without(asking.queue(id), question)) == asking.queue(id):
            raise Problem("That conversation has no such question. `yuu do question.list` lists those that it has.")
        asking.keep(id, left)
