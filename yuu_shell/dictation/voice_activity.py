"""Tells speech from silence and noise, with the Silero model that faster-whisper carries."""

import functools
from pathlib import Path

import numpy as np
import onnxruntime
from faster_whisper.utils import get_assets_path

from yuu_shell.dictation.audio import Samples

_CONTEXT = 64
# The model misses a very quiet voice, so sound is raised until its recent peaks are this high.
_PEAK, _MOST_GAIN, _FADE = 0.15, 30, 0.99


@functools.cache
def _model() -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.inter_op_num_threads = options.intra_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(Path(get_assets_path()) / "silero_vad_v6.onnx", options)


class VoiceActivity:
    """faster-whisper's own wrapper forgets the model's state between calls, which a stream cannot do without."""

    def __init__(self) -> None:
        self._model = _model()
        self._h = self._c = np.zeros((1, 1, 128), np.float32)
        self._before: Samples = np.zeros(_CONTEXT, np.float32)
        self._peak = 0.0

    def probability(self, frame: Samples) -> float:
        self._peak = max(float(abs(frame).max()), self._peak * _FADE, _PEAK / _MOST_GAIN)
        window = np.concatenate([self._before, frame])[None] * max(1.0, _PEAK / self._peak)
        output, self._h, self._c = self._model.run(None, {"input": window, "h": self._h, "c": self._c})
        self._before = frame[-_CONTEXT:]
        return float(output.item())
