"""Commands that only dev mode has."""

from typing import Annotated

from msgspec import Meta

from yuu_shell.commands.table import Commands
from yuu_shell.scene import parts, samples
from yuu_shell.scene.scene import Scene


def add_developer_commands(commands: Commands, scene: Scene) -> None:
    @commands.add("dev.sample", "Sample scene: a little of everything")
    def sample(cards: Annotated[int, Meta(ge=0, le=500_000)] = 0) -> None:
        """Clears the canvas for a sample scene: that many cards, or a little of everything."""
        commands.run("canvas.clear", {})
        scene.edit(parts.restored(scene, samples.cards(cards) if cards else samples.tour()))
        commands.run("camera.fit", {})

    for count in (100, 10_000, 100_000):
        commands.preset(f"dev.cards{count}", f"Sample scene: {count:,} cards", of="dev.sample", cards=count)
