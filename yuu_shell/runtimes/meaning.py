"""Sentence embeddings: MiniLM on onnxruntime."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from yuu_shell.runtimes.downloads import HubModel, Report

Vector = NDArray[np.float32]
MODEL = HubModel(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    "onnx/model_quantized.onnx",
    22_972_370,
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    ("tokenizer.json",),
)
_MOST_TOKENS = 96


def routing_model(report: Report) -> Path:
    return MODEL.install("the model that matches topics", report)


class Meaning:
    def __init__(self, report: Report) -> None:
        folder = routing_model(report)
        options = onnxruntime.SessionOptions()
        options.inter_op_num_threads = options.intra_op_num_threads = 1
        self._model = onnxruntime.InferenceSession(folder / Path(MODEL.weights).name, options)
        self._tokens = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokens.no_padding()
        self._tokens.enable_truncation(_MOST_TOKENS)

    def of(self, text: str) -> Vector:
        """Of length 1. One text at a time: in a batch, the quantised model's answer would depend on the others."""
        ids = np.array([self._tokens.encode(text[: 8 * _MOST_TOKENS]).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector: Vector = self._model.run(None, given)[0][0].mean(axis=0)
        return vector / np.linalg.norm(vector)

    def together(self, texts: list[str]) -> Vector:
        return np.stack([self.of(text) for text in texts])
