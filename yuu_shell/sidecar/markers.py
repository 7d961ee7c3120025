"""What is known of each session between runs. All of it is a cache: the shell's log can rebuild it."""

import logging
import re
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from yuu_shell.private_files import write_private
from yuu_shell.sidecar.compaction import Compaction, digest

KEPT_FOR = 30 * 86_400
_log = logging.getLogger(__name__)


class Marker(msgspec.Struct, frozen=True):
    compaction: Compaction = Compaction()
    held: str = ""
    """A digest of the history that a backend with sessions of its own holds."""


def safe_id(session: str) -> str:
    """The same for the same session, and fit for a file's name."""
    return "yuu-" + (session if re.fullmatch(r"[a-z0-9-]{1,64}", session) else digest(session)[:32])


class Markers:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def read(self, session: str) -> Marker:
        try:
            return msgspec.json.decode(self._path(session).read_bytes(), type=Marker)
        except OSError, msgspec.DecodeError:
            return Marker()

    def write(self, session: str, **changes: Compaction | str) -> None:
        marker = msgspec.structs.replace(self.read(session), **changes)
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_private(self._path(session), msgspec.json.encode(marker))
        except OSError as error:
            _log.warning("A session's marker was not saved: %s", error)

    def has(self, id: str) -> bool:
        """By its `safe_id`."""
        return (self.folder / f"{id}.json").exists()

    def forget(self, session: str) -> None:
        with suppress(OSError):
            self._path(session).unlink()

    def sweep(self) -> None:
        for path in self.folder.glob("*.json"):
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > KEPT_FOR:
                    path.unlink()

    def _path(self, session: str) -> Path:
        return self.folder / f"{safe_id(session)}.json"
