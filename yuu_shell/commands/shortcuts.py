"""Which keys run which commands."""

from typing import Any

import msgspec


class Binding(msgspec.Struct, frozen=True):
    keys: str
    """Modifiers in the order primary, alt, shift, then the key, all in lower case."""
    command: str
    arguments: dict[str, Any] = {}
    while_typing: bool = False


_ARROWS = {"arrowleft": (-1, 0), "arrowright": (1, 0), "arrowup": (0, -1), "arrowdown": (0, 1)}
BINDINGS = [
    Binding("primary+shift+d", "dictation.toggle", while_typing=True),
    Binding("enter", "scratchpad.send"),
    Binding("primary+enter", "entity.send", while_typing=True),
    Binding("primary+shift+n", "entity.create", {"kind": "text"}, while_typing=True),
    Binding("primary+.", "turn.stop", while_typing=True),
    Binding("escape", "entity.select", {"ids": []}),
    Binding("delete", "entity.delete"),
    Binding("backspace", "entity.delete"),
    Binding("primary+z", "undo"),
    Binding("primary+shift+z", "redo"),
    Binding("primary+=", "camera.zoom", {"by": 1.25}, while_typing=True),
    Binding("primary+-", "camera.zoom", {"by": 0.8}, while_typing=True),
    Binding("primary+0", "camera.set", {"zoom": 1}, while_typing=True),
    Binding("primary+1", "camera.fit", while_typing=True),
    Binding("primary+q", "quit", while_typing=True),
    *(Binding(key, "nudge", {"dx": 8 * x, "dy": 8 * y}) for key, (x, y) in _ARROWS.items()),
]
