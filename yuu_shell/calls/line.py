"""A call's hold on its conversation: the one way to make a spoken ask, and all else that a call may do there."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from msgspec.structs import replace

from yuu_shell.calls.asking import Asking
from yuu_shell.calls.splitter import Piece, Splitter
from yuu_shell.orchestrator import history
from yuu_shell.orchestrator.composing import compose, compose_spoken
from yuu_shell.orchestrator.requests import Request
from yuu_shell.orchestrator.routing import Route
from yuu_shell.orchestrator.thoughts import Thoughts
from yuu_shell.plans.writing import plan_title
from yuu_shell.problem import Problem
from yuu_shell.scene.changes import DropTurn, Edit, Operation, PutTurn
from yuu_shell.scene.entities import Turn, TurnState
from yuu_shell.scene.text import as_text, headline

UNTITLED = "New call"
_STALL = 0.25
"""The seconds of silence after which a full stop ends a sentence. The model may be writing a long call to a tool."""
News = Callable[[str], Turn | None]
"""Puts the next thing that a conversation has to report on its card, to be spoken."""


class Caller(Protocol):
    """Each is called from the event loop, never from inside a method of the line, and never after `hang_up`."""

    def say(self, id: str, piece: Piece) -> None:
        """The next words of that ask's answer, or of that question."""

    def finished(self, id: str, state: TurnState, error: str) -> None:
        """No more will come for it: it is done, stopped or failed. The error is in the user's words."""

    def goodbye(self, id: str) -> None:
        """After `finished`: the agent wants to hang up once that answer has been played."""

    def lost(self) -> None:
        """The card was deleted or parked, so the line has hung up."""


@dataclass
class _Answer:
    splitter: Splitter = field(default_factory=Splitter)
    uses: int = 0
    silenced: bool = False
    goodbye: bool = False


