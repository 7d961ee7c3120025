"""The shell's end of the sidecar."""

from collections.abc import Callable
from typing import IO

import msgspec

from yuu_shell.children import Child, python_module
from yuu_shell.notices import Notice, Notices
from yuu_shell.orchestrator.events import Events
from yuu_shell.runtimes.downloads import Progress
from yuu_shell.settings import AgentSettings
from yuu_shell.sidecar.messages import Answer, Ask, Cancel, Configure, Done, Failed, Ready, Said, Unready, Upgrade


class Agents:
    def __init__(
        self, settings: AgentSettings, notices: Notices, events: Events, log: IO[bytes], changed: Callable[[], None]
    ) -> None:
        self._notices, self._events, self._changed = notices, events, changed
        self.child = Child[Said](python_module("yuu_shell.sidecar"), msgspec.json.Decoder(Said), self._hear, log)
        self.settings = settings
        self.loading = True
        self._requests: dict[str, tuple[Ask, Callable[[Answer], None]]] = {}

    async def run(self) -> None:
        await self.child.keep_running(self._started, self._ended)

    def configure(self, settings: AgentSettings) -> None:
        self.settings, self.loading = settings, True
        self._notices.clear("model")
        self._notices.clear("offer")
        self.child.send(Configure(settings))
        self._changed()

    def upgrade(self) -> None:
        self._notices.clear("offer")
        self.child.send(Upgrade())

    def ask(self, ask: Ask, hear: Callable[[Answer], None]) -> None:
        self._events.record("sidecar.ask", request=ask.request, conversation=ask.session, profile=ask.profile)
        self._requests[ask.request] = ask, hear
        self.child.send(ask)

    def cancel(self, request: str) -> None:
        self._events.record("sidecar.cancel", request=request)
        del self._requests[request]
        self.child.send(Cancel(request))

    def _started(self) -> None:
        self.configure(self.settings)
        for ask, _ in self._requests.values():
            self.child.send(ask)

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
            return
        if isinstance(said, Ready | Unready):
            self.loading = False
            self._notices.error("model", said.error if isinstance(said, Unready) else "", retry="model.reload")
            if isinstance(said, Ready) and said.better:
                self._offer(said)
            self._changed()
        elif request := self._requests.get(said.request):
            if isinstance(said, Done | Failed):
                del self._requests[said.request]
            request[1](said)
        if isinstance(said, Ready | Unready | Done | Failed):
            self._events.record(f"sidecar.{type(said).__name__.lower()}", **msgspec.structs.asdict(said))

    def _offer(self, ready: Ready) -> None:
        why = ready.upgrade_error or f"{ready.better} could not be downloaded, so a smaller model is standing in."
        action = f"Download ({ready.better_size / 1e9:.1f} GB)"
        self._notices.show(Notice("offer", "offer", why, action=action, command="model.upgrade"))
