"""Finds a Piper voice."""

import re
from pathlib import Path

from yuu_shell.problem import Problem
from yuu_shell.runtimes.downloads import HubModel, Report

_REPOSITORY, _REVISION = "rhasspy/piper-voices", "787e2bde51f316fdd6727dbe37b765f37c766413"
ENGLISH = "en_US-ljspeech-medium"
_PINNED = {ENGLISH: (63_531_379, "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22")}
_USUAL = [
    "de_DE-thorsten-medium",
    "es_ES-davefx-medium",
    "fr_FR-siwis-medium",
    "it_IT-paola-medium",
    "pl_PL-gosia-medium",
    "pt_BR-faber-medium",
    "ru_RU-dmitri-medium",
    "sv_SE-nst-medium",
    "zh_CN-huayan-medium",
]


def usual_voice(language: str) -> str:
    return next((name for name in _USUAL if name.startswith(f"{language}_")), ENGLISH)


def voice_file(name: str, report: Report) -> Path:
    """`name` is one of Piper's, or the path of an .onnx file that has its .onnx.json beside it."""
    if (own := Path(name).expanduser()).is_file():
        return own
    if not (parts := re.fullmatch(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)", name)):
        raise Problem(
            f'"{name}" is neither a file nor a Piper voice. Set `voice` under [speech] to one like "{ENGLISH}".'
        )
    file = f"{parts[2]}/{parts[1]}/{parts[3]}/{parts[4]}/{name}.onnx"
    size, digest = _PINNED.get(name, (0, ""))
    model = HubModel(_REPOSITORY, _REVISION, file, size, digest, (f"{file}.json",), name)
    return model.install(f"the voice {name}", report) / f"{name}.onnx"
