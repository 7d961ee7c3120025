"""Sound as the recogniser takes it: 16 kHz, one channel, in frames of 32 ms."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from yuu_shell.problem import Problem

RATE = 16_000
FRAME = 512
_CANCELLED = 400
Samples = NDArray[np.float32]


def frames_in(seconds: float) -> int:
    return round(seconds * RATE / FRAME)


class Framer:
    def __init__(self) -> None:
        self._resampler = av.AudioResampler("flt", None, RATE, frame_size=FRAME, threads=1)

    def frames(self, sound: av.AudioFrame | None) -> list[Samples]:
        """None ends the stream, and gives what is left, padded."""
        if sound:
            sound.pts = None
        pieces = (_mono(piece) for piece in self._resampler.resample(sound))
        return [piece if len(piece) == FRAME else np.pad(piece, (0, FRAME - len(piece))) for piece in pieces]


def _mono(sound: av.AudioFrame) -> Samples:
    """The mix, unless the channels cancel: then the loudest."""
    channels = np.asarray(sound.to_ndarray(), np.float32).reshape(sound.samples, -1)
    mix: Samples = channels.mean(axis=1)
    energies = np.square(channels).sum(axis=0)
    return channels[:, energies.argmax()] if np.square(mix).sum() < energies.max() / _CANCELLED else mix


def read_frames(path: Path, progress: Callable[[float, float], None] = lambda *_: None) -> Iterator[Samples]:
    """`progress` hears the seconds that have been read, and those that the file says it has."""
    try:
        with _opened(path) as container:
            if not container.streams.audio:
                raise Problem(f"{path} has no sound in it. Give an audio file, or a video with sound.")
            framer, read, shape = Framer(), 0.0, None
            for sound in _sounds(container):
                # Recordings that were joined can change their rate or channels midway.
                if shape != (shape := (sound.format.name, sound.layout.name, sound.sample_rate)):
                    yield from framer.frames(None) if read else ()
                    framer = Framer()
                read += sound.samples / sound.sample_rate
                progress(read, _seconds(container))
                yield from framer.frames(sound)
            if not read:
                raise Problem(f"{path} is empty or damaged: none of its sound can be read. Record or export it again.")
            yield from framer.frames(None)
    except av.FFmpegError as error:
        raise Problem(
            f"{path} cannot be read as audio ({error.strerror}). Give a WAV, FLAC, MP3, M4A, Ogg or video file."
        ) from error
    except OSError as error:
        raise Problem(f"Could not read {path}: {error.strerror}. Check the name.") from error


def seconds_in(path: Path) -> float:
    """0 if it does not say, or cannot be read. A pipe is left alone, since it can be read only once."""
    with suppress(av.FFmpegError, OSError):
        if path.is_file():
            with _opened(path) as container:
                return _seconds(container)
    return 0


@contextmanager
def _opened(path: Path) -> Iterator[av.container.InputContainer]:
    # A playlist could otherwise make FFmpeg fetch any address.
    with path.open("rb") as file, av.open(file, "r", container_options={"protocol_whitelist": "none"}) as container:
        yield container


def _seconds(container: av.container.InputContainer) -> float:
    return (container.duration or 0) / av.time_base


def _sounds(container: av.container.InputContainer) -> Iterator[av.AudioFrame]:
    """A recording that was cut off, or has a tag in its middle, has a bad packet there and good ones around it."""
    for packet in container.demux(container.streams.audio[0]):
        with suppress(av.InvalidDataError):
            yield from packet.decode()
