"""A PulseAudio server whose only microphone hears what we play, and a voice to play."""

import functools
import json
import os
import subprocess
import tempfile
import wave
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import av
import numpy as np

from tests.rig.screen import running
from yuu_shell.runtimes.voices import ENGLISH, voice_file

VOICE_RATE = 22_050
_AUDIBLE = 0.01


@functools.cache
def _voice():
    from piper_tts import PiperVoice

    return PiperVoice.load(voice_file(ENGLISH, lambda _: None))


@functools.cache
def spoken(text):
    """The same samples every time, at `VOICE_RATE`, with no silence after the last word."""
    from piper_tts import SynthesisConfig

    pieces = _voice().synthesize(text, SynthesisConfig(noise_scale=0, noise_w_scale=0, length_scale=1.1))
    samples = np.concatenate([piece.audio_float_array for piece in pieces]) * 0.6
    return samples[: np.flatnonzero(abs(samples) > 0.01)[-1]].astype(np.float32)


def silence(seconds):
    return np.zeros(round(seconds * VOICE_RATE), np.float32)


def _noise(seconds, smoothing):
    white = np.random.default_rng(7).normal(size=round(seconds * VOICE_RATE))
    coloured = np.convolve(white, np.hanning(smoothing), "same")
    return (coloured / abs(coloured).max()).astype(np.float32)


def room_noise():
    hum = np.sin(np.arange(VOICE_RATE) * 2 * np.pi * 50 / VOICE_RATE, dtype=np.float32)
    return 0.1 * _noise(1, 60) + 0.02 * hum


def typing():
    click = _noise(0.12, 4) * np.exp(-np.linspace(0, 25, round(0.12 * VOICE_RATE), dtype=np.float32))
    return np.concatenate([click * loudness for loudness in (0.5, 0.3, 0.6, 0.2, 0.5, 0.4, 0.6, 0.3)])


def cough():
    burst = _noise(0.3, 14) * np.exp(-np.linspace(0, 4, round(0.3 * VOICE_RATE), dtype=np.float32))
    return np.concatenate([0.8 * burst, silence(0.1), 0.5 * burst])


def at_16k(samples):
    resampler = av.AudioResampler("flt", "mono", 16_000)
    frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "flt", "mono")
    frame.sample_rate = VOICE_RATE
    return np.concatenate([piece.to_ndarray()[0] for piece in resampler.resample(frame) + resampler.resample(None)])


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
        ]
        options = ["-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm", "--log-level=info"]
        command = ["pulseaudio", *options, "--log-target=stderr", *(f"--load={module}" for module in modules)]
        environment = {**os.environ, "HOME": folder, "XDG_RUNTIME_DIR": folder, "LC_ALL": "C"}
        with running(*command, env=environment, stderr=subprocess.PIPE, text=True) as server:
            assert any("startup complete" in line for line in server.stderr), "PulseAudio did not start"
            microphone.plug_in()
            microphone.run("pactl", "set-default-source", "microphone")
            microphone.run("pactl", "set-default-sink", "speaker")
            with running("cat", stdin=server.stderr, stdout=subprocess.DEVNULL):
                yield microphone


class Microphone:
    def __init__(self, server):
        self.server = server

    def run(self, program, *arguments, **options):
        return subprocess.run([program, f"--server={self.server}", *arguments], check=True, **options)

    def play(self, samples, rate=VOICE_RATE, sink="mouth"):
        """Returns as the last sample is heard."""
        shape = ["--raw", "--format=float32le", "--channels=1", f"--rate={rate}"]
        self.run("paplay", f"--device={sink}", "--latency-msec=60", *shape, input=samples.tobytes())

    @contextmanager
    def playing(self, samples, rate=VOICE_RATE, until=0):
        """Enters once `until` seconds have been heard, goes on meanwhile, and waits for the end on the way out."""
        with ThreadPoolExecutor(1) as player:
            with self.recording("mouth") as mouth:
                played = player.submit(self.play, samples, rate)
                if until:
                    mouth.until_sound()
                    mouth.read(until - np.flatnonzero(abs(samples) > _AUDIBLE)[0] / rate)
            yield
            played.result()

    @contextmanager
    def open_speakers(self):
        """All that is played goes straight back into the microphone."""
        loop = "module-loopback", "source=speaker.monitor", "sink=mouth", "latency_msec=30", "adjust_time=0"
        module = self.run("pactl", "load-module", *loop, capture_output=True, text=True).stdout.strip()
        try:
            yield
        finally:
            self.run("pactl", "unload-module", module)

    def speaker(self):
        return self.recording("speaker")

    @contextmanager
    def recording(self, sink):
        shape = "--raw", "--format=float32le", "--channels=1", "--rate=16000", "--latency-msec=10"
        command = "parec", f"--server={self.server}", f"--device={sink}.monitor", *shape
        with running(*command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as recorder:
            recording = Recording(recorder.stdout)
            recording.read(0.01)
            yield recording

    def until_unheard(self):
        with running("pactl", f"--server={self.server}", "subscribe", stdout=subprocess.PIPE) as changes:
            while self.listeners():
                # Listing is itself a change, so one always comes.
                changes.stdout.readline()

    def plug_in(self, name="microphone"):
        properties = f"source_properties=device.description={name}"
        module = "module-remap-source", f"source_name={name}", "master=mouth.monitor", properties
        self.run("pactl", "load-module", *module, stdout=subprocess.DEVNULL)

    @contextmanager
    def unplugged(self):
        self.run("pactl", "unload-module", "module-remap-source")
        try:
            yield
        finally:
            self.plug_in()
            self.run("pactl", "set-default-source", "microphone")

    def reset(self):
        with self.unplugged():
            pass

    def listeners(self):
        """For each program that holds a microphone, that microphone's name."""

        def listed(kind):
            return json.loads(self.run("pactl", "--format=json", "list", kind, capture_output=True).stdout)

        names = {source["index"]: source["name"] for source in listed("sources")}
        return [names[output["source"]] for output in listed("source-outputs") if "native" in output["driver"]]


class Recording:
    def __init__(self, stream):
        self._stream = stream

    def read(self, seconds):
        return np.frombuffer(self._stream.read(4 * round(seconds * 16_000)), np.float32)

    def until_sound(self, patience=60):
        assert any(abs(self.read(0.01)).max() > _AUDIBLE for _ in range(patience * 100)), "Nothing was heard"

    def until_quiet(self, seconds):
        """Gives all that was heard before that much silence."""
        heard = [self.read(0.01) for _ in range(round(seconds * 100))]
        while max(abs(piece).max() for piece in heard[-round(seconds * 100) :]) > _AUDIBLE:
            heard.append(self.read(0.01))
        return np.concatenate(heard)[: -round(seconds * 16_000)]
