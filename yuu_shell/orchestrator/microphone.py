"""The shell's end of dictation: what the user wants, what the page reports, and the words that come."""

from collections.abc import Callable
from typing import Literal

import msgspec

from yuu_shell.dictation.messages import (
    Asked,
    Began,
    Choose,
    Commit,
    Committed,
    Connected,
    Control,
    Cut,
    Devices,
    Final,
    Floor,
    Focus,
    Heard,
    Inherit,
    Level,
    Listen,
    OnCall,
    Partial,
    Paused,
    Remark,
    Status,
    Unsent,
)
from yuu_shell.orchestrator.events import Events

State = Literal["off", "starting", "listening", "failed"]


class Microphone:
    def __init__(self, tell: Callable[[Control], None], events: Events, changed: Callable[[], None]) -> None:
        self._tell, self._events, self._changed = tell, events, changed
        self.on_words: Callable[[Began | Paused | Final | None], None] = lambda _: None
        self.on_call: Callable[[OnCall | Connected], None] = lambda _: None
        self._dictating = False
        self._call: Literal["", "open", "muted"] = ""
        self.page = Status("starting")
        self.session, self.devices = "", Devices([], False, "")
        self.device = self._remark = self._last_session = ""
        self._focused = self._waits = True
        self.model_error, self.model_loading = "", False
        self.partial, self.level = "", 0.0
        self._commits: dict[int, Callable[[], None]] = {}
        self._count = 0

    @property
    def wanted(self) -> bool:
        """For dictation, which a call suspends."""
        return self._dictating and not self._call

    @property
    def on_a_call(self) -> bool:
        return bool(self._call)

    @property
    def open(self) -> bool:
        return self.wanted or self._call == "open"

    @property
    def state(self) -> State:
        return self.readiness if self.wanted else "off"

    @property
    def readiness(self) -> State:
        if self.problem:
            return "failed"
        return "listening" if self.page.state == "listening" else "starting"

    @property
    def problem(self) -> str:
        return self.page.text if self.page.state == "failed" else self.devices.problem or self.model_error

    @property
    def remark(self) -> str:
        """What the scratchpad says of it."""
        if self.model_loading and not self.problem and (self.wanted or self._commits):
            return (
                "The speech model is still loading. What you say is kept, and Enter sends once those words have come."
            )
        if self.model_error and self._commits:
            return f"{self.model_error} Enter waits for those words; press it twice to send without them."
        return self.trouble if self.wanted else ""

    @property
    def trouble(self) -> str:
        return self.problem or self._remark

    @property
    def prepared(self) -> bool:
        """Speech that starts now is heard from its first sound, or else the reason is known."""
        return self.page.state not in ("idle", "starting") or bool(self.devices.problem)

    def choose(self, device: str) -> None:
        self.device = device
        self._tell(Choose(device))

    def focus(self, on: bool) -> None:
        self._focused = on
        self._tell(Focus(on))

    def listen(self, on: bool) -> None:
        """Always says which, so that any run of toggles ends as the screen shows it."""
        if not on:
            self.settle(lambda: None)
        self._dictating, self.level = on, 0
        self._tell(self._listening)
        self._changed()

    def call(self, state: Literal["", "open", "muted"]) -> None:
        """Dictation carries on afterwards as it was."""
        self.settle(lambda: None)
        self._call, self.level = state, 0
        self._tell(self._listening)
        self._changed()

    @property
    def _listening(self) -> Listen:
        return Listen(self.open, bool(self._call))

    def settle(self, then: Callable[[], None]) -> None:
        """Calls back once every word spoken so far has come, which may be at once."""
        if self.page.state in ("off", "listening") and (self.wanted or self._commits) and self._waits:
            self._count += 1
            self._commits[self._count] = then
            self._events.record("dictation.commit", number=self._count)
            self._tell(Commit(self._count))
        else:
            then()

    def hear(self, heard: Heard, transport: str = "") -> None:
        """With no transport, it is the shell's own word on a page that cannot speak."""
        if not isinstance(heard, Level | Floor | Paused):
            details = msgspec.structs.asdict(heard) | ({"transport": transport} if transport else {})
            if isinstance(heard, Status):
                details["text"] = heard.text or heard.state
            self._events.record(f"dictation.{type(heard).__name__.lower()}", **details)
        match heard:
            case Level(level):
                self.level = level if self.open else 0
            case Partial(text):
                self.partial = text
            case Final():
                self.partial = heard.rest
                self.on_words(heard)
            case Began() | Paused():
                self.on_words(heard)
            case Connected(session):
                self._tell(Inherit(self._last_session))
                self.session, self._last_session, self._remark = session, session, ""
                self.on_call(heard)
            case Floor() | Cut() | Asked() | Unsent():
                self.on_call(heard)
            case Devices():
                self.devices = heard
            case Remark(text):
                self._remark = text
            case Committed(number):
                self._commits.pop(number, lambda: None)()
            case Status(state):
                self.page = heard
                if state in ("idle", "starting", "failed"):
                    self.session = ""
                    self.give_up()
                if state == "idle":
                    # The page has just loaded, and knows nothing.
                    for control in (Choose(self.device), Focus(self._focused), self._listening):
                        self._tell(control)
        self._changed()

    def give_up(self) -> None:
        """No final will come. The partial is the best that is known of those words, so it stays, as text."""
        words, self.partial, self.level = self.partial, "", 0
        self.on_words(Final(words))
        self.on_words(None)
        self.stop_waiting()

    def recogniser_says(self, error: str) -> None:
        self.model_error, self._waits = error, self._waits or not error

    def stop_waiting(self) -> None:
        """What has been sent goes without its last words, which land at the caret when they come."""
        self._waits = not self.model_error
        commits, self._commits = self._commits, {}
        for then in commits.values():
            then()
