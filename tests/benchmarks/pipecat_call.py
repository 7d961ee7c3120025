"""Pipecat, as a peer for calls. Its configuration is in peers/pipecat_agent.py."""

from contextlib import contextmanager

from tests.benchmarks.python_peers import python_peer
from tests.rig.sound import spoken
from yuu_shell.runtimes.speech import QUICK, speech_model
from yuu_shell.runtimes.voices import ENGLISH, voice_file


@contextmanager
def pipecat(microphone, base_url, model, system_prompt, end_of_turn=0.3):
    """A voice agent that hears `microphone.play` and answers on `microphone.speaker()`.

    To be warm it has answered one question and forgotten it, so the model has had a request by the time this enters.
    """
    models = {"whisper": str(speech_model(QUICK, lambda _: None)), "voice": str(voice_file(ENGLISH, lambda _: None))}
    chat = {"base_url": base_url, "model": model, "system_prompt": system_prompt}
    with python_peer("pipecat_agent", microphone, end_of_turn=end_of_turn, **models, **chat) as peer:
        with microphone.speaker() as speaker:
            microphone.play(spoken("What is the capital of France?"))
            speaker.until_sound()
        peer.answer()
        with microphone.speaker() as speaker:
            speaker.until_quiet(0.5)
        yield
