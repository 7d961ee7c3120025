"""Opens lines to conversations, one at a time, and gives spoken turns their words and tools."""

import secrets
from typing import Annotated

from msgspec import Meta

from yuu_shell.calls import questions, words
from yuu_shell.calls.asking import Asking
from yuu_shell.calls.line import UNTITLED, Caller, Line, News
from yuu_shell.orchestrator.requests import Request
from yuu_shell.orchestrator.thoughts import Thoughts
from yuu_shell.orchestrator.tools import Toolbox
from yuu_shell.problem import Problem
from yuu_shell.scene.changes import Put
from yuu_shell.scene.entities import Entity
from yuu_shell.scene.placement import new_entity

_Short = Annotated[str, Meta(max_length=questions.LONGEST)]


class Switchboard:
    def __init__(self, thoughts: Thoughts) -> None:
        self._thoughts, self.asking = thoughts, Asking(thoughts.scene)
        self._line: Line | None = None
        self.news: News = lambda _: None
        self._equip(thoughts.turns.toolbox)

    def is_calling(self, conversation: str) -> bool:
        return bool(self._line and self._line.live and self._line.conversation == conversation)

    def open(self, conversation: str | None, caller: Caller) -> Line:
        """With None, to a new conversation, whose card is made at once."""
        scene, view = self._thoughts.scene, self._thoughts.view
        if self._line and self._line.live:
            raise Problem("A call is on already. Hang up first.")
        if conversation is None:
            card = new_entity(scene, view, "conversation", title=UNTITLED, session=self._thoughts.agents.take_session())
            scene.edit([Put(card)])
            view.make_room(card.box)
        else:
            card = self.find(conversation)
        self._line = Line(card.id, caller, self._thoughts, self.asking, self.news)
        return self._line

    def find(self, conversation: str) -> Entity:
        if (card := self._thoughts.scene.find(conversation, "conversation")).parked:
            raise Problem("That conversation is parked. Restore it to call it.")
        return card

    def _equip(self, toolbox: Toolbox) -> None:
        asking = self.asking
        toolbox.add_section(words.SPOKEN, "spoken")
        toolbox.add_section(words.SPOKEN_WITH_TOOLS, "spoken")

        @toolbox.add("spoken")
        def queue_question(request: Request, question: _Short, recommendation: _Short) -> str:
            """Queues one decision for the user. The question and then the recommendation are read aloud later, as
            written, so make each a whole sentence: "I suggest ..., because ..."."""
            id = secrets.token_hex(3)
            asking.keep(request.card, questions.added(asking.queue(request.card), id, question, recommendation))
            return f"Queued, with the id {id}. It will be asked for you."

        @toolbox.add("spoken")
        def withdraw_question(request: Request, id: str) -> str:
            """Takes a question that has not been asked yet out of the queue."""
            asking.keep(request.card, questions.withdrawn(asking.queue(request.card), id))
            return "Withdrawn."

        @toolbox.add("spoken")
        def end_call(request: Request) -> str:
            """Hangs up after your goodbye. Only for when the user has said that they are finished."""
            if not (self._line and self._line.end_after(request.id)):
                raise Problem("The user has spoken since, or the call is over already.")
            return "The call ends after your goodbye, unless the user speaks first. Say it now, if you have not."
