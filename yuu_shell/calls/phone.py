"""There is at most one call."""

from collections.abc import Callable
from dataclasses import dataclass

from yuu_shell.calls.call import Call
from yuu_shell.calls.switchboard import Switchboard
from yuu_shell.dictation.messages import Hush, Speak
from yuu_shell.orchestrator.microphone import Microphone
from yuu_shell.orchestrator.thoughts import Thoughts
from yuu_shell.problem import Problem
from yuu_shell.scene.view import Caret


@dataclass
class Phone:
    thoughts: Thoughts
    switchboard: Switchboard
    microphone: Microphone
    send: Callable[[Speak | Hush], None]
    call: Call | None = None

    @property
    def live(self) -> Call:
        if not self.call:
            raise Problem("No call is on.")
        return self.call

    def start(self, conversation: str | None) -> str:
        if self.microphone.page.state == "failed":
            raise Problem(self.microphone.page.text)
        if self.call and conversation not in (None, self.call.line.conversation):
            self.thoughts.scene.find(conversation or "", "conversation")
            self.call.hang_up()
        if not self.call:
            self.call = Call(conversation, self.switchboard, self.microphone, self.send, self._ended)
            self.thoughts.view.reveal(self.thoughts.scene.entities[self.call.line.conversation].box)
            self.thoughts.events.record("call.started", conversation=self.call.line.conversation)
        return self.call.line.conversation

    def _ended(self, unsent: str) -> None:
        """Words that were cut off by the hang-up wait in the reply box."""
        card, self.call = self.live.line.conversation, None
        if unsent:
            self.thoughts.speech.write(unsent, Caret(card) if card in self.thoughts.scene.entities else Caret())
        self.thoughts.events.record("call.ended", conversation=card)
