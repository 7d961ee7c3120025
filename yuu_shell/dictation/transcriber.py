"""Live transcription: partials while the user speaks, and finals, in order, as soon as they can be had."""

import asyncio
import functools
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import NamedTuple

from yuu_shell.dictation.audio import Samples, frames_in
from yuu_shell.dictation.messages import Began, Committed, Final, Heard, Partial, Paused
from yuu_shell.dictation.recogniser import Job, Words
from yuu_shell.dictation.segmenter import TAIL, Segmenter, Utterance
from yuu_shell.dictation.speaker import Speaker
from yuu_shell.dictation.turn_taking import words_after
from yuu_shell.scene.text import join

_FIRST_PARTIAL = frames_in(0.22)
_PARTIALS_IN_ITS_LENGTH = 10
_PAUSED = frames_in(0.22)
_APART = frames_in(0.5)
_WITHIN_A_WORD = frames_in(0.16)

Decode = Callable[[Job], Awaitable[Words]]


class _Decoding(NamedTuple):
    utterance: Utterance
    words: asyncio.Future[Words]


class Transcriber:
    def __init__(
        self, decode: Decode, speaker: Speaker, say: Callable[[Heard], None], pace: Callable[[], float]
    ) -> None:
        """`pace` gives the seconds of speech from one partial to the next."""
        self._decode, self._speaker, self._say, self._pace = decode, speaker, say, pace
        self._segmenter = Segmenter()
        self._partial: _Decoding | None = None
        self._early: _Decoding | None = None
        self._paused = True
        self._language_known = -1
        """The start of the utterance whose partial has shown its language, which spares the final the time."""
        self._results: asyncio.Queue[_Decoding | Committed | asyncio.Future[str] | None] = asyncio.Queue()
        self._unsettled: dict[int, tuple[int, str]] = {}
        """By its start, each utterance that has no final yet: how far it has been read, and as what."""
        self.reporting = asyncio.create_task(self._report())

    @property
    def speaking(self) -> bool:
        return self._segmenter.quiet < _WITHIN_A_WORD

    @property
    def quiet(self) -> int:
        """Frames since there was speech."""
        return self._segmenter.quiet

    @property
    def shown(self) -> str:
        """The words that have no final yet."""
        return functools.reduce(join, (text for _, text in self._unsettled.values()), "")

    @property
    def pending(self) -> bool:
        """There is speech that neither the finals nor `shown` have in whole."""
        return len(self._unsettled) > bool(self._early and self._early.words.done() and self._shows(self._early))

    def push(self, frame: Samples, speech: float) -> None:
        self._settle(self._segmenter.push(frame, speech))
        if self._paused != (paused := self._segmenter.quiet >= _PAUSED):
            self._paused = paused
            self._say(Paused(paused))
        if not (utterance := self._segmenter.open):
            return
        if utterance.start not in self._unsettled:
            self._unsettled[utterance.start] = 0, ""
            self._say(Began())
        if self._segmenter.silence == TAIL:
            # Many a pause is the end. If this one is, its final is ready by the time that we know.
            self._early = self._start(utterance, final=True)
        elif not self._segmenter.silence:
            self._drop_early()
            if self._partial_is_due(utterance):
                self._partial = self._start(utterance, final=False)

    def commit(self, number: int) -> None:
        self._settle(self._segmenter.flush())
        self._results.put_nowait(Committed(number))

    def close(self) -> None:
        self.reporting.cancel()
        for waiting in (
            self._partial,
            self._early,
            *(self._results.get_nowait() for _ in range(self._results.qsize())),
        ):
            if waiting and not isinstance(waiting, Committed):
                (waiting.words if isinstance(waiting, _Decoding) else waiting).cancel()

    async def leave(self) -> str:
        """Its page has gone, and kept the partial. Gives the words after that, once they can be had."""
        kept, said = self.shown, list[Heard]()
        self._say = said.append
        self._settle(self._segmenter.flush())
        self._results.put_nowait(None)
        try:
            # If it has failed, the next page is not to fail with it.
            await asyncio.wait([self.reporting])
        finally:
            self.close()
        return words_after(kept, functools.reduce(join, (one.text for one in said if isinstance(one, Final)), ""))

    def inherit(self, words: asyncio.Future[str]) -> None:
        """What an earlier page's transcriber left comes as one more utterance."""
        self._say(Began())
        self._results.put_nowait(words)

    async def _report(self) -> None:
        while result := await self._results.get():
            if isinstance(result, _Decoding):
                text = self._speaker.said(await result.words)
                self._unsettled.pop(result.utterance.start, None)
                self._say(Final(text, self.shown, result.utterance.after >= _APART))
            elif isinstance(result, Committed):
                self._say(result)
            else:
                self._say(Final(await result, self.shown))

    def _partial_is_due(self, utterance: Utterance) -> bool:
        """One at a time, and none while finals are piling up."""
        last = self._partial
        if (last and not last.words.done()) or self._results.qsize() > 1 or utterance.voiced < _FIRST_PARTIAL:
            return False
        if not last or last.utterance.start != utterance.start:
            return True
        read_to, text = self._unsettled[utterance.start]
        # A long utterance takes longer to decode, and a partial that is still running slows the final.
        pace = max(frames_in(self._pace()), len(utterance.frames) // _PARTIALS_IN_ITS_LENGTH) if text else TAIL
        return utterance.span[1] - max(read_to, last.utterance.span[1]) >= pace

    def _settle(self, utterance: Utterance | None) -> None:
        if utterance:
            if self._early and self._early.utterance.span == utterance.span:
                decoding, self._early = self._early, None
            else:
                self._drop_early()
                decoding = self._start(utterance, final=True)
            self._results.put_nowait(decoding)

    def _drop_early(self) -> None:
        if self._early:
            self._early.words.cancel()
            self._early = None

    def _start(self, utterance: Utterance, final: bool) -> _Decoding:
        def show(words: asyncio.Future[Words]) -> None:
            read = self._unsettled.get(utterance.start)
            if read and read[0] <= utterance.span[1] and not words.cancelled():
                self._language_known = utterance.start if words.result().as_before else self._language_known
                self._unsettled[utterance.start] = utterance.span[1], (text := words.result().text)
                if text != read[1]:
                    self._say(Partial(self.shown))

        job = self._speaker.job(utterance, final)
        job = replace(job, may_switch=False, home="") if utterance.start == self._language_known else job
        words = asyncio.ensure_future(self._decode(job))
        words.add_done_callback(show)
        return _Decoding(utterance, words)

    def _shows(self, decoding: _Decoding) -> bool:
        start, end = decoding.utterance.span
        return self._unsettled[start][0] == end
