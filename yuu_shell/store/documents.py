"""What a file becomes on the canvas."""

from contextlib import suppress

from msgspec.structs import replace

from yuu_shell.problem import Problem
from yuu_shell.scene.entities import Entity, new_id
from yuu_shell.scene.placement import SIZES
from yuu_shell.scene.text import MAX_TEXT, as_text
from yuu_shell.store import drawings, pictures
from yuu_shell.store.catalog import Catalog
from yuu_shell.user_files import decode_text

_NOTES = (".md", ".markdown", ".txt")
_LONGEST_SIDE, _SHORTEST_SIDE, _BARE_FILE = 480, 32, 96


def entity_for(name: str, data: bytes, catalog: Catalog) -> Entity:
    """At the origin, and as large as suits it. Markdown and plain text become a note, which can be edited."""
    if name.lower().endswith(_NOTES):
        return note(decode_text(data, name))
    width, height = SIZES["file"]
    if pictures.is_picture(data):
        width, height = (max(side, _SHORTEST_SIDE) for side in pictures.size_of(data, _LONGEST_SIDE, name))
    entity = filled(Entity(new_id(), "file", 0, 0, width, height, title=name), data, catalog)
    shows = entity.text or entity.kind == "image" or pictures.is_pdf(data)
    return entity if shows else replace(entity, height=_BARE_FILE)


def note(text: str) -> Entity:
    width, height = (480, 480) if len(text) > 400 else (320, 280) if len(text) > 140 else SIZES["text"]
    return Entity(new_id(), "text", 0, 0, width, height, text=as_text(text))


def filled(placeholder: Entity, data: bytes, catalog: Catalog) -> Entity:
    """The catalog takes the bytes. The entity carries their text, for search and for agents."""
    entity = replace(placeholder, blob=catalog.keep(data), size=len(data))
    return replace(entity, kind="image") if pictures.is_picture(data) else replace(entity, text=_text_of(data))


def _text_of(data: bytes) -> str:
    with suppress(Problem, drawings.Unreadable):
        if pictures.is_pdf(data):
            return decode_text(drawings.run("text", data, MAX_TEXT), "")[:MAX_TEXT].strip()
        text = decode_text(data, "")[:MAX_TEXT]
        return "" if "\0" in text else text
    return ""
