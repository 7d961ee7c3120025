"""A PulseAudio server whose only microphone hears what we play, and a voice to play."""

import functools
import os
import subprocess
import tempfile
import wave
from contextlib import contextmanager

import numpy as np

from tests.rig.screen import running
from yuu_shell.runtimes.downloads import HubModel

VOICE_RATE = 22_050
_VOICE_FILE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
_VOICE = HubModel(
    "rhasspy/piper-voices",
    "787e2bde51f316fdd6727dbe37b765f37c766413",
    _VOICE_FILE,
    63_531_379,
    "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
    (f"{_VOICE_FILE}.json",),
)


@functools.cache
def _voice():
    from piper import PiperVoice

    folder = _VOICE.install("the tests' voice", lambda _: None)
    return PiperVoice.load(folder / _VOICE_FILE.rpartition("/")[2])


@functools.cache
def spoken(text):
    """The same samples every time, at `VOICE_RATE`, with no silence after the last word."""
    from piper import SynthesisConfig

    pieces = _voice().synthesize(text, SynthesisConfig(noise_scale=0, noise_w_scale=0, length_scale=1.1))
    samples = np.concatenate([piece.audio_float_array for piece in pieces]) * 0.6
    return samples[: np.flatnonzero(abs(samples) > 0.01)[-1]].astype(np.float32)


def write_wav(path, samples, rate=VOICE_RATE):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    return path


@contextmanager
def virtual_microphone():
    with tempfile.TemporaryDirectory(prefix="yuu-sound-") as folder:
        microphone = Microphone(f"unix:{folder}/socket")
        modules = [
            f"module-native-protocol-unix socket={folder}/socket auth-anonymous=1",
            # Without norewinds, a null sink works in blocks of two seconds.
            "module-null-sink sink_name=speaker norewinds=1",
            "module-null-sink sink_name=mouth rate=48000 channels=1 norewinds=1",
            "module-remap-source source_name=microphone master=mouth.monitor",
        ]
        options = ["-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm", "--log-level=info"]
        command = ["pulseaudio", *options, "--log-target=stderr", *(f"--load={module}" for module in modules)]
        environment = {**os.environ, "HOME": folder, "XDG_RUNTIME_DIR": folder, "LC_ALL": "C"}
        with running(*command, env=environment, stderr=subprocess.PIPE, text=True) as server:
            assert any("startup complete" in line for line in server.stderr), "PulseAudio did not start"
            microphone.run("pactl", "set-default-source", "microphone")
            microphone.run("pactl", "set-default-sink", "speaker")
            with running("cat", stdin=server.stderr, stdout=subprocess.DEVNULL):
                yield microphone


class Microphone:
    def __init__(self, server):
        self.server = server

    def run(self, program, *arguments, **options):
        return subprocess.run([program, f"--server={self.server}", *arguments], check=True, **options)

    def play(self, samples, rate=VOICE_RATE):
        """Returns as the last sample is heard."""
        shape = ["--raw", "--format=float32le", "--channels=1", f"--rate={rate}"]
        self.run("paplay", "--device=mouth", "--latency-msec=60", *shape, input=samples.tobytes())
