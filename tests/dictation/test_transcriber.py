"""The order of partials and finals, whatever the recogniser's pace. Each frame's samples hold its number."""

import asyncio
import random

import numpy as np
import pytest

from yuu_shell.dictation.audio import FRAME, frames_in
from yuu_shell.dictation.messages import Began, Committed, Final, Partial
from yuu_shell.dictation.recogniser import Words
from yuu_shell.dictation.speaker import Speaker
from yuu_shell.dictation.transcriber import Transcriber
from yuu_shell.settings import SpeechSettings


async def transcribe(speech, lateness, seed=0):
    """A decode takes up to `lateness` frames."""
    said, due, chance, done = [], [], random.Random(seed), asyncio.Event()

    async def decode(job):
        due.append((number + chance.randint(0, lateness), ready := asyncio.Event()))
        await ready.wait()
        return Words(" ".join(str(int(n)) for n in job.samples[::FRAME] if speech[int(n)]), "en")

    def say(heard):
        if isinstance(heard, Committed):
            done.set()
        elif isinstance(heard, Partial | Final):
            said.append(heard)

    transcriber = Transcriber(decode, Speaker(SpeechSettings()), say, lambda: 0.35)
    for number in range(len(speech) + lateness + 10):
        if number < len(speech):
            transcriber.push(np.full(FRAME, number, np.float32), speech[number])
        elif number == len(speech):
            transcriber.commit(1)
        for time, ready in due:
            if time <= number:
                ready.set()
        due[:] = [entry for entry in due if entry[0] > number]
        await asyncio.sleep(0)
    await done.wait()
    transcriber.close()
    return said


@pytest.mark.parametrize("lateness", [0, 20, 2000])
async def test_ten_minutes_lose_and_double_nothing_however_far_behind_the_recogniser_falls(lateness):
    chance, speech = random.Random(lateness), []
    while len(speech) < frames_in(600):
        speech += [0.9] * chance.randint(2, 400) + [0] * chance.choice([0, 1, 4, 9, 30])

    said = await transcribe(speech, lateness)

    finals = [int(n) for heard in said if isinstance(heard, Final) for n in heard.text.split()]
    assert finals == [n for n, voiced in enumerate(speech) if voiced]


@pytest.mark.parametrize("seed", range(5))
async def test_words_that_have_been_shown_stay_until_they_are_settled(seed):
    settled = seen = []
    for heard in await transcribe(([0.9] * 60 + [0] * 30) * 5, 50, seed):
        settled = settled + heard.text.split() if isinstance(heard, Final) else settled
        shown = settled + (heard.text if isinstance(heard, Partial) else heard.rest).split()
        assert set(seen) <= set(shown)
        assert len(shown) == len(set(shown))
        seen = shown
    assert len(seen) == 300


async def test_words_that_a_page_never_had_reach_the_next_one_once_and_ahead_of_its_own():
    first, second, mended = asyncio.Queue(), asyncio.Queue(), asyncio.Event()

    async def failing(job):
        if job.final:
            await mended.wait()
        return Words("Call my sister today." if job.final else "Call me", "en")

    async def working(_):
        return Words("And my brother.", "en")

    old, new = (
        Transcriber(decode, Speaker(SpeechSettings()), said.put_nowait, lambda: 0.35)
        for decode, said in [(failing, first), (working, second)]
    )
    for _ in range(20):
        old.push(np.zeros(FRAME, np.float32), 0.9)
    while await first.get() != Partial("Call me"):
        pass
    new.inherit(asyncio.create_task(old.leave()))
    for _ in range(20):
        new.push(np.zeros(FRAME, np.float32), 0.9)
    new.commit(1)
    mended.set()

    said = []
    while (heard := await second.get()) != Committed(1):
        said.append(heard)
    new.close()
    assert [heard.text for heard in said if isinstance(heard, Final)] == ["sister today.", "And my brother."]
    assert said.count(Began()) == 2
