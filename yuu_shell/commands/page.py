"""Commands that the page carries out itself. They are in the table for the palette, the keys and `yuu do`."""

from collections.abc import Callable

from yuu_shell.commands.table import Commands

_COMMANDS = {
    "palette.open": ("Command palette", "primary+k", "?"),
    "search.open": ("Search the canvas", "primary+f"),
    "inspector.open": ("Event inspector", "primary+shift+i"),
    "memory.open": ("Open the memory", "primary+shift+m"),
    "entity.edit": ("Edit or rename", "f2"),
    "entity.enlarge": ("Fill the window", "primary+shift+f"),
    "entity.export": ("Export the selected card…",),
    "clipboard.copy": ("Copy", "primary+c"),
    "clipboard.cut": ("Cut", "primary+x"),
}


def add_page_commands(commands: Commands, cue: Callable[[str], None]) -> None:
    def add(name: str) -> None:
        commands.add(name, *_COMMANDS[name], needs_app=True)(lambda: cue(name))

    for name in _COMMANDS:
        add(name)
