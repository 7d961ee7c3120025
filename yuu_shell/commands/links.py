"""Commands for the links between entities."""

from msgspec.structs import replace

from yuu_shell.commands.entities import Title
from yuu_shell.commands.table import Commands
from yuu_shell.problem import Problem
from yuu_shell.scene.changes import DropLink, PutLink
from yuu_shell.scene.entities import FIXTURES, Link, Side, new_id
from yuu_shell.scene.scene import Scene


def add_link_commands(commands: Commands, scene: Scene) -> None:
    def find(id: str) -> Link:
        if id not in scene.links:
            raise Problem(f'There is no link "{id}". `yuu scene --json` lists what there is.')
        return scene.links[id]

    @commands.add("link.create", "Link the two selected", "primary+l")
    def create(from_: str | None = None, to: str | None = None, label: Title = "", side: Side = "") -> str:
        """Links one entity to another, by default the two selected ones, and gives the link's id."""
        ends = [e.id for e in scene.chosen([id for id in (from_, to) if id] or None) if e.id not in FIXTURES]
        if len(ends) != 2:
            raise Problem("A link joins two cards. Select two, or drag from a dot beside one.")
        link = Link(new_id(), ends[0], ends[1], label, source_side=side)
        scene.edit([PutLink(link)])
        return link.id

    @commands.add("link.label")
    def set_label(id: str, label: Title) -> None:
        """Labels a link."""
        scene.edit([PutLink(replace(find(id), label=label.strip()))])

    @commands.add("link.reverse")
    def reverse(id: str) -> None:
        """Turns a link around."""
        old = find(id)
        new = replace(
            old, source=old.target, target=old.source, source_side=old.target_side, target_side=old.source_side
        )
        scene.edit([PutLink(new)])

    @commands.add("link.delete")
    def delete(id: str) -> None:
        """Deletes a link."""
        scene.edit([DropLink(find(id).id)])
