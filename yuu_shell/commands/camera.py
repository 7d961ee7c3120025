"""Commands that change what the user is looking at."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from yuu_shell.commands.table import Commands
from yuu_shell.scene.changes import SetTheme
from yuu_shell.scene.entities import Place
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.search import Found, Search
from yuu_shell.scene.view import View

Factor = Annotated[float, Meta(gt=0, le=1000)]


def add_camera_commands(commands: Commands, scene: Scene, view: View) -> None:
    search = Search(scene)

    @commands.add("camera.set")
    def set_camera(x: Place | None = None, y: Place | None = None, zoom: Factor | None = None) -> None:
        """Puts a world point at the window's centre, at a zoom from 0.01 to 4."""
        given = {"x": x, "y": y, "zoom": zoom}
        view.look(replace(scene.camera, **{name: value for name, value in given.items() if value is not None}))

    @commands.add("camera.zoom")
    def zoom(by: Factor) -> None:
        """Multiplies the zoom."""
        set_camera(zoom=scene.camera.zoom * by)

    commands.preset("zoom.in", "Zoom in", "primary+=", "primary++", of="camera.zoom", by=1.25)
    commands.preset("zoom.out", "Zoom out", "primary+-", of="camera.zoom", by=0.8)
    commands.preset("zoom.reset", "Zoom to 100%", "primary+0", of="camera.set", zoom=1)

    @commands.add("camera.fit", "Zoom to fit", "primary+1")
    def fit(ids: list[str] | None = None) -> None:
        """Shows these entities, or all but the parked ones."""
        entities = [e for e in scene.entities.values() if not e.home] if ids is None else scene.chosen(ids)
        placed = [entity for entity in entities if not entity.pinned]
        if placed or ids is None:
            view.fit(placed)

    @commands.add("zoom.selection", "Zoom to the selection", "primary+2")
    def fit_selection() -> None:
        fit(list(scene.selection))

    @commands.add("search")
    def find(text: Annotated[str, Meta(max_length=1000)]) -> Found:
        """Counts the entities that have all of these words, and gives the best 50."""
        return search.find(text)

    @commands.add("theme.toggle", "Light or dark theme")
    def toggle_theme() -> None:
        scene.change("user", "durable", [SetTheme("dark" if scene.theme == "light" else "light")])
