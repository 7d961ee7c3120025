"""The shell's end of a call. It joins the line, which has the words, to the dictation service, which has the sound."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Literal, NamedTuple

from yuu_shell.calls.splitter import Piece
from yuu_shell.calls.switchboard import Switchboard
from yuu_shell.dictation.messages import Asked, Connected, Cut, Floor, Hush, OnCall, Owing, Speak, ToCall
from yuu_shell.dictation.turn_taking import words_after
from yuu_shell.orchestrator.microphone import Microphone
from yuu_shell.scene.entities import TurnState

Phase = Literal["connecting", "listening", "thinking", "speaking"]

# A question waits this long after the last word of either side, so that the user can have the floor.
_BREATH = 0.8
# The last of the goodbye is still on its way to the speaker.
_PLAYS_OUT = 0.3
_FAILED = Piece("That did not work. The card says why.", 0)


class _Sent(NamedTuple):
    number: int
    id: str
    piece: Piece


class Call:
    def __init__(
        self,
        conversation: str | None,
        switchboard: Switchboard,
        microphone: Microphone,
        send: Callable[[ToCall], None],
        ended: Callable[[], None],
    ) -> None:
        self.line = switchboard.open(conversation, self)
        self._microphone, self._send, self._ended = microphone, send, ended
        self.muted = self._leaving = self._fresh = False
        self._latest = self._question = self._asked = ""
        self._open: set[str] = set()
        """The asks whose answers are not whole yet."""
        self._at_a_pause: asyncio.TimerHandle | None = None
        self._sent: deque[_Sent] = deque()
        self._reached: dict[str, int] = {}
        """For each answer, the end of what has been played."""
        self._count = self._cuts = 0
        self.floor = Floor(False, "", "", 0)
        microphone.call("open")

    @property
    def phase(self) -> Phase:
        if self._microphone.readiness == "starting" and not self.muted:
            return "connecting"
        if self.floor.user:
            return "listening"
        return "speaking" if self.floor.saying else "thinking" if self._sent or self.line.busy else "listening"

    @property
    def unsent(self) -> str:
        """What the user is saying. The floor's words begin with the last ask while they may still amend that."""
        hearing = self.floor.hearing
        return words_after(self._asked, hearing) if hearing.startswith(self._asked) else hearing

    def mute(self, muted: bool) -> None:
        self.muted = muted
        self._microphone.call("muted" if muted else "open")

    def hush(self) -> None:
        """Stops the voice, and not the work."""
        self._send(Hush(self._microphone.session))

    def stop(self) -> bool:
        """Cancels what was asked aloud, and never a typed turn that it joined. False if there is no such thing."""
        for id in (asks := self._open):
            self.line.stop(id)
        return bool(asks)

    def hang_up(self) -> None:
        if self._at_a_pause:
            self._at_a_pause.cancel()
        self._microphone.call("")
        self.line.hang_up()
        self._ended()

    def note(self) -> None:
        """Something has changed. Once nothing has for a moment, it is a pause."""
        working = self.line.busy and not self._leaving
        quiet = self.line.live and not (self.floor.user or self._sent or working or self.phase == "connecting")
        if self._at_a_pause and not quiet:
            self._at_a_pause.cancel()
            self._at_a_pause = None
        elif quiet and not self._at_a_pause:
            self._at_a_pause = asyncio.get_running_loop().call_later(
                _PLAYS_OUT if self._leaving else _BREATH, self._pause
            )

    def say(self, id: str, piece: Piece) -> None:
        self._count += 1
        self._sent.append(_Sent(self._count, id, piece))
        self._send(Speak(self._microphone.session, self._count, piece.text, self._cuts, id == self._question))
        self.note()

    def finished(self, id: str, state: TurnState, error: str) -> None:
        self._owe(self._open - {id})
        if state == "failed" and not self._open:
            self.say("", _FAILED)
        elif state == "stopped" and any(sent.id == id for sent in self._sent):
            self.hush()
        self.note()

    def goodbye(self, id: str) -> None:
        self._leaving = True
        self.note()

    def lost(self) -> None:
        self.hang_up()

    def _pause(self) -> None:
        self._at_a_pause = None
        if self._leaving:
            self.hang_up()
        else:
            self._question = self.line.ask_question() or self._question

    def _ask(self, text: str, amends: bool) -> None:
        before, self._asked = self._asked, text
        if amends and self._latest and self._latest == self.line.latest:
            self._reached.pop(self._latest, None)
            self.line.amend(self._latest, text)
        else:
            # A question or a report has come between the two parts, if it was to amend.
            self._latest = self.line.ask((amends and words_after(before, text)) or text)
        self._owe(self._open | {self._latest})

    def _owe(self, asks: set[str]) -> None:
        self._open = asks
        self._send(Owing(self._microphone.session, bool(asks)))

    def hear(self, heard: OnCall | Connected) -> None:
        match heard:
            case Connected():
                self._fresh, self.floor = True, Floor(False, "", "", self.floor.done)
            case Floor() if self._fresh:
                # A service that has started afresh is given again what the last one had not played.
                self._fresh, self._cuts, self.floor = False, 0, heard
                unplayed, self._sent = self._sent, deque()
                for _, id, piece in unplayed:
                    self.say(id, piece)
            case Floor():
                self._played(heard.done)
                if heard.hearing != self.floor.hearing and heard.hearing:
                    self.line.foresee(heard.hearing)
                self.floor = heard
            case Cut(number, share):
                self._cuts += 1
                self._played(number - 1)
                self._cut(share)
            case Asked(text, amends):
                self._leaving, self.floor = False, Floor(False, "", "", self.floor.done)
                self._ask(text, amends)
        self.note()

    def _played(self, number: int) -> None:
        while self._sent and self._sent[0].number <= number:
            played = self._sent.popleft()
            self._reached[played.id] = played.piece.end

    def _cut(self, share: float) -> None:
        """Each answer that had words waiting is cut where the user stopped hearing it."""
        if self._sent and share:
            _, id, (text, end) = self._sent[0]
            unheard = text[round(len(text) * share) :]
            self._reached[id] = max(self._reached.get(id, 0), end - len(unheard) + len(unheard.partition(" ")[0]))
        cut, self._sent = {sent.id for sent in self._sent} - {""}, deque()
        for id in cut:
            self.line.heard(id, self._reached.pop(id, 0))
