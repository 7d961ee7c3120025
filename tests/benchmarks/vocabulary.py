"""How many names a vocabulary gets right, and how many it puts into speech that has none of them."""

import re
from pathlib import Path

import numpy as np

from tests.benchmarks.clips import read_clips, word_errors
from tests.benchmarks.report import table
from tests.rig.sound import at_16k, spoken
from yuu_shell import threads
from yuu_shell.dictation.recogniser import Job
from yuu_shell.dictation.vocabulary import Vocabulary
from yuu_shell.dictation.whisper import Whisper
from yuu_shell.runtimes.speech import CAREFUL, QUICK, speech_model

# Each as it is written, and as the synthetic voice must be given it to say it as people do.
_NAMES = {
    "aiortc": "A I O R T C", "msgspec": "message spec", "Kubernetes": "Kubernetes", "PostgreSQL": "Postgres Q L",
    "Grafana": "Grafahna", "nginx": "engine X", "Pydantic": "Pie dantic", "Terraform": "Terraform",
    "watchfiles": "watch files", "getUserMedia": "get user media", "parse_config": "parse config",
    "Kowalczyk": "Kovalchick", "Ljubljana": "Lyooblyahna", "Tsukuba": "Tsukuba", "Svelte": "Svelte",
    "ClickHouse": "click house", "Tailscale": "tail scale", "Zigbee": "Zigbee", "Xanthippe": "Zanthippy",
    "retry_budget": "retry budget", "Okonkwo": "Okonkwo", "Valkey": "Val key", "ZeroMQ": "zero M Q",
    "Hetzner": "Hetzner",
}  # fmt: skip
_SENTENCES = ["We should look at {} again before Friday.", "I think that {} is the reason for the delay."]


def add_arguments(parser):
    parser.add_argument("clips", type=Path, help="a folder of recordings, with a manifest.tsv")


def run(options):
    clips, rows = [clip for clip in read_clips(options.clips, "en") if len(clip.samples) < 400_000], []
    said = [(name, at_16k(spoken(line.format(sound)))) for name, sound in _NAMES.items() for line in _SENTENCES]
    for model in (QUICK, CAREFUL):
        whisper = Whisper(speech_model(model, lambda _: None), 1, threads.cores())
        for names in ([], list(_NAMES)):

            def hear(samples, whisper=whisper, names=names):
                return whisper.transcribe(Job(np.pad(samples, 4000), "en", vocabulary=Vocabulary(names))).text

            heard = [(name, _names_in(hear(samples))) for name, samples in said]
            texts = [hear(clip.samples) for clip in clips]
            unsaid = sum(len(found - {name}) for name, found in heard) + sum(len(_names_in(text)) for text in texts)
            right = f"{sum(name in found for name, found in heard)} of {len(said)}"
            rows.append([model, len(names), right, unsaid, f"{word_errors(clips, texts):.1%}"])
    table(["Model", "Vocabulary", "Names right", "Names that nobody said", "Word errors in the clips"], rows)


def _names_in(text):
    return set(re.findall(r"\w+", text)) & _NAMES.keys()
