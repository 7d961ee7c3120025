"""Keys and the Copilot token: in the system's keyring, or else in a file that only the user can read."""

import os
import re
from contextlib import suppress
from pathlib import Path

import msgspec

from yuu_shell.folders import Home
from yuu_shell.private_files import write_private
from yuu_shell.problem import Problem
from yuu_shell.settings import AgentSettings

_SERVICE = "yuu"
_IN_KEYRING = ""
_USUAL = {"openai": "OPENAI_API_KEY", "anthropic": "ANTHROPIC_API_KEY", "copilot": "COPILOT_GITHUB_TOKEN"}


class Credential:
    """The key for one server, which no other server is ever sent. The keyring may block, so use a thread."""

    def __init__(self, home: Home, settings: AgentSettings) -> None:
        self._settings = settings
        self._is_token = settings.backend == "copilot" and not settings.base_url
        self._file: Path = home.sign_in if self._is_token else home.keys
        self._account = "GitHub Copilot" if self._is_token else ("dev " if home.dev else "") + settings.origin

    def find(self) -> str:
        """A variable that the settings name, else the saved key, else the service's usual variable."""
        settings = self._settings
        if settings.api_key_env:
            return key_in(settings.api_key_env)
        if key := self._saved() or self._usual():
            return checked(key)
        if self._is_token:
            raise Problem("You are not signed in to GitHub Copilot. Sign in from Settings.")
        if not settings.base_url:
            raise Problem(f"There is no key for {settings.host}. Paste one in Settings, or set {self._variable}.")
        return ""

    def source(self) -> str:
        """Where `find` would look, in words. Empty if there is no key."""
        if self._settings.api_key_env:
            return f"the variable {self._settings.api_key_env}"
        if (saved := self._read().get(self._account)) is not None:
            return "the system keyring" if saved == _IN_KEYRING else "a file that only you can read"
        return f"the variable {self._variable}" if self._usual() else ""

    def save(self, key: str) -> None:
        import keyring.errors

        key = checked(key)
        try:
            keyring.set_password(_SERVICE, self._account, key)
            key = _IN_KEYRING
        except keyring.errors.KeyringError:
            pass
        self._write(self._read() | {self._account: key})

    def forget(self) -> None:
        import keyring.errors

        saved = self._read()
        if saved.pop(self._account, None) == _IN_KEYRING:
            with suppress(keyring.errors.KeyringError):
                keyring.delete_password(_SERVICE, self._account)
        self._write(saved)

    @property
    def _variable(self) -> str:
        return _USUAL.get(self._settings.backend, "")

    def _usual(self) -> str:
        return "" if self._settings.base_url else os.environ.get(self._variable, "").strip()

    def _saved(self) -> str:
        """The file lists what the keyring holds too, so that a server with no key never has it unlocked."""
        if (saved := self._read().get(self._account)) != _IN_KEYRING:
            return saved or ""
        import keyring.errors

        try:
            return keyring.get_password(_SERVICE, self._account) or ""
        except keyring.errors.KeyringError as error:
            raise Problem("The system keyring cannot be read. Unlock it and retry, or paste the key again.") from error

    def _read(self) -> dict[str, str]:
        try:
            return msgspec.json.decode(self._file.read_bytes(), type=dict[str, str])
        except FileNotFoundError, msgspec.DecodeError:
            return {}

    def _write(self, saved: dict[str, str]) -> None:
        try:
            write_private(self._file, msgspec.json.encode(saved))
        except OSError as error:
            raise Problem(f"Could not write {self._file}: {error.strerror}. Make its folder writable.") from error


def key_in(variable: str) -> str:
    if not (key := os.environ.get(variable, "").strip()):
        raise Problem(f"The variable {variable} holds no key. Set it, and start Yuu again.")
    return checked(key)


def checked(key: str) -> str:
    """An HTTP client would quote a key that no header can hold, in its error."""
    if not re.fullmatch(r"[!-~]{1,8192}", key := key.strip()):
        raise Problem("That is not a key: a key is one word of plain letters, digits and signs. Copy it again.")
    return key