class Line:
    def __init__(self, conversation: str, caller: Caller, thoughts: Thoughts, asking: Asking, news: News) -> None:
        self._news = news
        self.conversation, self._caller, self._asking = conversation, caller, asking
        self._thoughts, self._scene, self._turns = thoughts, thoughts.scene, thoughts.turns
        self.live = self._turns.on_a_call = True
        self._answers: dict[str, _Answer] = {}
        """Those that the caller has not heard the end of."""
        self._own: set[str] = set()
        self.latest = ""
        """The ask that can still be amended."""
        self._loop = asyncio.get_running_loop()
        self._soon: asyncio.Handle | None = None
        self._stall: asyncio.Handle | None = None
        self._cold = True
        """The model has not read the prompt that the next ask will have."""
        asking.put_back(conversation)
        self._scene.listeners.append(self._note)
        self._note()

    @property
    def busy(self) -> bool:
        """The agent is at work here, on a spoken ask or a typed one."""
        return self._turns.busy(self.conversation)

    def ask(self, text: str) -> str:
        """Gives its id, which is that of its line on the card."""
        request = self._compose(self._checked(text))
        self._start(request, [])
        return request.id

    def amend(self, id: str, text: str) -> None:
        """The latest ask was this, in whole. Its answer begins again, from offset 0; no tool is run again for it."""
        text, turn, request = self._checked(text), self._turn(id), self._turns.active.get(id)
        if id != self.latest:
            raise Problem("Only the last thing that was said can be added to.")
        if request and request.turn is turn:
            self._answers[id] = _Answer(uses=len(request.turn.uses))
            self._scene.change("agent", "durable", self._titled(text, id))
            self._turns.reword(request, text)
            return
        request = self._compose(text)
        request.turn = replace(request.turn, id=id, **(history.cut_at(turn, 0) if turn else {}))
        self._start(request, [DropTurn(request.turn)])

    def stop(self, id: str) -> None:
        """Cancels that ask, and never the turn that it joined. One that still waits never runs."""
        self._silence(id)
        self._turns.stop(id)

    def heard(self, id: str, characters: int) -> None:
        """The user cut in there. The rest of the words leave the card and the history, and the work goes on."""
        self._silence(id)
        turn, request = self._turn(id), self._turns.active.get(id)
        if request and request.turn is turn:
            self._turns.cut(request, characters)
        elif turn and turn.reply[characters:].strip():
            cut = replace(turn, cut=True, **history.cut_at(turn, characters))
            self._scene.change("agent", "durable", [PutTurn(cut)])
            for question in self._asking.queue(self.conversation):
                if question.id == turn.question and characters < len(question.question):
                    self._asking.put_back(self.conversation)

    def ask_question(self) -> str | None:
        """At a pause. A report, or else a question that is due, comes to the caller as an answer with this id."""
        if not self.live or self.busy or self._answers or self.conversation not in self._scene.entities:
            return None
        if report := self._news(self.conversation):
            id = report.id
        elif question := self._asking.due(self.conversation):
            id = self._asking.ask(self.conversation, question).id
        else:
            return None
        self._own.add(id)
        self._answers[id], self.latest = _Answer(), ""
        return id

    def foresee(self, text: str = "") -> None:
        """Has a local model read the next prompt, with the words so far, while the user is still speaking."""
        if self.live and not self.busy and self.conversation in self._scene.entities:
            self._turns.read_ahead(self._compose(text))

    def retire(self) -> None:
        """Closes the session at the backend, after any turn that it is running. The card stays, and can go on."""
        self._check_live()
        self._thoughts.agents.retire(self._scene.find(self.conversation).session)

    def hang_up(self) -> None:
        """Whatever was asked is still answered, on the card."""
        if self.live:
            self.live, self._cold = False, True
            self._answers.clear()
            self._turns.hang_up()
            while self._news(self.conversation):
                pass
            self._note()

    def end_after(self, id: str) -> bool:
        """For the agent's tool. False if the user has spoken since that ask."""
        answer = self._answers.get(id)
        if not answer or answer.silenced or id != self.latest:
            return False
        answer.goodbye = True
        return True

    def _check_live(self) -> None:
        if not self.live:
            raise Problem("That call has ended. Start another to speak to the conversation.")

    def _checked(self, text: str) -> str:
        self._check_live()
        if not (text := as_text(text).strip()):
            raise Problem("No words were heard, so nothing was sent.")
        return text

    def _turn(self, id: str) -> Turn | None:
        """None if it has been undone, or sent again from the card."""
        turn = self._scene.turns_of(self.conversation).get(id)
        return turn if turn and turn.kind == "spoken" else None

    def _silence(self, id: str) -> None:
        self._check_live()
        if id not in self._own:
            raise Problem("A call can stop only what was said on it.")
        if id in self._answers:
            self._answers[id].silenced = True

    def _compose(self, text: str) -> Request:
        card, thoughts = self._scene.find(self.conversation, "conversation"), self._thoughts
        return compose_spoken(self._scene, thoughts.agents.abilities, text, thoughts.router.sight(), card)

    def _start(self, request: Request, operations: list[Operation]) -> None:
        turn = request.turn
        self._own.add(turn.id)
        self._answers[turn.id], self.latest = _Answer(uses=len(turn.uses)), turn.id
        self._thoughts.events.record(
            "call.asked", conversation=self.conversation, turn=turn.id, text=turn.thought[:2000]
        )
        self._turns.start(request, [*self._titled(turn.thought, turn.id), *operations])

    def _titled(self, text: str, id: str) -> list[Operation]:
        """A new conversation is named for the first thing said in it, with its plan, unless the user has named it."""
        first = next(iter(self._scene.turns_of(self.conversation).values()), None)
        given = headline(first.thought) if first else UNTITLED
        unnamed = (not first or first.id == id) and self._scene.entities[self.conversation].title == given
        plans = [plan for plan in self._scene.owned_by(self.conversation) if plan.title == plan_title(given)]
        named = [Edit(plan.id, title=plan_title(headline(text))) for plan in plans]
        return [Edit(self.conversation, title=headline(text)), *named] if unnamed else []

    def _note(self, *_: object) -> None:
        self._soon = self._soon or self._loop.call_soon(self._catch_up)

    def _catch_up(self) -> None:
        """The scene is the one record, so what is spoken is read from there, however it came to change."""
        self._soon, card = None, self._scene.entities.get(self.conversation)
        if self.live and (not card or card.parked):
            self.hang_up()
            self._caller.lost()
        for id, answer in list(self._answers.items()):
            self._tell(id, answer)
        if self.busy:
            self._cold |= any(r.card == self.conversation and not r.spoken for r in self._turns.active.values())
        elif self._cold:
            self._cold = False
            self.foresee() if self.live else self._leave()

    def _tell(self, id: str, answer: _Answer) -> None:
        turn, splitter = self._turn(id), answer.splitter
        if turn and turn.state != "stopped" and not answer.silenced:
            pieces, fed = [], splitter.length
            for use in turn.uses[answer.uses :]:
                pieces += splitter.feed(turn.reply[splitter.length : use.at]) + splitter.flush()
            answer.uses = len(turn.uses)
            pieces += splitter.feed(turn.reply[splitter.length :]) + ([] if turn.unfinished else splitter.flush())
            if splitter.length > fed:
                if self._stall:
                    self._stall.cancel()
                self._stall = self._loop.call_later(_STALL, lambda: self._say(id, answer, splitter.pause()))
            self._say(id, answer, pieces)
        if self._answers.get(id) is answer and not (turn and turn.unfinished):
            del self._answers[id]
            self._caller.finished(id, turn.state if turn else "stopped", turn.error if turn else "")
            undisturbed = self.live and id == self.latest and id not in self._answers and not answer.silenced
            if answer.goodbye and undisturbed and turn and turn.state != "stopped":
                self._caller.goodbye(id)

    def _say(self, id: str, answer: _Answer, pieces: list[Piece]) -> None:
        for piece in pieces:
            if self._answers.get(id) is answer and not answer.silenced:
                self._caller.say(id, piece)

    def _leave(self) -> None:
        """The work is done, and the next turn here is likely to be typed."""
        self._scene.listeners.remove(self._note)
        card, thoughts = self._scene.entities.get(self.conversation), self._thoughts
        if card and not self._turns.on_a_call:
            seen = thoughts.router.sight()
            self._turns.read_ahead(
                compose(self._scene, thoughts.agents.abilities, "", Route(card.id, ""), seen, card)[0]
            )
