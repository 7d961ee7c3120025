"""Speech to text on this machine: Whisper on CTranslate2."""

import math
import re
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens

from yuu_shell.dictation.audio import RATE, Samples
from yuu_shell.dictation.recogniser import Job, Words
from yuu_shell.dictation.repeats import is_stuck, without_repeats
from yuu_shell.problem import Problem
from yuu_shell.runtimes.speech import is_large
from yuu_shell.scene.text import join

# Whisper was trained on 30 s. It does as well on far less if the end of that is empty, and any less makes it loop.
_FULL_WINDOW, _EMPTY = 30, 3
_LEAST_WINDOW, _LEAST_WINDOW_IF_LARGE = 15, 10
_TOKENS_A_SECOND, _MOST_TOKENS = 12, 224
_TICKS_A_SECOND, _BEAMS = 50, 5
# An accent can make another language half likely.
_SURE_OF_LANGUAGE, _SURE_OF_HOME = 0.7, 0.85
_PEAK = 0.5
_MOST_HINT_TOKENS = 100
# Forbidden to write "(coughing)", Whisper invents words for the cough. So it may, and that is what we drop.
_BRACKETS = "()[]*"
_SOUND = re.compile(r"\(.*?(?:\)|$)|\[.*?(?:\]|$)|\*.*?(?:\*|$)")
_SPEECH = re.compile("speak|talk|whisper|foreign", re.IGNORECASE)


class _Reading(NamedTuple):
    text: str
    looped: bool
    confidence: float
    """The mean logarithm of its tokens' probabilities."""
    no_speech: float
    resume_at: float
    """If it stopped short, the second that its text reaches."""

    @property
    def invented(self) -> bool:
        """It doubts both the words and that there was speech, by the limits that Whisper's makers use."""
        return not any(map(str.isalnum, self.text)) or (self.no_speech > 0.6 and self.confidence < -1)

    @property
    def is_noise(self) -> bool:
        return not any(map(str.isalnum, _SOUND.sub("", self.text))) and not _SPEECH.search(self.text)


class Whisper:
    def __init__(self, folder: Path, workers: int, threads: int, thorough: bool = False) -> None:
        """`workers` decodes can run at once, each on that many threads.

        A `thorough` one weighs several readings, and writes the time of each sentence, without which Whisper skips
        whole sentences of a long piece.
        """
        self._thorough = thorough
        try:
            # The two take about as long.
            with ThreadPoolExecutor(1) as beside:
                options = {"compute_type": "int8", "inter_threads": workers, "intra_threads": threads}
                loading = beside.submit(ctranslate2.models.Whisper, str(folder), **options)
                words = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._model = loading.result()
        except Exception as error:
            raise Problem(
                f"The speech model in {folder} could not be loaded ({error}). Delete that folder to fetch it again."
            ) from error
        self._mel = FeatureExtractor(feature_size=self._model.n_mels)
        self._tokens = Tokenizer(words, self._model.is_multilingual, "transcribe", "en")
        self._suppressed = list(get_suppressed_tokens(self._tokens, [-1]))
        brackets = {token for mark in _BRACKETS for form in (mark, f" {mark}") for token in self._tokens.encode(form)}
        self._naming_sounds = [token for token in self._suppressed if token not in brackets]
        self._least_window = _LEAST_WINDOW_IF_LARGE if is_large(folder) else _LEAST_WINDOW

    def warm(self) -> float:
        """The first decode allocates its buffers, so let that not be the user's. Gives an encoding's CPU seconds."""
        silence = np.zeros(RATE // 10, np.float32)
        self.transcribe(Job(silence, "en", final=False))
        began = time.process_time()
        self._encode(silence, self._least_window)
        return time.process_time() - began

    def transcribe(self, job: Job) -> Words:
        language, as_before, seconds = job.language, False, len(job.samples) / RATE
        if job.abandoned.is_set():
            return Words("", language)
        encoded = self._encode(job.samples, max(self._least_window, math.ceil(seconds + _EMPTY)))
        if job.abandoned.is_set():
            return Words("", language)
        if (job.may_switch or job.home not in ("", language)) and self._model.is_multilingual:
            token, probability = self._model.detect_language(encoded)[0][0]
            if not job.may_switch:
                language = job.home if token == f"<|{job.home}|>" and probability >= _SURE_OF_HOME else language
            elif probability >= _SURE_OF_LANGUAGE:
                language = token.strip("<|>")
                as_before = language == job.language
        reading = self._read(encoded, language, seconds, sounds=True)
        if reading.is_noise and not reading.resume_at:
            return Words("", job.language)
        if _SOUND.search(reading.text):
            reading = self._read(encoded, language, seconds)
        # On the whole window it seldom repeats itself, so what it repeats there was said twice.
        if job.final and (reading.looped or without_repeats(reading.text) != reading.text):
            encoded = self._encode(job.samples, _FULL_WINDOW)
            reading = self._read(encoded, language, seconds)
        text = "" if reading.invented else without_repeats(reading.text) if reading.looped else reading.text
        if job.final:
            text = job.vocabulary.correct(text, lambda hint: self._read(encoded, language, seconds, hint).text)
        if reading.resume_at:
            rest = replace(job, samples=job.samples[round(reading.resume_at * RATE) :], language=language)
            text = join(text, self.transcribe(rest).text)
        return Words(text, language if job.may_switch else job.language, as_before) if text else Words("", job.language)

    def _encode(self, samples: Samples, window: int) -> Any:
        # Only the speech needs a spectrogram: that of the silence after it is a constant.
        mel = self._mel(samples * (_PEAK / max(float(abs(samples).max()), 1e-4)), padding=RATE // 10)
        mel = np.pad(mel, ((0, 0), (0, window * 100 - mel.shape[1])), constant_values=mel.min())
        return self._model.encode(ctranslate2.StorageView.from_array(np.ascontiguousarray(mel[None])))

    def _read(self, encoded: Any, language: str, seconds: float, hint: str = "", sounds: bool = False) -> _Reading:
        start = list(self._tokens.sot_sequence)
        if self._model.is_multilingual:
            start[1] = self._tokens.tokenizer.token_to_id(f"<|{language}|>") or start[1]
        before = [self._tokens.sot_prev, *self._tokens.encode(f" {hint}")[-_MOST_HINT_TOKENS:]] if hint else []
        prompt = [*before, *start, *([] if self._thorough else [self._tokens.no_timestamps])]
        most = min(_MOST_TOKENS, 12 + int(seconds * _TOKENS_A_SECOND))
        [result] = self._model.generate(
            encoded,
            [prompt],
            beam_size=_BEAMS if self._thorough else 1,
            # CTranslate2 generates at most half of this.
            max_length=min(2 * _MOST_TOKENS, max(2 * most, len(prompt) + most)),
            suppress_tokens=self._naming_sounds if sounds else self._suppressed,
            return_scores=True,
            return_no_speech_prob=True,
        )
        ids, zero, resume_at = result.sequences_ids[0], self._tokens.timestamp_begin, 0.0
        # In a script that takes many tokens it can run out of them, and it may stop early where the speaker changes.
        marks = [(place, (id - zero) / _TICKS_A_SECOND) for place, id in enumerate(ids) if id >= zero + _TICKS_A_SECOND]
        if marks and marks[-1][1] < seconds - 1:
            ids, resume_at = ids[: marks[-1][0]], marks[-1][1]
        text: str = self._tokens.decode(ids).replace("\ufffd", "").strip()
        looped = len(ids) >= most or is_stuck(text, seconds)
        return _Reading(text, looped, result.scores[0], result.no_speech_prob, resume_at)
