"""Recordings of speech, with what was said."""

import csv
from typing import NamedTuple

import jiwer
import numpy as np
from faster_whisper.vad import get_speech_timestamps
from whisper_normalizer.english import EnglishTextNormalizer

from yuu_shell.dictation.audio import read_frames


class Clip(NamedTuple):
    name: str
    samples: np.ndarray
    """At 16 kHz, and ending with the last word."""
    transcript: str
    begins: float
    """The seconds before the first word."""


def read_clips(folder, language):
    """The folder has a `manifest.tsv` with the columns file, language and transcript."""
    with (folder / "manifest.tsv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    clips = []
    for row in (row for row in rows if row["language"] == language):
        samples = np.concatenate(list(read_frames(folder / row["file"], lambda *_: None)))
        spoken = get_speech_timestamps(samples, min_silence_duration_ms=100, speech_pad_ms=0)
        clips.append(Clip(row["file"], samples[: spoken[-1]["end"]], row["transcript"], spoken[0]["start"] / 16_000))
    return clips


def word_errors(clips, heard):
    """After Whisper's own normalising, so case, punctuation and "Mr" for "mister" do not count."""
    words = EnglishTextNormalizer()
    return jiwer.wer([words(clip.transcript) for clip in clips], [words(text) for text in heard])
