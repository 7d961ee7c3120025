"""Keeps each conversation's queue of questions on its card, and so in the journal."""

import time

from yuu_shell.calls import questions
from yuu_shell.calls.questions import Queue
from yuu_shell.scene.changes import Change, Edit, Operation, PutTurn
from yuu_shell.scene.entities import Turn, new_id
from yuu_shell.scene.records import Question
from yuu_shell.scene.scene import Scene


class Asking:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        scene.listeners.append(self._follow)

    def queue(self, conversation: str) -> Queue:
        return self._scene.find(conversation, "conversation").questions

    def keep(self, conversation: str, queue: Queue, *more: Operation) -> None:
        self._scene.change("agent", "durable", [Edit(conversation, questions=queue), *more])

    def due(self, conversation: str) -> Question | None:
        last = self._scene.last_turn(conversation)
        return questions.due(
            self.queue(conversation), last.reply if last and last.thought and last.kind == "spoken" else ""
        )

    def ask(self, conversation: str, question: Question) -> Turn:
        """It becomes a line of the agent's, on the card and in the history."""
        reply = questions.aloud(question)
        turn = Turn(
            new_id(), conversation, time.time(), "", reply=reply, state="done", kind="spoken", question=question.id
        )
        self.keep(conversation, questions.with_asked(self.queue(conversation), question.id), PutTurn(turn))
        return turn

    def put_back(self, conversation: str) -> None:
        """The open question is to be asked again."""
        self.keep(conversation, questions.with_asked(self.queue(conversation), ""))

    def _follow(self, change: Change, inverse: list[Operation]) -> None:
        """An answer counts whether it is spoken or typed."""
        match change.operations, inverse:
            case [PutTurn(turn)], [PutTurn(before)] if turn.state == "done" and before.unfinished and turn.thought:
                if queue := self._scene.entities[turn.conversation].questions:
                    self.keep(turn.conversation, questions.after_turn(queue, turn.thought, turn.reply))
