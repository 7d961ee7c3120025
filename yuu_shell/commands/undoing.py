"""Undo and redo, which never change anything out of sight."""

from yuu_shell.commands.table import Commands
from yuu_shell.notices import Notices
from yuu_shell.scene.entities import FIXTURES, Entity
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import label
from yuu_shell.scene.undo import Undo
from yuu_shell.scene.view import View


def add_undo_commands(commands: Commands, scene: Scene, view: View, undo: Undo, notices: Notices) -> None:
    def show(touched: list[Entity], back: str) -> None:
        cards = [entity for entity in touched if entity.id not in FIXTURES and not entity.parked]
        if cards and not any(card.pinned or scene.camera.box.overlaps(card) for card in cards):
            view.reveal(cards[0].box)
        if gone := [card for card in cards if card.id not in scene.entities and label(card)]:
            what = f"“{label(gone[0])}”" if len(gone) == 1 else f"{len(gone):,} cards"
            notices.flash(f"That removed {what}.", back.title(), back)

    @commands.add("undo", "Undo", "primary+z", needs_app=True)
    def take_back() -> None:
        """Takes back the last edit."""
        show(undo.undo(), "redo")

    @commands.add("redo", "Redo", "primary+shift+z", "primary+y", needs_app=True)
    def do_again() -> None:
        """Makes again the edit that was taken back."""
        show(undo.redo(), "undo")
