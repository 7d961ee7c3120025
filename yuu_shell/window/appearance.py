"""How the window sits on the desktop: its place, its icon, and whether the desktop is dark."""

import io
import os
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec

from yuu_shell import folders
from yuu_shell.private_files import write_private
from yuu_shell.window.host import Icon

_ICON_SIDE = 128
_COLOUR_SCHEME, _PREFERS_DARK = ("org.freedesktop.appearance", "color-scheme"), 1
_Pixel = Annotated[int, msgspec.Meta(ge=-(1 << 15), lt=1 << 15)]


class Remembered(msgspec.Struct):
    """The window's size is the camera's, and is saved with the scene."""

    place: tuple[_Pixel, _Pixel] | None = None
    maximised: bool = False
    desktop_is_dark: bool = False

    @classmethod
    def read(cls, path: Path) -> Remembered:
        try:
            return msgspec.json.decode(path.read_bytes(), type=cls)
        except OSError, ValueError, msgspec.DecodeError:
            return cls()

    def write(self, path: Path) -> None:
        with suppress(OSError):
            write_private(path, msgspec.json.encode(self))


def icon() -> Icon:
    import resvg_py
    from PIL import Image

    drawn = resvg_py.svg_to_bytes(folders.ICON.read_text(), width=_ICON_SIDE, height=_ICON_SIDE, skip_system_fonts=True)
    with Image.open(io.BytesIO(drawn)) as picture:
        return Icon(_ICON_SIDE, list(memoryview(picture.convert("RGBA").tobytes("raw", "BGRA")).cast("I")))


async def darkness() -> AsyncIterator[bool]:
    """Whether the desktop is dark, and again at each change. GNOME, KDE and the rest tell it through the portal."""
    if theme := os.environ.get("GTK_THEME"):
        yield "dark" in theme.lower()
        return
    if not os.environ.get("DBUS_SESSION_BUS_ADDRESS"):
        return
    from jeepney import DBusAddress, MatchRule, MessageType, message_bus, new_method_call
    from jeepney.io.asyncio import Proxy, open_dbus_router

    portal = DBusAddress(
        "/org/freedesktop/portal/desktop", "org.freedesktop.portal.Desktop", "org.freedesktop.portal.Settings"
    )
    changed = MatchRule(type="signal", interface=portal.interface, member="SettingChanged", path=portal.object_path)
    changed.add_arg_condition(1, _COLOUR_SCHEME[1])
    # With no bus to be had, the theme stays the user's to choose.
    with suppress(OSError, EOFError, ValueError, RuntimeError):
        async with open_dbus_router() as bus:
            await Proxy(message_bus, bus).AddMatch(changed)
            with bus.filter(changed) as changes:
                while True:
                    reply = await bus.send_and_get_reply(new_method_call(portal, "Read", "ss", _COLOUR_SCHEME))
                    if reply.header.message_type is MessageType.method_return:
                        [value] = reply.body
                        while isinstance(value, tuple):  # A variant, which some portals wrap in another.
                            _, value = value
                        yield value == _PREFERS_DARK
                    await changes.get()
