"""Appends changes to numbered files."""

from pathlib import Path
from typing import BinaryIO

from yuu_shell.private_files import open_private, sync
from yuu_shell.scene.changes import Change
from yuu_shell.store.formats import JOURNAL_HEADER, encode_change


def journals(workspace: Path) -> dict[int, Path]:
    """The journals of a workspace, oldest first."""
    found = workspace.parent.glob(f"{workspace.stem}.*.journal")
    return dict(sorted((int(n), path) for path in found if (n := path.suffixes[-2][1:]).isdecimal()))


class Journal:
    """Its file is made by the first change. What the disk refuses is held, and goes out with the next."""

    def __init__(self, workspace: Path, number: int) -> None:
        self.number = number
        self._path = workspace.with_suffix(f".{number}.journal")
        self._file: BinaryIO | None = None
        self._held = bytearray()

    @property
    def holds_some(self) -> bool:
        return bool(self._held)

    def append(self, change: Change) -> None:
        if not self._file and not self._held:
            self._held += JOURNAL_HEADER
        self._held += encode_change(change)
        self.flush()

    def flush(self) -> None:
        while self._held:
            self._file = self._file or open_private(self._path, "ab")
            del self._held[: self._file.write(bytes(self._held))]

    def sync(self) -> None:
        """From any thread. By then, a checkpoint may have taken the file's place."""
        sync(self._path, self._path.parent)

    def close(self) -> None:
        if self._file:
            self._file.close()
