"""Finds the speech model, as a folder that CTranslate2 can load."""

import hashlib
import shutil
from pathlib import Path

from yuu_shell.problem import Problem
from yuu_shell.runtimes.downloads import HubModel, Progress, Report, install_once, installed, unreachable

QUICK, CAREFUL = "openai/whisper-base", "openai/whisper-small"
_LARGE = 150 << 20
_CONVERTED, _ORIGINAL = "model.bin", "model.safetensors"
_COMPANIONS = ("config.json", "generation_config.json", "tokenizer.json")
_PINNED = {
    model.repository: model
    for model in (
        HubModel(
            "openai/whisper-tiny",
            "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
            _ORIGINAL,
            151_061_672,
            "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
            _COMPANIONS,
        ),
        HubModel(
            "openai/whisper-base",
            "e37978b90ca9030d5170a5c07aadb050351a65bb",
            _ORIGINAL,
            290_403_936,
            "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
            _COMPANIONS,
        ),
        HubModel(
            "openai/whisper-small",
            "973afd24965f72e36ca33b3055d56a652f456b4d",
            _ORIGINAL,
            966_995_080,
            "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
            _COMPANIONS,
        ),
    )
}


def is_large(folder: Path) -> bool:
    """Larger than Whisper base."""
    return (folder / _CONVERTED).stat().st_size > _LARGE


def installed_speech_model(name: str) -> Path | None:
    own = Path(name).expanduser()
    return own if (own / _CONVERTED).exists() else installed(_folder_name(name))


def speech_model(name: str, report: Report) -> Path:
    """`name` is a hub name or a folder, with a Whisper model in CTranslate2's or Transformers' format."""
    label = f"the speech model {name.rpartition('/')[2]}"

    def build(scratch: Path, folder: Path) -> None:
        from yuu_shell.runtimes.whisper_conversion import convert_whisper

        source = Path(name).expanduser()
        if not (source / _ORIGINAL).exists():
            (_PINNED.get(name) or _look_up(name, label)).fetch(scratch, label, report)
            source = scratch
        report(Progress(f"Preparing {label}"))
        if (source / _CONVERTED).exists():
            shutil.copytree(source, folder, dirs_exist_ok=True)
        else:
            convert_whisper(source, folder)

    return installed_speech_model(name) or install_once(_folder_name(name), label, report, build)


def _folder_name(name: str) -> str:
    if name in _PINNED:
        return _PINNED[name].folder_name
    return f"speech-{hashlib.sha256(name.encode()).hexdigest()[:16]}"


def _look_up(name: str, label: str) -> HubModel:
    import httpx2
    from huggingface_hub import constants, model_info

    no_model = Problem(
        f'"{name}" is neither a folder nor a hub name with a Whisper model in it. '
        f'Set `model` under [speech] to one such as "{QUICK}".'
    )
    # Left alone, the library sends a token that another program saved, and reports what it finds on this machine.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        about = model_info(name, files_metadata=True, token=False)
    except ValueError as error:
        raise no_model from error
    except httpx2.TransportError as error:
        raise unreachable(label, error) from error
    except httpx2.HTTPError as error:
        raise no_model from error
    files = {file.rfilename: file for file in about.siblings or ()}
    weights = files.get(_CONVERTED) or files.get(_ORIGINAL)
    if "tokenizer.json" not in files or not weights:
        raise no_model
    companions = tuple(f for f in (*_COMPANIONS, "vocabulary.json", "vocabulary.txt") if f in files)
    digest = weights.lfs.sha256 if weights.lfs else ""
    return HubModel(name, about.sha or "main", weights.rfilename, weights.size or 0, digest, companions)
