"""The recognisers: a quick one for partials and, where the machine keeps up, a careful one for finals."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

import psutil

from yuu_shell import threads
from yuu_shell.background import in_background
from yuu_shell.dictation import heap
from yuu_shell.dictation.messages import Improved, Loaded, ServiceSaid
from yuu_shell.dictation.recogniser import Job, Recogniser, Words
from yuu_shell.dictation.speaker import check_language
from yuu_shell.dictation.whisper import Whisper
from yuu_shell.problem import Problem
from yuu_shell.runtimes.downloads import Progress
from yuu_shell.runtimes.speech import CAREFUL, QUICK, installed_speech_model, is_large, speech_model
from yuu_shell.settings import SpeechSettings

# A final, a partial, and a decode that has been given up and has not noticed yet.
_WORKERS = 3
# The seconds that the quick model may take to encode, on the threads of the careful one, for that to keep up.
_KEEPS_UP = 0.2
_LEAST_MEMORY = 6 << 30
_MOST_CAREFUL = 2
_FEW_CORES = 6
_RETRY_AFTER, _AT_REST_AFTER = 2, 30


class _Tier(NamedTuple):
    recogniser: Recogniser
    workers: ThreadPoolExecutor


class Models:
    def __init__(self, say: Callable[[ServiceSaid], None], remark: Callable[[str], object]) -> None:
        """`remark` hears why speech has to wait, and an empty text once it need not."""
        self._say, self._remark = say, remark
        self.settings = SpeechSettings()
        self._loading: asyncio.Task[None] | None = None
        self._loaded = asyncio.Event()
        self._quick: _Tier
        self._careful: _Tier | None = None
        self._with_careful, self._few_cores = 0, threads.cores() <= _FEW_CORES
        self._error, self._stumbled = "", False
        """The error is a decode's, and so the next one that works ends it."""
        self._resting: asyncio.TimerHandle | None = None
        heap.share_between_threads()

    def configure(self, settings: SpeechSettings, load_now: bool) -> None:
        before, self.settings = self.settings, settings
        same_models = before != settings and _models_in(before) == _models_in(settings)
        if same_models and self._loading and self._loading.done() and not self._error:
            self._say(Loaded())
            return
        if before.base_url not in ("", settings.base_url):
            # A model on this machine stands in until the next has loaded. A server must hear no more.
            self._loaded.clear()
        if self._loading:
            self._loading.cancel()
        if self._loading or load_now:
            self._loading = asyncio.create_task(self._load())

    def prepare(self) -> None:
        self._loading = self._loading or asyncio.create_task(self._load())

    async def decode(self, job: Job, hurried: bool = False) -> Words:
        """Speech that comes before a model, or that a server fails on, is kept until it can be had as text."""
        self.prepare()
        while True:
            await self._loaded.wait()
            try:
                words = await self._decode(job, hurried)
            except Problem as problem:
                self._stumbled = True
                self._fail(f"{problem} What you say is kept until then.")
                await asyncio.sleep(_RETRY_AFTER)
            else:
                if self._stumbled:
                    self._stumbled = False
                    self._fail("")
                return words

    async def _decode(self, job: Job, hurried: bool) -> Words:
        """When the careful model falls behind, the quick one catches up for it."""
        hurried = hurried and self._few_cores
        careful = self._careful if job.final and not hurried and self._with_careful < _MOST_CAREFUL else None
        tier = careful or self._quick
        self._with_careful += bool(careful)
        try:
            return await asyncio.get_running_loop().run_in_executor(tier.workers, tier.recogniser.transcribe, job)
        except asyncio.CancelledError:
            job.abandoned.set()
            raise
        except RuntimeError as error:
            logging.getLogger(__name__).exception("A decode failed")
            raise Problem(f"The speech model failed ({error}). Close some programs to free memory.") from error
        finally:
            self._with_careful -= bool(careful)
            self._rest()

    def _rest(self) -> None:
        if self._resting:
            self._resting.cancel()
        self._resting = asyncio.get_running_loop().call_later(_AT_REST_AFTER, heap.give_back)

    async def _load(self) -> None:
        settings, self._careful = self.settings, None
        try:
            quick, careful = await in_background(lambda: self._load_first(settings))
        except Problem as problem:
            self._error, self._stumbled = "", False
            self._fail(str(problem))
            return
        self._quick, self._error = _Tier(quick, ThreadPoolExecutor(_WORKERS)), ""
        self._loaded.set()
        self._say(Loaded(more=bool(careful)))
        self._remark("")
        if careful:
            try:
                self._careful = _Tier(await in_background(lambda: self._load_careful(careful)), ThreadPoolExecutor(1))
                self._say(Improved())
            except Problem as problem:
                self._say(Improved(f"{problem} Dictation works meanwhile, with more mistakes."))
        self._rest()

    def _load_first(self, settings: SpeechSettings) -> tuple[Recogniser, str]:
        """With the name of the careful model, if there is to be one."""
        check_language(settings)
        if settings.base_url:
            from yuu_shell.dictation.remote import Remote

            return Remote(settings), ""
        folder, careful = speech_model(settings.model or QUICK, self._progress), ""
        if is_large(folder) and (smaller := installed_speech_model(QUICK)):
            folder, careful = smaller, settings.model
        quick = Whisper(folder, _WORKERS, threads.for_recogniser())
        took = quick.warm() / threads.for_careful_recogniser()
        if not settings.model and took <= _KEEPS_UP and psutil.virtual_memory().total >= _LEAST_MEMORY:
            careful = CAREFUL
        return quick, careful

    def _load_careful(self, name: str) -> Recogniser:
        careful = Whisper(speech_model(name, self._say), 1, threads.for_careful_recogniser())
        careful.warm()
        return careful

    def _progress(self, step: Progress) -> None:
        self._say(step)
        with suppress(ZeroDivisionError):
            self._remark(f"{step.label}: {step.done / step.total:.0%}. What you say is kept until it is ready.")

    def _fail(self, error: str) -> None:
        if error != self._error:
            self._error = error
            self._say(Loaded(error))
            self._remark(error)


def _models_in(settings: SpeechSettings) -> tuple[str, ...]:
    """The language is checked as they load."""
    return settings.model, settings.base_url, settings.api_key_env, settings.language
