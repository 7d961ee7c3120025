"""Live transcription: partials while the user speaks, and finals, in order, as soon as they can be had."""

import asyncio
from collections.abc import Awaitable, Callable

from yuu_shell.dictation.audio import Samples, frames_in
from yuu_shell.dictation.messages import Committed, Final, Heard, Partial
from yuu_shell.dictation.segmenter import PAUSE, Segmenter, Utterance

_FIRST_PARTIAL = frames_in(0.7)
_BETWEEN_PARTIALS = frames_in(0.35)
_WHILE_SHARING = frames_in(1.2)

Decode = Callable[[Samples, bool], Awaitable[str]]
"""Takes the samples, and whether their text may become a final."""


class Transcriber:
    def __init__(self, decode: Decode, say: Callable[[Heard], None], sharing: Callable[[], bool]) -> None:
        self._decode, self._say, self._sharing = decode, say, sharing
        self._segmenter = Segmenter()
        self._running: set[asyncio.Future[str]] = set()
        self._early: dict[tuple[int, int], asyncio.Future[str]] = {}
        self._results: asyncio.Queue[asyncio.Future[str] | Committed] = asyncio.Queue()
        self._decoded_to = self._shown_to = 0

    def push(self, frame: Samples, speech: float) -> None:
        self._settle(self._segmenter.push(frame, speech))
        if not (utterance := self._segmenter.open):
            return
        if self._segmenter.silence == PAUSE:
            # Most pauses are the end. If this one is, its final is ready by the time that we know.
            for overtaken in self._early.values():
                overtaken.cancel()
            self._early = {utterance.span: self._preview(utterance, final=True)}
        elif self._partial_is_due(utterance):
            self._preview(utterance, final=False)

    def commit(self, number: int) -> None:
        self._settle(self._segmenter.flush())
        self._results.put_nowait(Committed(number))

    async def report(self) -> None:
        try:
            while result := await self._results.get():
                self._say(result if isinstance(result, Committed) else Final(await result))
        finally:
            for decoding in self._running:
                decoding.cancel()

    def _partial_is_due(self, utterance: Utterance) -> bool:
        """Never beside another decode, nor as a pause begins, where it would be in the way of a final."""
        return (
            not self._running
            and not self._segmenter.silence
            and len(utterance.frames) >= _FIRST_PARTIAL
            and utterance.span[1] - self._decoded_to >= (_WHILE_SHARING if self._sharing() else _BETWEEN_PARTIALS)
        )

    def _settle(self, utterance: Utterance | None) -> None:
        if utterance:
            self._shown_to = utterance.span[1] + PAUSE
            early = self._early.pop(utterance.span, None)
            self._results.put_nowait(early or self._start(utterance, final=True))

    def _preview(self, utterance: Utterance, final: bool) -> asyncio.Future[str]:
        def show(decoding: asyncio.Future[str]) -> None:
            current = self._segmenter.open
            fresh = current and current.start == utterance.start and utterance.span[1] > self._shown_to
            if fresh and not decoding.cancelled() and not decoding.exception() and decoding.result():
                self._shown_to = utterance.span[1]
                self._say(Partial(decoding.result()))

        decoding = self._start(utterance, final)
        decoding.add_done_callback(show)
        return decoding

    def _start(self, utterance: Utterance, final: bool) -> asyncio.Future[str]:
        self._decoded_to = utterance.span[1]
        decoding = asyncio.ensure_future(self._decode(utterance.samples, final))
        self._running.add(decoding)
        decoding.add_done_callback(self._running.discard)
        return decoding
