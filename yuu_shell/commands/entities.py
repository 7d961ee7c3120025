"""Commands that make, mark and remove entities."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from yuu_shell.commands.table import Commands
from yuu_shell.notices import Notices
from yuu_shell.problem import Problem
from yuu_shell.scene import arranging, parts
from yuu_shell.scene.changes import DropLink, Edit, Put, PutLink, Remove
from yuu_shell.scene.entities import FIXTURES, Entity, Place, Weight, Written, bounds, new_id
from yuu_shell.scene.placement import GAP, free_spot, new_entity
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import MAX_TITLE, as_text, rewrite
from yuu_shell.scene.view import View

Size = Annotated[float, Meta(ge=16, le=1e6)]
Color = Annotated[str, Meta(pattern=r"^([1-6]|#[0-9a-fA-F]{6})?$")]
Title = Annotated[str, Meta(max_length=MAX_TITLE)]
_COLORS = {"none": "", "red": "1", "orange": "2", "yellow": "3", "green": "4", "cyan": "5", "purple": "6"}


def add_entity_commands(commands: Commands, scene: Scene, view: View, notices: Notices) -> None:
    def cards(ids: list[str] | None, verb: str) -> list[Entity]:
        if fixed := set(FIXTURES).intersection(ids or ()):
            raise Problem(f"The {fixed.pop()} cannot be {verb}.")
        return [entity for entity in scene.chosen(ids) if entity.id not in FIXTURES]

    @commands.add("entity.create", "New note", "primary+shift+n")
    def create(
        kind: Literal[Written, "group"] = "text",
        text: str = "",
        x: Place | None = None,
        y: Place | None = None,
        width: Size | None = None,
        height: Size | None = None,
    ) -> str:
        """Adds a note, code, a table, a checklist, a chart or a group, and gives its id.

        It is in view and covers nothing, unless it is placed.
        """
        if kind == "group" and len(text) > MAX_TITLE:
            raise Problem(f"A group's text is its title, and the limit is {MAX_TITLE:,} characters. Shorten it.")
        entity = new_entity(scene, view, kind, width, height, **{"title" if kind == "group" else "text": as_text(text)})
        entity = replace(entity, x=entity.x if x is None else x, y=entity.y if y is None else y)
        scene.change("user", "undoable", [Put(entity)], step=f"blank {entity.id}")
        # One that is about to be written in must not lie under the scratchpad, or half out of the window.
        if x is None and y is None and not (entity.text and scene.camera.box.overlaps(entity)):
            view.reveal(entity.box)
        return entity.id

    @commands.add("entity.write")
    def write(id: str, text: str) -> None:
        """Replaces the text of a note, a reply box or the scratchpad."""
        if (entity := scene.find(id)).kind in ("image", "file", "browser", "group", "plan"):
            raise Problem(f"That {entity.kind} has no text to edit. `entity.title` renames it.")
        scene.edit([rewrite(entity, as_text(text))])

    @commands.add("entity.title")
    def set_title(id: str, title: Title) -> None:
        """Renames a conversation, a group, a picture or a file."""
        scene.edit([Edit(scene.find(id).id, title=title.strip())])

    @commands.add("entity.as_note")
    def as_note(id: str) -> None:
        """Turns a file that has text into a note, which can be edited."""
        if not (file := scene.find(id, "file")).text:
            raise Problem(f"{file.title} has no text to edit.")
        scene.edit([Put(replace(file, kind="text", address="", blob="", size=0))])
        notices.flash("It is a note now. The file that it came from stays as it is.", "Undo", "undo")

    @commands.add("entity.form")
    def set_form(id: str, form: Annotated[str, Meta(max_length=40)]) -> None:
        """Sets the language of code, or makes a chart a bar, line or pie chart."""
        scene.edit([Edit(scene.find(id).id, form=form)])

    @commands.add("entity.select")
    def select(ids: list[str]) -> None:
        """Selects these entities and no others."""
        view.select(entity.id for entity in scene.chosen(ids))

    commands.preset("select.none", "Select nothing", "escape", of="entity.select", ids=[])

    @commands.add("select.all", "Select all", "primary+a")
    def select_all() -> None:
        """Selects everything that is neither pinned nor parked."""
        view.select([entity.id for entity in scene.entities.values() if not entity.pinned and not entity.home])

    @commands.add("entity.delete", "Delete", "delete", "backspace")
    def delete(ids: list[str] | None = None, members: bool = False) -> None:
        """Deletes entities, by default the selected ones or the selected link. Undo brings them back."""
        link = [DropLink(view.link)] if view.link and ids is None else []
        entities = arranging.with_members(scene, cards(ids, "deleted")) if members else cards(ids, "deleted")
        scene.edit([*link, *(Remove(entity.id) for entity in entities)])
        if len(entities) > 1 or any(entity.kind == "conversation" for entity in entities):
            notices.flash(
                f"Deleted {f'“{entities[0].title}”' if len(entities) == 1 else f'{len(entities):,} cards'}.",
                "Undo",
                "undo",
            )

    @commands.add("entity.duplicate", "Duplicate", "primary+d")
    def duplicate(ids: list[str] | None = None) -> list[str]:
        """Puts copies beside entities, by default the selected ones, and gives their ids."""
        part = parts.loosened(scene, arranging.with_members(scene, cards(ids, "duplicated")))
        box = parts.extent(part)
        beside = box.centre[0] + box.width / 4, box.centre[1] + box.height / 8
        at = free_spot(scene, box.grown(2 * max(box.width, box.height)), box.width, box.height, beside)
        return parts.put_in(scene, view, part, at) if part.entities else []

    @commands.add("entity.color")
    def color(color: Color, ids: list[str] | None = None) -> None:
        """Colours entities, by default the selected ones or the selected link: "1" to "6", "#rrggbb" or ""."""
        link = (
            [PutLink(replace(scene.links[view.link], color=color))] if view.link in scene.links and ids is None else []
        )
        scene.edit([*link, *(Edit(entity.id, color=color) for entity in cards(ids, "coloured"))])

    for name, value in _COLORS.items():
        commands.preset(f"color.{name}", f"Colour: {name}", of="entity.color", color=value)

    @commands.add("entity.weight", "Step the weight", "primary+w", "alt+w")
    def weigh(id: str | None = None, weight: Weight | None = None) -> None:
        """Says how much an entity in view matters, from 0 to 3. By default, steps the selection's weight."""
        entities = cards(None if id is None else [id], "weighted")
        following = (max((entity.weight for entity in entities), default=0) + 1) % 4
        scene.edit([Edit(entity.id, weight=following if weight is None else weight) for entity in entities])

    @commands.add("entity.pin", "Pin or unpin", "primary+shift+p")
    def pin(ids: list[str] | None = None, pinned: bool | None = None) -> None:
        """Fixes entities, by default the selected ones, in the window; or lets them go if they all are."""
        entities = [entity for entity in cards(ids, "unpinned") if not entity.home]
        wanted = not all(entity.pinned for entity in entities) if pinned is None else pinned
        changing = [entity for entity in entities if entity.pinned != wanted]
        if wanted and len(scene.pinned) + len(changing) > arranging.MOST_PINNED:
            raise Problem(f"At most {arranging.MOST_PINNED} cards can be pinned. Select fewer.")
        scene.edit([(arranging.pinned if wanted else arranging.unpinned)(scene.camera, e) for e in changing])

    @commands.add("entity.group", "Group the selection", "primary+g")
    def group(ids: list[str] | None = None, title: Title = "Group") -> str:
        """Draws a group around entities, by default the selected ones, and gives its id."""
        if not (entities := [entity for entity in scene.chosen(ids) if not entity.pinned]):
            view.select([id := create("group", title)])
            return id
        frame = Entity(new_id(), "group", *bounds(entities).grown(GAP), scene.bottom - 1, title)
        scene.edit([Put(frame)])
        view.select([frame.id])
        return frame.id
