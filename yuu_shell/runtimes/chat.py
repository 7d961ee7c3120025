"""The local chat models, best first, and which of them this machine gets."""

from contextlib import suppress
from pathlib import Path

import msgspec
import psutil

from yuu_shell import threads
from yuu_shell.problem import Problem
from yuu_shell.runtimes.downloads import HubModel, Progress, Report, install_once, installed


class ChatModel(msgspec.Struct, frozen=True):
    name: str
    source: HubModel
    memory_gib: float = 0
    cores: int = 1
    quantise_to: str = ""
    """Set for a source in safetensors, which is converted on this machine."""

    def installed(self) -> Path | None:
        folder = installed(self.source.folder_name)
        return folder / "model.gguf" if folder else None

    def install(self, report: Report, remark: str = "") -> Path:
        def build(scratch: Path, folder: Path) -> None:
            self.source.fetch(scratch, f"the chat model {self.name}{remark}", report)
            if self.quantise_to:
                from yuu_shell.runtimes.gguf_conversion import convert_smollm

                report(Progress(f"Preparing {self.name}"))
                convert_smollm(scratch, folder / "model.gguf", self.quantise_to)
            else:
                (scratch / self.source.weights).rename(folder / "model.gguf")

        return install_once(self.source.folder_name, self.name, report, build) / "model.gguf"


_SMOLLM_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json")
RANKED = (
    ChatModel(
        "Qwen3-4B",
        HubModel(
            "unsloth/Qwen3-4B-Instruct-2507-GGUF",
            "a06e946bb6b655725eafa393f4a9745d460374c9",
            "Qwen3-4B-Instruct-2507-Q4_K_M.gguf",
            2_497_281_120,
            "3605803b982cb64aead44f6c1b2ae36e3acdb41d8e46c8a94c6533bc4c67e597",
        ),
        memory_gib=14,
        cores=6,
    ),
    ChatModel(
        "Qwen3.5-2B",
        HubModel(
            "unsloth/Qwen3.5-2B-GGUF",
            "f6d5376be1edb4d416d56da11e5397a961aca8ae",
            "Qwen3.5-2B-Q4_K_M.gguf",
            1_280_835_840,
            "aaf42c8b7c3cab2bf3d69c355048d4a0ee9973d48f16c731c0520ee914699223",
        ),
        memory_gib=7,
        cores=2,
    ),
    ChatModel(
        "SmolLM2-1.7B",
        HubModel(
            "HuggingFaceTB/SmolLM2-1.7B-Instruct",
            "31b70e2e869a7173562077fd711b654946d38674",
            "model.safetensors",
            3_422_777_952,
            "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8",
            _SMOLLM_FILES,
        ),
        memory_gib=14,
        cores=4,
        quantise_to="Q4_0",
    ),
    ChatModel(
        "SmolLM2-360M",
        HubModel(
            "HuggingFaceTB/SmolLM2-360M-Instruct",
            "a10cc1512eabd3dde888204e902eca88bddb4951",
            "model.safetensors",
            723_674_912,
            "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e",
            _SMOLLM_FILES,
        ),
        quantise_to="Q8_0",
    ),
)


class Choice(msgspec.Struct, frozen=True):
    name: str
    file: Path
    better: ChatModel | None = None
    """The model that this one stands in for, because that one could not be downloaded."""

    @property
    def label(self) -> str:
        return f"{self.name} (stand-in for {self.better.name})" if self.better else self.name


def fitting(memory_gib: float, cores: int) -> list[ChatModel]:
    return [model for model in RANKED if model.memory_gib <= memory_gib and model.cores <= cores]


def candidates(setting: str) -> list[ChatModel]:
    """What `[agent] model` allows, best first: the model that it names, or all that fit this machine."""
    if not setting:
        return fitting(psutil.virtual_memory().total / 2**30, threads.cores())
    named = [m for m in RANKED if setting.lower() in (m.name.lower(), m.source.repository.lower())]
    if not named:
        names = ", ".join(model.name for model in RANKED)
        raise Problem(
            f'There is no local model "{setting}". Set `model` under [agent] to the path of a .gguf file, '
            f"or to one of {names}."
        )
    return named


def already_here(setting: str) -> Choice | None:
    own = Path(setting).expanduser()
    if own.is_file():
        return Choice(own.stem, own)
    models = candidates(setting)
    return next((_choice(m, file, models) for m in models if (file := m.installed())), None)


def choose(setting: str, report: Report) -> Choice:
    """The best model that is here already, so that a later start needs no network; else the best to be had."""
    if here := already_here(setting):
        return here
    models = candidates(setting)

    def fetch(model: ChatModel) -> Choice:
        remark = "" if model is models[0] else f" in place of {models[0].name}"
        return _choice(model, model.install(report, remark), models)

    for model in models[:-1]:
        with suppress(Problem):
            return fetch(model)
    return fetch(models[-1])


def _choice(model: ChatModel, file: Path, models: list[ChatModel]) -> Choice:
    return Choice(model.name, file, None if model is models[0] else models[0])
