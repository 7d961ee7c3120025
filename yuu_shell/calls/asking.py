"""Keeps each conversation's queue of questions on its card, and so in the journal."""

from itertools import takewhile

from yuu_shell.calls import questions
from yuu_shell.calls.questions import Queue
from yuu_shell.scene.changes import Change, Edit, Operation, PutTurn
from yuu_shell.scene.clock import turn_time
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
        """None after an ask that failed, which the user has not finished with."""
        last = self._scene.last_turn(conversation)
        if not (last and last.thought and last.kind == "spoken"):
            return questions.due(self.queue(conversation), "")
        return None if last.state == "failed" else questions.due(self.queue(conversation), last.reply)

    def ask(self, conversation: str, question: Question) -> Turn:
        """It becomes a line of the agent's, on the card and in the history."""
        reply = questions.aloud(question)
        turn = Turn(
            new_id(),
            conversation,
            turn_time(self._scene),
            "",
            reply=reply,
            state="done",
            kind="spoken",
            question=question.id,
        )
        self.keep(conversation, questions.with_asked(self.queue(conversation), question.id), PutTurn(turn))
        return turn

    def put_back(self, conversation: str) -> None:
        """The open question is to be asked again."""
        self.keep(conversation, questions.with_asked(self.queue(conversation), ""))

    def _follow(self, change: Change, inverse: list[Operation]) -> None:
        """An answer counts whether it is spoken or typed. An earlier turn that is asked again is none."""
        match change.operations, inverse:
            case [PutTurn(turn)], [PutTurn(before)] if turn.state == "done" and before.unfinished and turn.thought:
                later = takewhile(
                    lambda other: other is not turn, reversed(self._scene.turns_of(turn.conversation).values())
                )
                if (queue := self._scene.entities[turn.conversation].questions) and not any(t.question for t in later):
                    self.keep(turn.conversation, questions.after_turn(queue, turn.thought, turn.reply))
