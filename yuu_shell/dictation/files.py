"""Transcribes a recording of any length, in flat memory."""

import functools
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from yuu_shell.dictation.audio import read_frames
from yuu_shell.dictation.recogniser import WORKERS, Recogniser
from yuu_shell.dictation.segmenter import Segmenter, Utterance
from yuu_shell.dictation.voice_activity import VoiceActivity
from yuu_shell.scene.text import join


def transcribe_file(path: Path, recogniser: Callable[[], Recogniser]) -> str:
    texts: list[str] = []
    decoding: deque[Future[str]] = deque()
    with ThreadPoolExecutor(WORKERS) as workers:
        for utterance in _utterances(path):
            decoding.append(workers.submit(recogniser().transcribe, utterance.samples))
            if len(decoding) > WORKERS:
                texts.append(decoding.popleft().result())
        texts += [future.result() for future in decoding]
    return functools.reduce(join, texts, "")


def _utterances(path: Path) -> Iterator[Utterance]:
    # Nobody is waiting for each sentence, so short ones share a decode.
    segmenter, voice = Segmenter(ends_after=3), VoiceActivity()
    for frame in read_frames(path):
        if utterance := segmenter.push(frame, voice.probability(frame)):
            yield utterance
    if utterance := segmenter.flush():
        yield utterance
