"""Commands that put work away and bring it back: the parking lot, Clear and snapshots."""

import time
from typing import Annotated

from msgspec import Meta

from yuu_shell.commands.table import Commands
from yuu_shell.notices import Notices
from yuu_shell.problem import Problem
from yuu_shell.scene import parking, parts
from yuu_shell.scene.belonging import with_belongings
from yuu_shell.scene.entities import FIXTURES, Camera, Entity
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.view import View
from yuu_shell.store.catalog import Catalog

Name = Annotated[str, Meta(max_length=200)]


def add_parking_commands(commands: Commands, scene: Scene, view: View, notices: Notices) -> None:
    left: list[Camera] = []

    def conversations(id: str | None) -> list[Entity]:
        cards = (
            [scene.find(id, "conversation")]
            if id
            else [e for e in scene.chosen(None) if e.kind in ("conversation", "plan") or e.parked]
        )
        if not cards:
            raise Problem("No conversation is selected. Select one first.")
        return with_belongings(scene, cards)

    def go_back() -> None:
        view.go_to(left.pop()) if left else commands.run("camera.fit", {})

    @commands.add("conversation.park", "Park the conversation", "primary+e")
    def park(id: str | None = None) -> None:
        """Moves a conversation, by default the selected ones, to the parking lot."""
        cards = [card for card in conversations(id) if not card.parked]
        scene.edit(list(parking.parked(cards, scene.parked.values())))
        view.select([id for id in scene.selection if id not in scene.parked])
        notices.flash(f"Parked. The parking lot now has {len(scene.parked):,}.", "Show it", "parking.show")

    @commands.add("conversation.restore", "Restore the parked conversation")
    def restore(id: str | None = None) -> None:
        """Puts a parked conversation, by default the selected ones, back on the spot that it left."""
        scene.edit(parking.restored(conversations(id)))
        if not scene.parked and scene.camera.box.overlaps(parking.LOT):
            go_back()

    @commands.add("parking.show", "Show the parking lot", "primary+shift+e")
    def show() -> None:
        """Frames all the parked cards."""
        if not scene.parked:
            raise Problem("Nothing is parked. The box on a conversation's card parks it.")
        if not scene.camera.box.overlaps(parking.LOT):
            left[:] = [scene.camera]
        view.fit(scene.parked.values())

    @commands.add("parking.leave", "Leave the parking lot")
    def leave() -> None:
        if scene.camera.box.overlaps(parking.LOT):
            go_back()


def add_snapshot_commands(commands: Commands, scene: Scene, view: View, catalog: Catalog, notices: Notices) -> None:
    def keep(name: str) -> str:
        return catalog.save_snapshot(name, parts.whole(scene))

    def now() -> str:
        return time.strftime("%Y-%m-%d %H:%M:%S")

    @commands.add("canvas.clear", "Clear the canvas")
    def clear() -> None:
        """Takes a snapshot, then removes all but the scratchpad, the brain and parked cards. It can be undone."""
        if len(scene.entities) > len(FIXTURES) + len(scene.parked):
            keep(f"Before clearing, {now()}")
            scene.edit(parts.cleared(scene))
            notices.flash("Cleared. A snapshot has what was there.", "Undo", "undo")

    @commands.add("snapshot.save", "Save a snapshot…")
    def save(name: Name = "") -> str:
        """Saves the scene under a name, with a number added if that is taken, and gives the name."""
        name = keep(name.strip() or now())
        notices.flash(f"Saved the snapshot “{name}”.")
        return name

    @commands.add("snapshot.list")
    def list_snapshots() -> list[dict[str, object]]:
        """Lists the snapshots, the newest first."""
        return [snapshot._asdict() for snapshot in catalog.snapshots()]

    @commands.add("snapshot.restore", "Restore a snapshot…")
    def restore(name: Name) -> None:
        """Takes a snapshot of the present, then brings back that one. It can be undone."""
        snapshot = catalog.snapshot(name)
        keep(f"Before restoring, {now()}")
        scene.edit(parts.restored(scene, snapshot))
        view.go_to(snapshot.camera)
        notices.flash(f"Restored “{name}”.", "Undo", "undo")

    @commands.add("snapshot.delete", "Delete a snapshot…")
    def delete(name: Name) -> None:
        """Deletes a snapshot, for good."""
        catalog.delete_snapshot(name)
