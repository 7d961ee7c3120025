"""Tells speech from silence and noise, with the Silero model that faster-whisper carries."""

from pathlib import Path

import numpy as np
import onnxruntime
from faster_whisper.utils import get_assets_path

from yuu_shell.dictation.audio import Samples

_CONTEXT = 64


class VoiceActivity:
    """faster-whisper's own wrapper forgets the model's state between calls, which a stream cannot do without."""

    def __init__(self) -> None:
        options = onnxruntime.SessionOptions()
        options.inter_op_num_threads = options.intra_op_num_threads = 1
        options.log_severity_level = 4
        self._model = onnxruntime.InferenceSession(Path(get_assets_path()) / "silero_vad_v6.onnx", options)
        self._h = self._c = np.zeros((1, 1, 128), np.float32)
        self._before: Samples = np.zeros(_CONTEXT, np.float32)

    def probability(self, frame: Samples) -> float:
        window = np.concatenate([self._before, frame])[None]
        output, self._h, self._c = self._model.run(None, {"input": window, "h": self._h, "c": self._c})
        self._before = frame[-_CONTEXT:]
        return float(output.item())
