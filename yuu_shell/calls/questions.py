"""The queue of an agent's questions, oldest first. At most one of them has been asked and is still open."""

import re

from msgspec.structs import replace

from yuu_shell.problem import Problem
from yuu_shell.scene.records import Question

Queue = tuple[Question, ...]
LONGEST, MOST = 500, 20
_ASKS = re.compile(r"[?？؟][\W_]*\Z")
_STATES = re.compile(r"[.!]\s|[。！]")


def added(queue: Queue, id: str, question: str, recommendation: str) -> Queue:
    new = Question(id, " ".join(question.split()), " ".join(recommendation.split()))
    if not all(0 < len(text) <= LONGEST for text in (new.question, new.recommendation)):
        raise Problem(f"Give both a question and a recommendation, each of at most {LONGEST} characters.")
    if same := next((old for old in queue if old.question.casefold() == new.question.casefold()), None):
        raise Problem(f"That question is in the queue already, with the id {same.id}.")
    if len(queue) >= MOST:
        raise Problem(f"The queue holds {MOST} questions already. Withdraw one, or decide this yourself.")
    return (*queue, new)


def withdrawn(queue: Queue, id: str) -> Queue:
    waiting = [question.id for question in queue if not question.asked]
    if id not in waiting:
        raise Problem(
            f"No question with that id is waiting to be asked. Those that are: {', '.join(waiting) or 'none'}."
        )
    return without(queue, id)


def without(queue: Queue, id: str) -> Queue:
    return tuple(question for question in queue if question.id != id)


def due(queue: Queue, last_reply: str) -> Question | None:
    """None while the user has something else to answer."""
    return None if any(question.asked for question in queue) or asks(last_reply) else next(iter(queue), None)


def with_asked(queue: Queue, id: str) -> Queue:
    """With no id, the open one goes back to wait its turn."""
    return tuple(replace(question, asked=question.id == id) for question in queue)


def after_turn(queue: Queue, thought: str, reply: str) -> Queue:
    """The user has finished with the open question, unless they only asked back, or are being asked more."""
    if (asks(thought) and not _STATES.search(thought)) or asks(reply):
        return queue
    return tuple(question for question in queue if not question.asked)


def aloud(question: Question) -> str:
    """With no words of Yuu's own, since the call may be in any language."""
    return f"{question.question} {question.recommendation}"


def asks(text: str) -> bool:
    return bool(_ASKS.search(text[-40:]))
