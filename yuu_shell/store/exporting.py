"""Writes a scene, or one entity, for other programs to read. It can be slow, and never touches the scene."""

import hashlib
import re
import shutil
import tempfile
import time
from pathlib import Path

from msgspec.structs import replace

from yuu_shell.private_files import PRIVATE, replace_file, write_private
from yuu_shell.problem import Problem
from yuu_shell.scene import transcripts
from yuu_shell.scene.entities import Entity
from yuu_shell.scene.scene import Contents
from yuu_shell.store import json_canvas
from yuu_shell.store.catalog import Catalog
from yuu_shell.store.vault import Vault


class Exporter:
    def __init__(self, catalog: Catalog, replaced: Path) -> None:
        """A file that an export replaces is kept in the folder `replaced`."""
        self._catalog, self._replaced = catalog, replaced

    def write(self, part: Contents, path: Path) -> Path | None:
        """A .canvas file, or else the part's one entity. Gives the place where the file that was there is kept."""
        try:
            if not path.parent.is_dir():
                raise Problem(f"There is no folder {path.parent}. Make it, or choose another.")
            data = self._canvas(part, path) if path.suffix.lower() == ".canvas" else self._entity(part)
            kept = None
            if path.exists() and path.read_bytes() != data:
                self._replaced.mkdir(mode=0o700, exist_ok=True)
                folder = tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=self._replaced)
                kept = Path(shutil.copy(path, folder))
            replace_file(path.resolve(), data, PRIVATE)
        except OSError as error:
            raise Problem(f"Could not write {path}: {error.strerror}. Choose another place.") from error
        return kept

    def _entity(self, part: Contents) -> bytes:
        [entity] = part.entities
        if entity.kind not in ("file", "image"):
            return transcripts.plain_text(entity, part.turns).encode()
        if (data := self._catalog.read(entity.blob)) is None:
            raise Problem(f"{entity.title} is only a placeholder, so there is nothing to save.")
        return data

    def _canvas(self, part: Contents, canvas: Path) -> bytes:
        vault = Vault(canvas)

        def exported(entity: Entity) -> Entity:
            for name, digest in entity.embeds:
                if not vault.find_embedded(name) and (path := vault.place(name)):
                    self._add(path, digest)
            address = self._beside(entity, canvas, vault) if entity.blob else entity.address
            return replace(entity, address=address, blob="", embeds=())

        return json_canvas.encode(
            replace(part, entities=[exported(e) if e.blob or e.embeds else e for e in part.entities])
        )

    def _beside(self, entity: Entity, canvas: Path, vault: Vault) -> str:
        """Sees that the vault has the entity's file, and gives its address. No file in the vault is replaced.

        In the vault that it came from, a file that differs is a newer one. In any other, it is somebody else's.
        """
        there = vault.find(entity.address)
        if there and (entity.vault == str(vault.root) or hashlib.sha256(there.read_bytes()).hexdigest() == entity.blob):
            return entity.address
        if not there and (path := vault.place(entity.address)):
            self._add(path, entity.blob)
            return entity.address
        name = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "-", entity.title)[-60:]
        path = vault.folder / f"{canvas.stem} files" / f"{entity.blob[:8]}-{name}"
        self._add(path, entity.blob)
        return path.relative_to(vault.root).as_posix()

    def _add(self, path: Path, digest: str) -> None:
        if not path.exists() and (data := self._catalog.read(digest)) is not None:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_private(path, data)
