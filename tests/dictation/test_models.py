"""Which recogniser hears the user, as the settings change."""

import asyncio
from unittest.mock import Mock

import numpy as np

from tests.rig.speech_server import speech_server
from yuu_shell.dictation.messages import Loaded
from yuu_shell.dictation.models import Models
from yuu_shell.dictation.recogniser import Job, Words
from yuu_shell.settings import SpeechSettings

JOB = Job(np.zeros(16_000, np.float32), "en")


async def test_a_server_that_was_taken_out_of_the_settings_is_sent_nothing_while_no_other_model_loads(tmp_path):
    said = asyncio.Queue()
    models = Models(said.put_nowait, lambda _: None)
    with speech_server() as old, speech_server() as new:
        models.configure(SpeechSettings(base_url=old.url), load_now=True)
        assert await said.get() == Loaded()
        models.configure(SpeechSettings(model=str(tmp_path)), load_now=True)
        words = asyncio.create_task(models.decode(JOB))
        assert (await said.get()).error
        models.configure(SpeechSettings(base_url=new.url), load_now=True)
        await words

    assert (len(old.requests), len(new.requests)) == (0, 1)


async def test_a_decode_that_fails_once_leaves_no_error_behind(monkeypatch):
    outcomes, said = [RuntimeError("out of memory"), Words("Hello.", "en")], []
    recogniser = Mock(transcribe=Mock(side_effect=outcomes))
    monkeypatch.setattr(Models, "_load_first", lambda *_: (recogniser, ""))
    monkeypatch.setattr("yuu_shell.dictation.models._RETRY_AFTER", 0)

    assert (await Models(said.append, lambda _: None).decode(JOB)).text == "Hello."
    assert [bool(loaded.error) for loaded in said] == [False, True, False]
