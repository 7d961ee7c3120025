"""RealtimeSTT, as a peer for dictation. Its configuration is in peers/realtime_stt_recorder.py."""

import time
from contextlib import contextmanager

import numpy as np

from tests.benchmarks.python_peers import python_peer
from tests.rig.sound import at_16k, spoken, virtual_microphone
from yuu_shell.dictation.audio import RATE
from yuu_shell.runtimes.speech import QUICK, speech_model


@contextmanager
def realtime_stt(language="en"):
    """Gives `dictate(samples, pause)`, which says them and gives the seconds from the stop to the text, and the text.

    The samples are at 16 kHz. The stop comes `pause` seconds after the last of them.
    """
    whisper = str(speech_model(QUICK, lambda _: None))
    with (
        virtual_microphone() as microphone,
        python_peer("realtime_stt_recorder", microphone, whisper=whisper, language=language) as peer,
    ):

        def dictate(samples, pause):
            peer.tell("start")
            peer.answer()
            microphone.play(np.concatenate([samples, np.zeros(round(pause * RATE))], dtype=np.float32), RATE)
            stopped = time.perf_counter()
            peer.tell("stop")
            text = peer.answer()
            return time.perf_counter() - stopped, text

        dictate(at_16k(spoken("This warms both models.")), 0.3)
        yield dictate
