"""`config.toml`."""

import locale
import os
import re
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

import msgspec

from yuu_shell.problem import Problem
from yuu_shell.user_files import read_optional


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class AgentSettings(_Table, frozen=True):
    backend: Literal["local", "openai"] = "local"
    model: str = ""
    base_url: str = ""
    api_key_env: str = ""
    window: Annotated[int, msgspec.Meta(ge=0, le=10_000_000)] = 0
    """In tokens. With 0, the backend's own."""
    timeout: Annotated[float, msgspec.Meta(ge=0, le=86_400)] = 0
    """The seconds of silence that end a reply. With 0, the backend's own."""

    def __post_init__(self) -> None:
        if self.backend == "openai" and not self.model:
            raise ValueError('the "openai" backend needs a `model`')
        if self.backend == "local" and self.base_url:
            raise ValueError('`base_url` needs `backend = "openai"`')
        if self.base_url and not re.match(r"https?://[^/\s]", self.base_url):
            raise ValueError("`base_url` must be an address such as http://127.0.0.1:11434/v1")
        if not re.fullmatch(r"([A-Za-z_]\w*)?", self.api_key_env):
            raise ValueError("`api_key_env` takes the name of an environment variable, not the key")

    @property
    def endpoint(self) -> str:
        return self.base_url or "https://api.openai.com/v1"

    @property
    def host(self) -> str:
        return urlsplit(self.endpoint).netloc.rpartition("@")[2]

    def key(self) -> str:
        """OpenAI's usual variable goes to OpenAI alone, unless it is named."""
        name = self.api_key_env or ("" if self.base_url else "OPENAI_API_KEY")
        key = os.environ.get(name, "").strip()
        if name and not key:
            raise Problem(f"The variable {name} holds no key. Set it, and start Yuu again.")
        return key


def on_this_machine(address: str) -> bool:
    return urlsplit(address).hostname in ("127.0.0.1", "localhost", "::1")


def _locale_language() -> str:
    name = locale.getlocale()[0] or "C"
    return "en" if name == "C" else name[:2].lower()


class SpeechSettings(_Table, frozen=True):
    model: str = ""
    language: str = msgspec.field(default_factory=_locale_language)
    vocabulary: tuple[str, ...] = ()


class Settings(_Table, frozen=True):
    agent: AgentSettings = AgentSettings()
    speech: SpeechSettings = SpeechSettings()


def read_settings(path: Path) -> Settings:
    try:
        return msgspec.toml.decode(read_optional(path), type=Settings)
    except msgspec.DecodeError as error:
        raise Problem(f"{path}: {error}. Correct the file and save it.") from error
