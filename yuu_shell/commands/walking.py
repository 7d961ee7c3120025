"""Commands that take the selection from card to card, so that no work needs a mouse."""

import math
from typing import Literal, get_args

from yuu_shell.commands.table import Commands
from yuu_shell.problem import Problem
from yuu_shell.scene.entities import Box, Entity
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.view import View

Way = Literal["left", "right", "up", "down"]


def add_walking_commands(commands: Commands, scene: Scene, view: View) -> None:
    @commands.add("walk")
    def walk(way: Way, add: bool = False) -> None:
        """Selects the next card that way, or adds it to the selection. With none in view selected, the middle one."""
        window = scene.camera.box
        chosen = [e for e in scene.chosen(None) if not e.pinned and window.overlaps(e)]
        start = chosen[-1].box if chosen else Box(*window.centre, 0, 0)
        passed = scene.selection if chosen else {}

        def distance(card: Entity) -> float:
            return _distance(start, card.box, way) if chosen else math.dist(start.centre, card.box.centre)

        # The near ones are tried first, so that most steps never look at the rest of a large board.
        for reach in (1e3, 1e4, 1e5):
            cards = [e for e in scene.within(start.grown(reach)) if e.kind != "group" and e.id not in passed]
            if (card := min(cards, key=distance, default=None)) and distance(card) < math.inf:
                view.select([*scene.selection, card.id] if add else [card.id])
                view.reveal(card.box)
                return

    @commands.add("select.group", "Select the group around it")
    def select_group() -> None:
        """Selects the smallest group that holds the selection."""
        chosen = [entity for entity in scene.chosen(None) if not entity.pinned]
        near = scene.within(chosen[0].box, "group") if chosen else []
        groups = [e for e in near if e.id not in scene.selection and all(map(e.box.holds, chosen))]
        if not groups:
            raise Problem("Select a card that is in a group first.")
        view.select([min(groups, key=lambda group: group.width * group.height).id])

    for way in get_args(Way):
        commands.preset(f"walk.{way}", f"Select the next card {way}", f"primary+{way}", of="walk", way=way)
        commands.preset(
            f"gather.{way}", f"Add the next card {way}", f"primary+shift+{way}", of="walk", way=way, add=True
        )


def _distance(start: Box, to: Box, way: Way) -> float:
    """One in the same row or column comes before a nearer one that is off to the side."""
    along = int(way in ("up", "down"))
    across = 1 - along
    ahead = (to.centre[along] - start.centre[along]) * (1 if way in ("right", "down") else -1)
    aside = abs(to.centre[across] - start.centre[across])
    gap = max(0, aside - (to[2 + across] + start[2 + across]) / 2)
    return ahead + aside + 4 * gap if ahead > min(to[2 + along], start[2 + along]) / 2 else math.inf
