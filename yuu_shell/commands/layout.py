"""Commands that move entities about."""

from typing import get_args

from msgspec.structs import replace

from yuu_shell.commands.entities import Size
from yuu_shell.commands.table import Commands
from yuu_shell.problem import Problem
from yuu_shell.scene import arranging
from yuu_shell.scene.arranging import Edge
from yuu_shell.scene.changes import Edit
from yuu_shell.scene.entities import Entity, Place, bounds
from yuu_shell.scene.placement import GAP
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.undo import NUDGE
from yuu_shell.scene.view import View

_WAYS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


def add_layout_commands(commands: Commands, scene: Scene, view: View) -> None:
    def several(ids: list[str] | None) -> list[Entity]:
        entities = scene.chosen(ids)
        units = arranging.outermost(scene, entities)
        if len(units) == 1:
            units = arranging.outermost(scene, arranging.members(scene, units[0]))
        if len(units) < 2:
            raise Problem("That takes two or more cards. Select them, or a group that holds them.")
        return units

    @commands.add("entity.move")
    def move(dx: Place, dy: Place, ids: list[str] | None = None) -> None:
        """Moves entities, by default the selected ones. A group takes along what lies inside it."""
        scene.edit(arranging.moved(scene, {entity.id: (dx, dy) for entity in scene.chosen(ids)}))

    @commands.add("entity.resize")
    def resize(id: str, width: Size, height: Size, x: Place | None = None, y: Place | None = None) -> None:
        """Gives an entity a size, and with it a new top left corner."""
        old = scene.find(id)
        scene.edit([Edit(id, old.x if x is None else x, old.y if y is None else y, width, height)])

    @commands.add("nudge")
    def nudge(dx: Place, dy: Place) -> None:
        """Moves the selection or, with none, the camera."""
        camera = scene.camera
        if scene.selection:
            scene.change("user", "undoable", arranging.moved(scene, dict.fromkeys(scene.selection, (dx, dy))), NUDGE)
        else:
            view.look(replace(camera, x=camera.x + 8 * dx / camera.zoom, y=camera.y + 8 * dy / camera.zoom))

    @commands.add("entity.align")
    def align(edge: Edge, ids: list[str] | None = None) -> None:
        """Lines entities up, by default the selected ones: left, centre, right, top, middle or bottom."""
        scene.edit(arranging.moved(scene, arranging.aligned(several(ids), edge)))

    for edge in get_args(Edge):
        commands.preset(f"align.{edge}", f"Align {edge}", of="entity.align", edge=edge)

    @commands.add("entity.tidy", "Tidy into a grid", "primary+shift+g")
    def tidy(ids: list[str] | None = None) -> None:
        """Puts entities, by default the selected ones, in even rows and columns. A group grows to keep its own."""
        units = several(ids)
        offsets = arranging.tidied(units)
        grid = bounds([replace(e, x=e.x + offsets[e.id][0], y=e.y + offsets[e.id][1]) for e in units])
        frames = [e for e in arranging.outermost(scene, scene.chosen(ids)) if e.id not in offsets]
        grown = [Edit(e.id, *bounds([e.box, grid.grown(GAP)])) for e in frames if not e.box.holds(grid)]
        scene.edit([*arranging.moved(scene, offsets), *grown])

    @commands.add("entity.front", "Bring to the front", "primary+]")
    def to_front(ids: list[str] | None = None) -> None:
        scene.edit(arranging.stacked(scene.chosen(ids), scene.top + 1))

    @commands.add("entity.back", "Send to the back", "primary+[")
    def to_back(ids: list[str] | None = None) -> None:
        entities = scene.chosen(ids)
        scene.edit(arranging.stacked(entities, scene.bottom - len(entities)))

    for way, (x, y) in _WAYS.items():
        commands.preset(f"nudge.{way}", f"Nudge {way}", way, of="nudge", dx=8 * x, dy=8 * y)
        commands.preset(f"shove.{way}", f"Nudge far {way}", f"shift+{way}", of="nudge", dx=64 * x, dy=64 * y)
