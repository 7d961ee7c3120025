"""There is at most one call."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from yuu_shell.calls.call import Call
from yuu_shell.calls.line import UNTITLED
from yuu_shell.calls.switchboard import Switchboard
from yuu_shell.dictation.messages import Connected, OnCall, ToCall, Unsent
from yuu_shell.orchestrator.microphone import Microphone
from yuu_shell.orchestrator.thoughts import Thoughts
from yuu_shell.problem import Problem
from yuu_shell.scene.changes import Remove
from yuu_shell.scene.text import rewrite, unsay
from yuu_shell.scene.view import Caret


@dataclass
class Phone:
    thoughts: Thoughts
    switchboard: Switchboard
    microphone: Microphone
    send: Callable[[ToCall], None]
    call: Call | None = None

    def __post_init__(self) -> None:
        self._left = Caret(), ""
        """Where the last call's unsent words belong, and the partial that stands for them there."""
        self.heard_out = asyncio.Event()
        """The last call's last words have come."""
        self.microphone.on_call = self._hear

    @property
    def live(self) -> Call:
        if not self.call:
            raise Problem("No call is on.")
        return self.call

    def start(self, conversation: str | None) -> str:
        if self.microphone.page.state == "failed":
            raise Problem(self.microphone.page.text)
        if self.call and conversation and conversation != self.call.line.conversation:
            self.switchboard.find(conversation)
            self.call.hang_up()
        if not self.call:
            self.call = Call(conversation, self.switchboard, self.microphone, self.send, self._ended)
            self.thoughts.view.reveal(self.thoughts.scene.entities[self.call.line.conversation].box)
            self.thoughts.events.record("call.started", conversation=self.call.line.conversation)
        return self.call.line.conversation

    def _ended(self) -> None:
        """Words that the hang-up cut off wait in the reply box. A new conversation in which nothing was said goes."""
        scene, call, self.call = self.thoughts.scene, self.live, None
        id = call.line.conversation
        card = scene.entities.get(id)
        unused = card and card.title == UNTITLED and not (card.text or scene.turns_of(id) or scene.is_linked(id))
        if unused and not call.floor.user:
            scene.edit([Remove(id)])
        self._cut_off(call)
        self.heard_out.clear()
        self.thoughts.events.record("call.ended", conversation=id)

    def _hear(self, heard: OnCall | Connected) -> None:
        if isinstance(heard, Unsent):
            self._leave(heard.text)
            self._left = self._left[0], ""
            self.heard_out.set()
        elif self.call:
            if isinstance(heard, Connected):
                self._cut_off(self.call)
            self.call.hear(heard)

    def _cut_off(self, call: Call) -> None:
        """By a hang-up, or by the loss of the page or the service. Half an ask is never sent."""
        self._left = Caret(call.line.conversation), ""
        self._leave(call.unsent)

    def _leave(self, words: str) -> None:
        scene, (caret, partial) = self.thoughts.scene, self._left
        box = scene.entities.get(caret.id) or scene.entities[Caret().id]
        if words and partial:
            scene.change("speech", "durable", [rewrite(box, unsay(box.text, partial))])
        if words:
            self.thoughts.speech.write(words, Caret(box.id))
            self._left = caret, words
