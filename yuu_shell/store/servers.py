"""The settings of the servers that the user has switched away from, so that switching back finds them."""

from contextlib import suppress
from pathlib import Path

import msgspec

from yuu_shell.private_files import write_private
from yuu_shell.settings import AgentSettings


def servers(path: Path) -> list[AgentSettings]:
    """The latest first."""
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=list[AgentSettings])
    return []


def remember(path: Path, settings: AgentSettings) -> None:
    others = [s for s in servers(path) if (s.backend, s.base_url) != (settings.backend, settings.base_url)]
    write_private(path, msgspec.json.encode([settings, *others]))
