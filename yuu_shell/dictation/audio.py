"""Sound as the recogniser takes it: 16 kHz, one channel, in frames of 32 ms."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from yuu_shell.problem import Problem

RATE = 16_000
FRAME = 512
Samples = NDArray[np.float32]


def frames_in(seconds: float) -> int:
    return round(seconds * RATE / FRAME)


class Framer:
    def __init__(self) -> None:
        self._resampler = av.AudioResampler("flt", "mono", RATE, frame_size=FRAME)

    def frames(self, sound: av.AudioFrame | None) -> list[Samples]:
        """None ends the stream, and gives what is left, padded."""
        if sound:
            sound.pts = None
        pieces = (np.asarray(piece.to_ndarray()[0], np.float32) for piece in self._resampler.resample(sound))
        return [piece if len(piece) == FRAME else np.pad(piece, (0, FRAME - len(piece))) for piece in pieces]


def read_frames(path: Path) -> Iterator[Samples]:
    try:
        # A playlist could otherwise make FFmpeg fetch any address.
        with path.open("rb") as file, av.open(file, "r", container_options={"protocol_whitelist": "none"}) as container:
            if not container.streams.audio:
                raise Problem(f"{path} has no sound in it. Give an audio file, or a video with sound.")
            framer = Framer()
            for sound in container.decode(audio=0):
                yield from framer.frames(sound)
            yield from framer.frames(None)
    except av.FFmpegError as error:
        raise Problem(
            f"{path} cannot be read as audio ({error.strerror}). Give a WAV, FLAC, MP3, M4A, Ogg or video file."
        ) from error
    except OSError as error:
        raise Problem(f"Could not read {path}: {error.strerror}. Check the name.") from error
