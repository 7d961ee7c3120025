"""Transcribes recordings of any length, in flat memory and on every core."""

import functools
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from yuu_shell import threads
from yuu_shell.dictation import heap
from yuu_shell.dictation.audio import read_frames, seconds_in
from yuu_shell.dictation.recogniser import Job, Recogniser, Words
from yuu_shell.dictation.segmenter import RECORDED, Segmenter, Utterance
from yuu_shell.dictation.speaker import Speaker, check_language
from yuu_shell.dictation.whisper import Whisper
from yuu_shell.problem import Problem
from yuu_shell.runtimes.downloads import Report
from yuu_shell.runtimes.speech import CAREFUL, QUICK, installed_speech_model, speech_model
from yuu_shell.scene.text import join
from yuu_shell.settings import SpeechSettings

_MOST_WORKERS = 4


class Recordings:
    def __init__(self, paths: Sequence[Path], settings: SpeechSettings, report: Report) -> None:
        check_language(settings)
        heap.share_between_threads()
        self._paths, self._settings, self._report = paths, settings, report
        # A single piece has every core to itself.
        one_piece = len(paths) == 1 and 0 < seconds_in(paths[0]) < RECORDED.longest
        self._count = 1 if one_piece else min(_MOST_WORKERS, threads.cores())
        self._workers = ThreadPoolExecutor(self._count)
        # Unless the user has chosen, the best that dictation has fetched.
        self._model = settings.model or (CAREFUL if installed_speech_model(CAREFUL) else QUICK)
        # One that is here loads while the first file is opened. Any other waits until a file has speech in it.
        self._loading = self._workers.submit(self._load) if installed_speech_model(self._model) else None

    def transcribe(self, progress: Callable[[float, float], None]) -> Iterator[str | Problem]:
        """For each file, its text or why it has none."""
        ahead: deque[tuple[Speaker, Future[Words] | Problem | None]] = deque()
        texts: list[str] = []

        def collect(until: int) -> Iterator[str | Problem]:
            while len(ahead) > until:
                speaker, step = ahead.popleft()
                if isinstance(step, Future):
                    texts.append(speaker.said(step.result()))
                else:
                    yield step or functools.reduce(join, texts, "")
                    texts.clear()

        for path in self._paths:
            speaker = Speaker(self._settings)
            for utterance in _utterances(path, progress):
                if isinstance(utterance, Utterance):
                    self._loading = self._loading or self._workers.submit(self._load)
                    # One that is too short to show its language has that of the speech before it.
                    if speaker.goes_by_the_last(utterance) and ahead and ahead[-1][0] is speaker:
                        yield from collect(0)
                    ahead.append((speaker, self._workers.submit(_decode, self._loading, speaker.job(utterance))))
                else:
                    ahead.append((speaker, utterance))
                yield from collect(2 * self._count)
        yield from collect(0)

    def close(self) -> None:
        self._workers.shutdown(cancel_futures=True)

    def _load(self) -> Recogniser:
        if self._settings.base_url:
            from yuu_shell.dictation.remote import Remote

            return Remote(self._settings)
        folder = speech_model(self._model, self._report)
        return Whisper(folder, self._count, threads.cores() // self._count, thorough=True)


def _decode(loading: Future[Recogniser], job: Job) -> Words:
    return loading.result().transcribe(job)


def _utterances(path: Path, progress: Callable[[float, float], None]) -> Iterator[Utterance | Problem | None]:
    """They end with None, or with what went wrong."""
    from yuu_shell.dictation.voice_activity import VoiceActivity

    segmenter, voice = Segmenter(RECORDED), VoiceActivity()
    try:
        for frame in read_frames(path, progress):
            if utterance := segmenter.push(frame, voice.probability(frame)):
                yield utterance
    except Problem as problem:
        yield problem
        return
    if utterance := segmenter.flush():
        yield utterance
    yield None
