"""Commands that bring things onto the canvas and take them off it: files and the clipboard."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from yuu_shell.background import in_background
from yuu_shell.browsing.opening import MOST_OPEN
from yuu_shell.commands.entities import Title
from yuu_shell.commands.table import Commands
from yuu_shell.notices import Notices
from yuu_shell.problem import Problem
from yuu_shell.scene import arranging, parts, transcripts
from yuu_shell.scene.changes import PutLink, SetExtra
from yuu_shell.scene.entities import Entity, Place, bounds
from yuu_shell.scene.placement import clear_to_the_right, spot_in_view
from yuu_shell.scene.scene import Contents, Scene
from yuu_shell.scene.text import shorten
from yuu_shell.scene.view import View
from yuu_shell.store import exporting, json_canvas
from yuu_shell.store.catalog import Catalog

FilePath = Annotated[str, Meta(pattern=r"^[^\x00]+$", max_length=4096)]
_MOST_LISTED = 200


def add_file_commands(
    commands: Commands, scene: Scene, view: View, catalog: Catalog, replaced: Path, notices: Notices
) -> None:
    def place(part: Contents, x: float | None, y: float | None, step: str = "") -> list[str]:
        """Centred on the point, if there is one. Of several that come as one step, each is beside the last."""
        box = parts.extent(part)
        if x is None or y is None:
            at = spot_in_view(scene, view, box.width, box.height)
        else:
            at, seen = box._replace(x=x - box.width / 2, y=y - box.height / 2), scene.camera.to_world(view.clear_area())
            # A card's title and controls are at its top, which stays in the window.
            at = at._replace(y=max(at.y, min(y, seen.y))) if y >= scene.camera.box.y else at
        # What was cut has its ids again, and so gets back its links to what stayed.
        cut = {entity.id for entity in part.entities} - scene.entities.keys()
        links = [
            PutLink(k)
            for k in json_canvas.loose_links(part.extra)
            if {k.source, k.target} & cut and k.id not in scene.links
        ]
        return parts.put_in(scene, view, part, clear_to_the_right(scene, at) if step else at, *links, step=step)

    def bring_in(part: Contents, name: str, x: float | None, y: float | None, step: str) -> dict[str, Any]:
        if not name.lower().endswith(".canvas"):
            ids = place(part, x, y, step)
            # One that was dropped stays under the pointer.
            if x is None or y is None:
                view.make_room(bounds([scene.entities[id] for id in ids]))
            return {"entities": ids, "links": 0, "missing": [], "message": f"Imported {name}."}
        extra = SetExtra(json_canvas.merged_extra(scene.extra, part.extra))
        ids = parts.put_in(scene, view, part, parts.room_for(scene, part), extra)
        commands.run("camera.fit", {"ids": [id for id in ids if id not in scene.parked]})
        view.select([])
        missing = [entity.address for entity in part.entities if entity.kind == "file" and not entity.blob]
        message = f"Imported {_count(len(ids), 'card')} and {_count(len(part.links), 'link')} from {name}."
        names = shorten(", ".join(address.rpartition("/")[2] for address in missing), 80)
        message += f" Not found in its vault: {names}" if missing else ""
        notices.flash(message)
        return {"entities": ids, "links": len(part.links), "missing": missing, "message": message}

    def conversations() -> list[Entity]:
        """The selected ones, or else all."""
        cards = [entity for entity in scene.entities.values() if entity.kind == "conversation"]
        return [card for card in cards if card.id in scene.selection] or cards

    @commands.add("canvas.import", "Import a canvas or a file…", "primary+o")
    async def import_file(path: FilePath, x: Place | None = None, y: Place | None = None) -> dict[str, Any]:
        """Adds a JSON Canvas, a note, a picture or any other file."""
        from yuu_shell.store import importing

        file = _absolute(path)
        return bring_in(await in_background(lambda: importing.from_path(file, catalog)), file.name, x, y, "")

    @commands.add("canvas.add")
    async def add_bytes(
        name: Title, data: bytes, x: Place | None = None, y: Place | None = None, step: str = ""
    ) -> dict[str, Any]:
        """Adds a file from its bytes, in base64. Files that name the same step are undone together."""
        from yuu_shell.store import importing

        return bring_in(await in_background(lambda: importing.from_bytes(name, data, catalog)), name, x, y, step)

    @commands.add("canvas.export", "Export the canvas…", "primary+shift+s")
    async def export(path: FilePath, id: str | None = None) -> dict[str, Any]:
        """Writes the scene to a .canvas file; or one entity to a file, a conversation as Markdown."""
        file = _absolute(path)
        if file.suffix.lower() == ".canvas":
            part = parts.part_of(scene, arranging.with_members(scene, [scene.find(id)])) if id else parts.whole(scene)
        else:
            part = parts.part_of(scene, [scene.find(id)] if id else conversations() if file.suffix == ".md" else [])
            if len(part.entities) != 1:
                raise Problem("A whole canvas goes to a name that ends in .canvas. For one entity, give its id.")
        kept = await in_background(lambda: exporting.Exporter(catalog, replaced).write(part, file))
        message = f"Exported to {file}." + (f" The file that was there is kept as {kept}." if kept else "")
        notices.flash(message)
        return {"path": str(file), "entities": len(part.entities), "links": len(part.links), "message": message}

    @commands.add("entity.copy")
    def copy(ids: list[str] | None = None) -> dict[str, str]:
        """Gives entities, by default the selected ones, as plain text and as JSON Canvas."""
        part = parts.loosened(scene, arranging.with_members(scene, scene.chosen(ids)))
        links = {link.id: link for entity in part.entities for link in scene.links_of(entity.id)}
        part = replace(part, links=list(links.values()))
        in_order = sorted(part.entities, key=lambda entity: (entity.y, entity.x))
        text = "\n\n".join(transcripts.plain_text(entity, scene.turns_of(entity.id).values()) for entity in in_order)
        return {"text": text, "canvas": json_canvas.encode(part, for_yuu_alone=True).decode() if part.entities else ""}

    @commands.add("entity.paste")
    async def paste(text: str = "", canvas: str = "", x: Place | None = None, y: Place | None = None) -> list[str]:
        """Adds what entity.copy gave, or a note, or the page at each address, and gives the ids."""
        from yuu_shell.store import importing

        part = await in_background(lambda: importing.from_clipboard(text, canvas, catalog))
        # A copied card, like an imported one, waits for a click.
        pages = [entity.address for entity in part.entities if entity.kind == "browser" and not canvas]
        for address in pages:
            commands.run("web.check", {"address": address})
        ids = place(part, x, y) if part.entities else []
        if len(pages) > 1:
            commands.run("camera.fit", {"ids": ids})
        for id in ids[:MOST_OPEN] if pages else ():
            commands.run("web.open", {"id": id})
        return ids

    @commands.add("files.list")
    def list_files(start: str) -> list[str]:
        """Lists the paths that begin so. A folder's ends with a slash."""
        folder, slash, name = start.rpartition("/")
        prefix = f"{folder}/" if slash else "~/"
        with suppress(OSError, ValueError):
            found = [p for p in _absolute(prefix).iterdir() if name.lower() in p.name.lower()]
            shown = sorted(
                (p for p in found if name.startswith(".") or p.name[0] != "."),
                key=lambda p: (not p.name.startswith(name), p.name.lower()),
            )
            return [prefix + p.name + "/" * p.is_dir() for p in shown[:_MOST_LISTED] if p.name.isprintable()]
        return []


def _absolute(path: str) -> Path:
    with suppress(RuntimeError):
        return Path(path).expanduser().absolute()
    raise Problem(f"There is no home folder for {path}. Give the whole path.")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
