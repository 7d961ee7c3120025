"""Speech to text: Whisper on CTranslate2."""

from pathlib import Path

import ctranslate2
import numpy as np
import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio, get_suppressed_tokens

from yuu_shell import threads
from yuu_shell.dictation.audio import RATE, Samples
from yuu_shell.problem import Problem
from yuu_shell.runtimes.downloads import Report
from yuu_shell.runtimes.speech import speech_model
from yuu_shell.settings import SpeechSettings

WORKERS = 2
# Whisper was trained on 30 s. Half of that is as accurate and twice as fast; any less and it starts to loop.
_WINDOW, _FULL_WINDOW = 15, 30
_TOKENS_A_SECOND = 12
_LOOPING = 2.4
_VOCABULARY_TOKENS = 120


def load_recogniser(settings: SpeechSettings, report: Report) -> "Recogniser":
    folder = speech_model(settings.model, report)
    try:
        return Recogniser(folder, settings)
    except RuntimeError as error:
        raise Problem(
            f"The speech model in {folder} could not be loaded ({error}). Delete that folder to fetch it again."
        ) from error


class Recogniser:
    """`WORKERS` threads may use it at once."""

    def __init__(self, folder: Path, settings: SpeechSettings) -> None:
        self._model = ctranslate2.models.Whisper(
            str(folder), compute_type="int8", inter_threads=WORKERS, intra_threads=threads.for_recogniser()
        )
        self._mel = FeatureExtractor(feature_size=self._model.n_mels)
        self._detects = settings.language == "auto" and self._model.is_multilingual
        words = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        language = "en" if settings.language == "auto" else settings.language
        try:
            self._tokens = Tokenizer(words, self._model.is_multilingual, "transcribe", language)
        except ValueError as error:
            raise Problem(
                f'Whisper has no language "{language}". Set `language` under [speech] to "auto" or a code such as "en".'
            ) from error
        self._suppressed = list(get_suppressed_tokens(self._tokens, [-1]))
        known = self._tokens.encode(f" {', '.join(settings.vocabulary)}.")[:_VOCABULARY_TOKENS]
        self._prompt = [self._tokens.sot_prev, *known] if settings.vocabulary else []

    def transcribe(self, samples: Samples, final: bool = True) -> str:
        text, looped = self._decode(samples, _WINDOW)
        if looped and final:
            text, looped = self._decode(samples, _FULL_WINDOW, no_repeat_ngram_size=6)
        return "" if looped and not final else text

    def _decode(self, samples: Samples, window: int, **options: int) -> tuple[str, bool]:
        # Only the speech needs a spectrogram: that of the silence after it is a constant.
        mel = self._mel(samples, padding=RATE // 10)
        mel = np.pad(mel, ((0, 0), (0, window * 100 - mel.shape[1])), constant_values=mel.min())
        encoded = self._model.encode(ctranslate2.StorageView.from_array(np.ascontiguousarray(mel[None])))
        start = list(self._tokens.sot_sequence)
        if self._detects:
            start[1] = self._tokens.tokenizer.token_to_id(self._model.detect_language(encoded)[0][0][0])
        prompt = [*self._prompt, *start, self._tokens.no_timestamps]
        most = 12 + int(len(samples) / RATE * _TOKENS_A_SECOND)
        # CTranslate2 generates at most half of `max_length`.
        [result] = self._model.generate(
            encoded,
            [prompt],
            beam_size=1,
            max_length=min(448, max(2 * most, len(prompt) + most)),
            suppress_tokens=self._suppressed,
            **options,
        )
        ids = result.sequences_ids[0]
        text: str = self._tokens.decode(ids).strip()
        return text, len(ids) >= most or get_compression_ratio(text) > _LOOPING
