"""Commands that move the camera and edit the canvas."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from yuu_shell.commands.table import Commands
from yuu_shell.orchestrator.turns import Turns
from yuu_shell.problem import Problem
from yuu_shell.scene.changes import Edit, Put, Remove, SetTheme
from yuu_shell.scene.entities import SCRATCHPAD, Entity
from yuu_shell.scene.placement import new_entity
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import as_text
from yuu_shell.scene.undo import Undo
from yuu_shell.scene.view import View

Place = Annotated[float, Meta(ge=-1e9, le=1e9)]
Size = Annotated[float, Meta(ge=16, le=100_000)]
Factor = Annotated[float, Meta(gt=0, le=1000)]


def add_camera_commands(commands: Commands, scene: Scene, view: View) -> None:
    @commands.add("camera.set")
    def set_camera(x: Place | None = None, y: Place | None = None, zoom: Factor | None = None) -> None:
        """Puts a world point at the window's centre, at a zoom from 0.01 to 4."""
        given = {"x": x, "y": y, "zoom": zoom}
        view.look(replace(scene.camera, **{name: value for name, value in given.items() if value is not None}))

    @commands.add("camera.zoom")
    def zoom(by: Factor) -> None:
        """Multiplies the zoom."""
        set_camera(zoom=scene.camera.zoom * by)

    @commands.add("camera.fit")
    def fit(ids: list[str] | None = None) -> None:
        """Shows these entities, or everything."""
        entities = scene.entities.values() if ids is None else map(scene.find, ids)
        view.fit([entity for entity in entities if not entity.pinned])

    @commands.add("theme.toggle")
    def toggle_theme() -> None:
        """Switches between the light and the dark theme."""
        scene.change("user", "durable", [SetTheme("dark" if scene.theme == "light" else "light")])


def add_entity_commands(commands: Commands, scene: Scene, view: View, undo: Undo, turns: Turns) -> None:
    def chosen(ids: list[str] | None) -> list[Entity]:
        return [scene.find(id) for id in dict.fromkeys(view.selection if ids is None else ids)]

    @commands.add("entity.create")
    def create(kind: Literal["text"] = "text", text: str = "", x: Place | None = None, y: Place | None = None) -> str:
        """Adds a text area, in view and covering nothing unless placed, and gives its id."""
        entity = new_entity(scene, view, kind, text=as_text(text))
        entity = replace(entity, x=entity.x if x is None else x, y=entity.y if y is None else y)
        scene.change("user", "undoable", [Put(entity)])
        if x is None and y is None and not scene.camera.box.overlaps(entity):
            view.reveal(entity.box)
        return entity.id

    @commands.add("entity.select")
    def select(ids: list[str]) -> None:
        """Selects these entities and no others."""
        view.point(entity.id for entity in chosen(ids))

    @commands.add("entity.move")
    def move(dx: Place, dy: Place, ids: list[str] | None = None) -> None:
        """Moves entities, by default the selected ones."""
        scene.change("user", "undoable", [Edit(e.id, x=e.x + dx, y=e.y + dy) for e in chosen(ids)])

    @commands.add("entity.resize")
    def resize(id: str, width: Size, height: Size, x: Place | None = None, y: Place | None = None) -> None:
        """Gives an entity a size, and with it a new top left corner."""
        old = scene.find(id)
        edit = Edit(id, old.x if x is None else x, old.y if y is None else y, width, height)
        scene.change("user", "undoable", [edit])

    @commands.add("entity.delete")
    def delete(ids: list[str] | None = None) -> None:
        """Deletes entities, by default the selected ones. Undo brings them back."""
        if SCRATCHPAD in (ids or ()):
            raise Problem("The scratchpad cannot be deleted.")
        entities = chosen(ids)
        for conversation in {turn.conversation for turn in turns.active.values()} & {e.id for e in entities}:
            turns.stop(conversation)
        scene.change("user", "undoable", [Remove(entity.id) for entity in entities])

    @commands.add("nudge")
    def nudge(dx: Place, dy: Place) -> None:
        """Moves the selection or, with none, the camera."""
        camera = scene.camera
        if view.selection:
            move(dx, dy)
        else:
            view.look(replace(camera, x=camera.x + 8 * dx / camera.zoom, y=camera.y + 8 * dy / camera.zoom))

    @commands.add("undo", needs_app=True)
    def take_back() -> None:
        """Takes back the last edit."""
        undo.undo()

    @commands.add("redo", needs_app=True)
    def do_again() -> None:
        """Makes again the edit that was taken back."""
        undo.redo()
