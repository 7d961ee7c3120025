"""The shell's end of the dictation service."""

from collections.abc import Callable
from typing import IO

import msgspec

from yuu_shell import threads
from yuu_shell.children import Child, python_module
from yuu_shell.dictation.messages import Configure, Loaded, ServiceSaid, Serving, Share, Status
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
        self.url: str | None = None
        self.loading = True

    async def run(self) -> None:
        await self.child.keep_running(lambda: self.configure(self.settings), self._ended)

    def configure(self, settings: SpeechSettings) -> None:
        self.settings, self.loading = settings, self._load_now or not self.url
        self.child.send(Configure(settings, self._port, self._load_now))

    def share(self, on: bool) -> None:
        """With few cores, partials come less often while the model reads ahead."""
        if self.url and threads.cores() <= _FEW_CORES:
            self.child.send(Share(on))

    def _ended(self, deaths: int) -> None:
        self.url, self.loading = None, False
        error = "Dictation stopped, and is restarting. The last words may be incomplete."
        self._microphone.hear(Status("failed", error))

    def _hear(self, said: ServiceSaid) -> None:
        match said:
            case Progress():
                self._notices.progress("speech", said)
            case Serving(port):
                self.url, self.loading = f"http://127.0.0.1:{port}/", self._load_now
                self.on_serving(self.url)
            case Loaded(error):
                self.loading, self._microphone.model_error = False, error
                self._notices.error("speech", error, retry="speech.reload")
                if error:
                    self._microphone.give_up()
        self._microphone.model_loading = isinstance(said, Progress)
        self._changed()
