"""The folder that a canvas's file nodes are relative to."""

import functools
import unicodedata
from contextlib import suppress
from pathlib import Path


class Vault:
    def __init__(self, canvas: Path) -> None:
        """The nearest folder above the canvas that Obsidian has marked, or else the canvas's own."""
        self.folder = canvas.parent.resolve()
        self.root = next((f for f in (self.folder, *self.folder.parents) if (f / ".obsidian").is_dir()), self.folder)

    def place(self, address: str) -> Path | None:
        """None if that is outside the vault, by whatever road, or hidden: Obsidian does not see those either."""
        with suppress(ValueError, OSError, RuntimeError):
            path = (self.root / address.replace("\\", "/")).resolve()
            parts = path.relative_to(self.root).parts
            return path if parts and not any(part.startswith(".") for part in parts) else None
        return None

    def find(self, address: str) -> Path | None:
        # A Mac writes the accents in a name as characters of their own.
        for name in (address, unicodedata.normalize("NFC", address), unicodedata.normalize("NFD", address)):
            with suppress(OSError):
                if (path := self.place(name)) and path.is_file():
                    return path
        return None

    def find_embedded(self, name: str) -> Path | None:
        """Obsidian lets a note name a file by its name alone, wherever in the vault it is."""
        return self.find(name) or self.find(self._by_name.get(unicodedata.normalize("NFC", name), ""))

    @functools.cached_property
    def _by_name(self) -> dict[str, str]:
        """Only in a marked vault: any other folder may be the whole of the user's home."""
        files = self.root.rglob("*.*") if (self.root / ".obsidian").is_dir() else ()
        return {unicodedata.normalize("NFC", file.name): str(file.relative_to(self.root)) for file in files}
