"""The shell's end of the dictation service."""

from collections.abc import Callable
from typing import IO

import msgspec
from msgspec.structs import replace

from yuu_shell import threads
from yuu_shell.children import Child, python_module
from yuu_shell.dictation.messages import (
    Configure,
    Improved,
    Loaded,
    Names,
    ServiceSaid,
    Serving,
    Share,
    Status,
    VoiceLoaded,
)
from yuu_shell.notices import Notices
from yuu_shell.orchestrator.microphone import Microphone
from yuu_shell.runtimes.downloads import Progress
from yuu_shell.settings import SpeechSettings

_FEW_CORES = 3


class Hearing:
    def __init__(
        self,
        settings: SpeechSettings,
        port: int,
        microphone: Microphone,
        notices: Notices,
        log: IO[bytes],
        load_now: bool,
        changed: Callable[[], None],
    ) -> None:
        self._microphone, self._notices, self._load_now, self._changed = (microphone, notices, load_now, changed)
        decoder = msgspec.json.Decoder(ServiceSaid)
        self.child = Child[ServiceSaid](python_module("yuu_shell.dictation"), decoder, self._hear, log)
        self.on_serving: Callable[[str], None] = lambda _: None
        self.settings, self._port = settings, port
        self.canvas_port = 0
        self.url: str | None = None
        self.loading = True
        self._names, self._usable = Names("", []), False
        microphone.choose(settings.device)

    async def run(self) -> None:
        await self.child.keep_running(self.reload, self._ended)

    def configure(self, settings: SpeechSettings) -> None:
        before, self.settings = self.settings, settings
        self._microphone.choose(settings.device)
        # The service has no use for these two.
        if replace(before, device=settings.device, hands_free=settings.hands_free) != settings:
            self.reload()

    def reload(self) -> None:
        self.loading = self._load_now or not self.url
        self.child.send(Configure(self.settings, self._port, self._load_now, self.canvas_port))

    def expect(self, names: list[str]) -> None:
        if (told := Names(self._microphone.session, names)) != self._names:
            self._names = told
            self.child.send(told)

    def share(self, on: bool) -> None:
        """With few cores, partials come less often while the model reads ahead."""
        if self.url and threads.cores() <= _FEW_CORES:
            self.child.send(Share(on))

    def _ended(self, deaths: int) -> None:
        self.url, self.loading, self._usable = None, False, False
        error = "Dictation stopped, and is restarting. The last words may be incomplete."
        if self._microphone.wanted:
            # That passes too soon to be read.
            self._notices.error("dictation", "Dictation had to restart. Check the last words that you said.")
        self._microphone.hear(Status("failed", error))

    def _hear(self, said: ServiceSaid) -> None:
        match said:
            case Progress():
                self._notices.progress("speech", said)
            case Serving(port):
                self.url, self.loading = f"http://127.0.0.1:{port}/", self._load_now
                self.on_serving(self.url)
            case Loaded(error, more):
                self.loading, self._usable = more, not error
                self._microphone.recogniser_says(error)
                self._notices.error("speech", error, retry="speech.reload")
            case VoiceLoaded(error):
                self._notices.error("speech", error)
            case Improved(error):
                self.loading = False
                self._notices.error("speech", error, retry="speech.reload")
        self._microphone.model_loading = isinstance(said, Progress) and not self._usable
        self._changed()
