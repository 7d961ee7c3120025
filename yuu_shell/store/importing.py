"""Turns a file, or what was pasted, into a part of a scene. It can be slow, and never touches the scene."""

import functools
import itertools
import math
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from yuu_shell.browsing import addresses
from yuu_shell.problem import Problem
from yuu_shell.scene import obsidian
from yuu_shell.scene.entities import Entity, new_id
from yuu_shell.scene.placement import GAP, SIZES
from yuu_shell.scene.scene import Contents
from yuu_shell.store import documents, json_canvas, pictures
from yuu_shell.store.catalog import Catalog
from yuu_shell.store.vault import Vault
from yuu_shell.user_files import MAX_FILE, decode_text, read_file


def from_bytes(name: str, data: bytes, catalog: Catalog, vault: Vault | None = None) -> Contents:
    @functools.cache
    def picture(name: str) -> str:
        with suppress(Problem):
            if vault and (path := vault.find_embedded(name)) and pictures.is_picture(found := read_file(path)):
                return catalog.keep(found)
        return ""

    def from_vault(entity: Entity) -> Entity:
        embeds = tuple((name, digest) for name in obsidian.embedded(entity.text) if (digest := picture(name)))
        plain = not (embeds or entity.blob or entity.embeds)
        return entity if plain else replace(entity, embeds=embeds, vault=str(vault.root) if vault else "")

    def bytes_of(entity: Entity) -> bytes | None:
        with suppress(Problem):
            return read_file(path) if vault and (path := vault.find(entity.address)) else None
        return None

    if not name.lower().endswith(".canvas"):
        return Contents([from_vault(documents.entity_for(name, data, catalog))])
    part = _filled(json_canvas.decode(decode_text(data, name), name), bytes_of, catalog)
    return replace(part, entities=[*map(from_vault, part.entities)])


def from_path(path: Path, catalog: Catalog) -> Contents:
    return from_bytes(path.name, read_file(path), catalog, Vault(path))


def from_clipboard(text: str, canvas: str, catalog: Catalog) -> Contents:
    if canvas:
        return _filled(json_canvas.decode(canvas, "What was pasted"), lambda entity: catalog.read(entity.blob), catalog)
    if not (found := addresses.pasted(text)):
        return Contents([documents.note(text)] if text.strip() else [])
    (width, height), across = SIZES["browser"], math.ceil(math.sqrt(len(found)))
    boxes = ((n % across * (width + GAP), n // across * (height + GAP), width, height) for n in itertools.count())
    return Contents([Entity(new_id(), "browser", *box, address=one) for one, box in zip(found, boxes, strict=False)])


def _filled(part: Contents, bytes_of: Callable[[Entity], bytes | None], catalog: Catalog) -> Contents:
    known: dict[tuple[str, str], Entity] = {}
    room = MAX_FILE

    def fill(entity: Entity) -> Entity:
        """Each card is saved with its own copy of the text, so a small canvas could name one file into gigabytes."""
        nonlocal room
        if (key := (entity.address, entity.blob)) not in known:
            data = bytes_of(entity)
            known[key] = replace(entity, blob="") if data is None else documents.filled(entity, data, catalog)
        same = known[key]
        if (room := room - len(same.text)) < 0:
            raise Problem(f"That canvas's files hold more than {MAX_FILE >> 20} MB of text, the limit. Split it up.")
        text = obsidian.section(same.text, json_canvas.subpath(entity))
        return replace(entity, kind=same.kind, blob=same.blob, size=same.size, text=text)

    return replace(part, entities=[fill(entity) if entity.kind == "file" else entity for entity in part.entities])
