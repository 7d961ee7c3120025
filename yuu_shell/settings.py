"""`config.toml`."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal, get_args
from urllib.parse import urlsplit

import msgspec

from yuu_shell.private_files import write_private
from yuu_shell.problem import Problem
from yuu_shell.settings_file import line_at_fault, parsed, with_table
from yuu_shell.user_files import read_optional


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


BackendName = Literal["local", "copilot", "openai", "anthropic"]
_SERVICES = {
    "local": "http://127.0.0.1",
    "copilot": "https://api.githubcopilot.com",
    "openai": "https://api.openai.com/v1",
    "anthropic": "https://api.anthropic.com",
}
MOST_NAMES = 5000


class AgentSettings(_Table, frozen=True):
    backend: BackendName = "local"
    model: str = ""
    base_url: str = ""
    api_key_env: str = ""
    window: Annotated[int, msgspec.Meta(ge=0, le=10_000_000)] = 0
    """In tokens. With 0, the backend's own."""
    timeout: Annotated[float, msgspec.Meta(ge=0, le=86_400)] = 0
    """The seconds of silence that end a reply. With 0, the backend's own."""

    def __post_init__(self) -> None:
        """Each message starts with the key that is at fault."""
        if self.backend == "local" and self.base_url:
            raise ValueError('`base_url` needs a backend other than "local", such as "openai"')
        if not self.model and (self.backend in ("openai", "anthropic") or self.base_url):
            raise ValueError(f'`backend` "{self.backend}" needs a `model`')
        if self.base_url and not _is_address(self.base_url):
            raise ValueError("`base_url` must be an address such as http://127.0.0.1:11434/v1, with no password in it")
        if not re.fullmatch(r"([A-Z_][A-Z0-9_]{0,63}|[a-z_]{1,24})?", self.api_key_env):
            raise ValueError("`api_key_env` takes the name of an environment variable, not the key")
        if 0 < self.window < 1024:
            raise ValueError("`window` is in tokens, and must be at least 1024")

    @property
    def endpoint(self) -> str:
        return self.base_url or _SERVICES[self.backend]

    @property
    def origin(self) -> str:
        address = urlsplit(self.endpoint)
        return f"{address.scheme}://{address.netloc.lower()}"

    @property
    def leaves_to(self) -> str:
        """Where a thought goes, if that is off this machine."""
        return "" if on_this_machine(self.endpoint) else self.host

    @property
    def host(self) -> str:
        """What messages call the server."""
        names = {} if self.base_url else {"local": "The local model", "copilot": "GitHub Copilot"}
        return names.get(self.backend) or urlsplit(self.endpoint).netloc


def _is_address(text: str) -> bool:
    try:
        address = urlsplit(text)
        return (
            bool(re.fullmatch(r"https?://\S+", text) and address.hostname and address.port != 0)
            and "@" not in address.netloc
        )
    except ValueError:
        return False


def on_this_machine(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    return bool(re.fullmatch(r"localhost\.?|127(\.\d+){1,3}|0\.0\.0\.0|::1?", host))


class SpeechSettings(_Table, frozen=True):
    model: str = ""
    language: str = "auto"
    vocabulary: Annotated[tuple[str, ...], msgspec.Meta(max_length=MOST_NAMES)] = ()
    device: str = ""
    voice: str = ""
    hands_free: bool = False
    base_url: str = ""
    api_key_env: str = ""

    def __post_init__(self) -> None:
        _ = self.server

    @property
    def server(self) -> AgentSettings:
        """It is checked and named as an agent's server is."""
        return AgentSettings("openai", self.model or "whisper-1", self.base_url, self.api_key_env)


class WebSettings(_Table, frozen=True):
    browser: str = ""
    """A Chromium-family browser's name or path, or "none" for the reader view. Unset, Yuu looks for one."""


class Settings(_Table, frozen=True):
    agent: AgentSettings = AgentSettings()
    speech: SpeechSettings = SpeechSettings()
    web: WebSettings = WebSettings()


def read_settings(path: Path) -> Settings:
    return _decode(read_optional(path), path)


def with_agent(path: Path, agent: AgentSettings) -> str:
    """The file's text with that for its `[agent]`."""
    values = {key: value for key, value in msgspec.structs.asdict(agent).items() if value}
    return edited(path, "agent", values, set(agent.__struct_fields__) - values.keys())


def edited(path: Path, table: str, values: dict[str, object], removed: set[str]) -> str:
    """The file's text with those changes. A file that would still be faulty is refused."""
    text = read_optional(path)
    with suppress(ValueError, RecursionError):
        text = with_table(text, table, values, removed)
    _decode(text, path)
    return text


def save_settings(path: Path, text: str) -> None:
    try:
        write_private(path.resolve(), text.encode())
    except OSError as error:
        raise Problem(f"Could not write {path}: {error.strerror}. Make its folder writable.") from error


def _decode(text: str, path: Path) -> Settings:
    try:
        return msgspec.convert(parsed(text, path), Settings)
    except msgspec.ValidationError as error:
        line, complaint = line_at_fault(text, str(error)), str(error).replace("`$.", "`")
        complaint += f", which takes {', '.join(get_args(BackendName))}" * ("enum" in complaint)
        raise Problem(f"{path}, line {line or 1}: {complaint}. Correct the file and save it.") from error
