"""The shell's end of the sidecar."""

import secrets
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import IO

import msgspec

from yuu_shell.children import Child, python_module
from yuu_shell.notices import Notice, Notices
from yuu_shell.orchestrator.events import Events
from yuu_shell.runtimes.downloads import Progress
from yuu_shell.settings import AgentSettings
from yuu_shell.sidecar.abilities import expected
from yuu_shell.sidecar.messages import (
    Answer,
    Ask,
    Called,
    Cancel,
    Configure,
    Done,
    Failed,
    Prefill,
    Ready,
    Retire,
    Retrying,
    Returned,
    Roll,
    Running,
    Said,
    Started,
    Token,
    Tool,
    Unready,
    Upgrade,
    Warm,
)
from yuu_shell.sidecar.profiles import Exchange, Profile, Section

READY_SESSIONS = 4
_GARBLED = "A part of this reply came garbled from the agents' process. Retry; yuu.log has the details."


@dataclass
class _Request:
    ask: Ask
    hear: Callable[[Answer], None]
    asked: float = field(default_factory=time.monotonic)
    first_token: float | None = None
    characters: int = 0

    def elapsed(self) -> float:
        return round(time.monotonic() - self.asked, 4)


class Agents:
    def __init__(
        self,
        settings: AgentSettings,
        notices: Notices,
        events: Events,
        log: IO[bytes],
        changed: Callable[[], None],
        dev: bool = False,
    ) -> None:
        self._notices, self._events, self._changed = notices, events, changed
        command = python_module("yuu_shell.sidecar") + (["--dev"] if dev else [])
        self.child = Child[Said](command, msgspec.json.Decoder(Said), self._hear, log)
        self.child.on_lost_line = lambda: self.child.send(Roll(list(self._requests)))
        self.settings, self.abilities = settings, expected(settings)
        self.loading = True
        self._waiting = False
        self.offers_first = False
        """On a first run, download no chat model until the user has chosen, or has sent a thought anyway."""
        self._requests: dict[str, _Request] = {}
        self._ready = deque(_new_session() for _ in range(READY_SESSIONS))

    async def run(self) -> None:
        await self.child.keep_running(self._started, self._ended)

    def configure(self, settings: AgentSettings) -> None:
        if settings != self.settings:
            self.settings, self.abilities = settings, expected(settings)
        self._notices.clear("model")
        self._notices.clear("offer")
        offer = _first_offer() if self.offers_first and settings == AgentSettings() else None
        self.loading, self._waiting = not offer, bool(offer)
        if offer:
            self._notices.show(offer)
        self.child.send(Configure(settings, wait=bool(offer)))
        for session in self._ready:
            self._warm(session)
        self._changed()

    def upgrade(self) -> None:
        self._notices.clear("offer")
        self.child.send(Upgrade())

    def take_session(self) -> str:
        """One of the ready sessions, for the caller to keep or to retire. Another is made ready."""
        self._ready.append(_new_session())
        self._warm(self._ready[-1])
        return self._ready.popleft()

    def retire(self, session: str) -> None:
        """Closes it at the backend, after any turn that it is running. Asking in it again rebuilds it."""
        self._events.record("sidecar.retire", session=session)
        self.child.send(Retire(session))

    def prefill(
        self,
        profile: Profile,
        session: str,
        exchanges: Sequence[Exchange],
        tools: Sequence[Tool] = (),
        sections: Sequence[Section] = (),
        standing: str = "",
    ) -> None:
        """Has a local model read a prompt ahead of its ask. With any other, nothing is sent, even to the sidecar."""
        if self.settings.backend == "local":
            self._events.record("sidecar.warm", session=session, profile=profile, exchanges=len(exchanges))
            self.child.send(Prefill(profile, session, list(exchanges), tuple(tools), tuple(sections), standing))

    def ask(self, ask: Ask, hear: Callable[[Answer], None]) -> None:
        if self._waiting:
            self._notices.clear("offer")
        self.offers_first = self._waiting = False
        request = self._requests[ask.request] = _Request(ask, hear)
        self.child.send(ask)
        self._record("ask", request, profile=ask.profile, tools=[tool.name for tool in ask.tools])

    def answer_call(self, called: Called, text: str) -> None:
        """Each `Called` that an ask hears needs one, unless the ask is cancelled."""
        self.child.send(Returned(called.call, text))

    def cancel(self, request: str) -> None:
        """Does nothing for one that has ended."""
        if request in self._requests:
            self._record("cancel", self._requests.pop(request))
            self.child.send(Cancel(request))

    def _warm(self, session: str) -> None:
        self._events.record("sidecar.warm", session=session)
        self.child.send(Warm(session))

    def _started(self) -> None:
        self.configure(self.settings)
        for request in self._requests.values():
            self.child.send(request.ask)

    def _ended(self, deaths: int) -> None:
        self._events.record("sidecar.exit")
        error = "The agents' process stopped. It restarts by itself; yuu.log has the details."
        for request in list(self._requests):
            self._hear(Failed(request, error))
        if deaths > 2:
            self._hear(Unready(error))

    def _hear(self, said: Said) -> None:
        if isinstance(said, Progress):
            self._notices.progress("model", said)
        elif isinstance(said, Started | Retrying | Token | Called | Done | Failed):
            self._pass_on(said)
        elif isinstance(said, Running):
            for request in set(said.asked_about) - set(said.requests):
                self._pass_on(Failed(request, _GARBLED))
        else:
            self._events.record(f"sidecar.{type(said).__name__.lower()}", **_details(said))
            if isinstance(said, Ready | Unready):
                self._loaded(said)

    def _pass_on(self, answer: Answer) -> None:
        if not (request := self._requests.get(answer.request)):
            return
        if isinstance(answer, Done) and answer.characters not in (None, request.characters):
            answer = Failed(answer.request, _GARBLED)
        if isinstance(answer, Done | Failed):
            del self._requests[answer.request]
            times = {"first_token_seconds": request.first_token, "total_seconds": request.elapsed()}
            self._record(type(answer).__name__.lower(), request, **_details(answer), **times)
        elif not isinstance(answer, Token):
            self._record(type(answer).__name__.lower(), request, **_details(answer))
        else:
            request.first_token = request.first_token or request.elapsed()
            request.characters += len(answer.text)
        request.hear(answer)

    def _loaded(self, said: Ready | Unready) -> None:
        self.loading = False
        self._notices.error("model", said.error if isinstance(said, Unready) else "", retry="model.reload")
        if isinstance(said, Ready):
            self.abilities = said.abilities
            if said.better:
                self._offer(said)
        self._changed()

    def _offer(self, ready: Ready) -> None:
        why = ready.upgrade_error or f"{ready.better} answers better, but is not here yet. A smaller model stands in."
        action = f"Download ({ready.better_size / 1e9:.1f} GB)"
        self._notices.show(Notice("offer", "offer", why, action=action, command="model.upgrade"))

    def _record(self, what: str, request: _Request, /, **details: object) -> None:
        ask = request.ask
        ids = {"request": ask.request, "conversation": ask.conversation, "session": ask.session}
        self._events.record(f"sidecar.{what}", **(ids | details))


def _first_offer() -> Notice | None:
    from yuu_shell.runtimes import chat

    if chat.already_here(""):
        return None
    model = chat.candidates("")[0]
    text = (
        "Yuu can answer with GitHub Copilot, a key of yours, or a model on this machine. "
        f"If you send a thought, it downloads {model.name} ({model.source.size / 1e9:.1f}\u00a0GB) and stays local."
    )
    return Notice("offer", "offer", text, action="Choose who answers", command="settings.open")


def _new_session() -> str:
    return secrets.token_hex(8)


def _details(said: Said) -> dict[str, object]:
    return {name: value for name, value in msgspec.to_builtins(said).items() if name != "type"}
