"""Turns a file, or what was pasted, into a part of a scene. It can be slow, and never touches the scene."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from yuu_shell.problem import Problem
from yuu_shell.scene.entities import Entity, new_id
from yuu_shell.scene.placement import SIZES
from yuu_shell.scene.scene import Contents
from yuu_shell.store import documents, json_canvas
from yuu_shell.store.catalog import Catalog
from yuu_shell.store.vault import Vault
from yuu_shell.user_files import decode_text, read_file


def from_bytes(name: str, data: bytes, catalog: Catalog, vault: Vault | None = None) -> Contents:
    if not name.lower().endswith(".canvas"):
        return Contents([documents.entity_for(name, data, catalog)])

    def bytes_of(entity: Entity) -> bytes | None:
        with suppress(Problem):
            return read_file(path) if vault and (path := vault.find(entity.address)) else None
        return None

    return _filled(json_canvas.decode(decode_text(data, name), name), bytes_of, catalog)


def from_path(path: Path, catalog: Catalog) -> Contents:
    return from_bytes(path.name, read_file(path), catalog, Vault(path))


def from_clipboard(text: str, canvas: str, catalog: Catalog) -> Contents:
    if canvas:
        return _filled(json_canvas.decode(canvas, "What was pasted"), lambda entity: catalog.read(entity.blob), catalog)
    if re.fullmatch(r"https?://\S+", address := text.strip()):
        return Contents([Entity(new_id(), "browser", 0, 0, *SIZES["browser"], address=address)])
    return Contents([documents.note(text)] if address else [])


def _filled(part: Contents, bytes_of: Callable[[Entity], bytes | None], catalog: Catalog) -> Contents:
    known: dict[tuple[str, str], Entity] = {}

    def fill(entity: Entity) -> Entity:
        if (key := (entity.address, entity.blob)) not in known:
            data = bytes_of(entity)
            known[key] = replace(entity, blob="") if data is None else documents.filled(entity, data, catalog)
        same = known[key]
        return replace(entity, kind=same.kind, blob=same.blob, size=same.size, text=same.text)

    return replace(part, entities=[fill(entity) if entity.kind == "file" else entity for entity in part.entities])
