"""What cefpython3 does not tell the window manager, or ask of the display."""

from __future__ import annotations

import ctypes
import os
import re
from contextlib import contextmanager
from typing import Callable, Iterator, Sequence

_xlib = ctypes.CDLL("libX11.so.6")
_xlib.XOpenDisplay.restype = ctypes.c_void_p
_xlib.XInternAtom.restype = _xlib.XDefaultRootWindow.restype = ctypes.c_ulong
_xlib.XResourceManagerString.restype = ctypes.c_char_p

_SMALLEST = (680, 420)
_TITLE_BAR = 40
_HAS_POSITION, _HAS_MIN_SIZE, _HAS_GRAVITY, _STATIC_GRAVITY = 1 << 2, 1 << 4, 1 << 9, 10
_MOVES_AND_PROPERTIES = (1 << 17) | (1 << 22)
_CARDINAL = 6
_MAXIMISED = b"_NET_WM_STATE_MAXIMIZED_VERT", b"_NET_WM_STATE_MAXIMIZED_HORZ"
_CLIENT_MESSAGE = 33
_TO_WINDOW_MANAGER = (1 << 19) | (1 << 20)
_FROM_PAGER = 2


class _SizeHints(ctypes.Structure):
    _fields_ = (
        ("flags", ctypes.c_long),
        ("unused", ctypes.c_int * 4),
        ("sizes", ctypes.c_int * 12),
        ("gravity", ctypes.c_int),
    )


class _ClientMessage(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_int),
        ("serial", ctypes.c_ulong),
        ("send_event", ctypes.c_int),
        ("display", ctypes.c_void_p),
        ("window", ctypes.c_ulong),
        ("message_type", ctypes.c_ulong),
        ("format", ctypes.c_int),
        ("data", ctypes.c_long * 24),
    )


@contextmanager
def _display() -> Iterator[ctypes.c_void_p]:
    display = ctypes.c_void_p(_xlib.XOpenDisplay(None))
    if not display:
        raise OSError("the display cannot be opened")
    try:
        yield display
    finally:
        _xlib.XCloseDisplay(display)


def display_scale() -> float:
    """Desktops announce it as a resolution, of which 96 is 100%. GDK_SCALE, where it is set, overrides that."""
    if os.environ.get("GDK_SCALE", "") in ("1", "2", "3", "4"):
        return int(os.environ["GDK_SCALE"])
    with _display() as display:
        dpi = re.search(rb"^Xft\.dpi:\s*(\d+)", _xlib.XResourceManagerString(display) or b"", re.MULTILINE)
    return min(4, max(1, int(dpi[1]) / 96)) if dpi else 1


def work_area() -> list[int]:
    """Left, top, width and height of what the desktop's panels leave free."""
    with _display() as display:
        root = _xlib.XDefaultRootWindow(display)
        whole = [0, 0, _xlib.XDisplayWidth(display, 0), _xlib.XDisplayHeight(display, 0)]
        return _numbers(display, root, b"_NET_WORKAREA")[:4] or whole


def fitted(place: Sequence[int] | None, size: Sequence[int], scale: float) -> list[int]:
    """The edges of such a window, kept whole on a screen that may have shrunk since."""
    left, top, free_width, free_height = work_area()
    x, y = place or (left, top)
    width, height = min(size[0], free_width), min(size[1], free_height - round(_TITLE_BAR * scale))
    x, y = max(left, min(x, left + free_width - width)), max(top, min(y, top + free_height - height))
    return [x, y, x + width, y + height]


def describe(window: int, scale: float) -> None:
    """Its class, which docks group it by, and its smallest size. Its place is that of its inside, not of its frame."""
    with _display() as display:
        _xlib.XSetClassHint(display, ctypes.c_ulong(window), (ctypes.c_char_p * 2)(b"yuu", b"Yuu"))
        smallest = tuple(round(side * scale) for side in _SMALLEST)
        hints = _SizeHints(flags=_HAS_POSITION | _HAS_MIN_SIZE | _HAS_GRAVITY, sizes=smallest, gravity=_STATIC_GRAVITY)
        _xlib.XSetWMNormalHints(display, ctypes.c_ulong(window), ctypes.byref(hints))


def set_icon(window: int, side: int, pixels: Sequence[int]) -> None:
    with _display() as display:
        data = (ctypes.c_ulong * (len(pixels) + 2))(side, side, *pixels)
        name, kind = ctypes.c_ulong(_atom(display, b"_NET_WM_ICON")), ctypes.c_ulong(_CARDINAL)
        _xlib.XChangeProperty(display, ctypes.c_ulong(window), name, kind, 32, 0, data, len(data))


def follow(window: int, moved: Callable[[int, int, bool], None]) -> None:
    """Reports where it is and whether it is maximised, each time that changes. It never returns."""
    with _display() as display:
        own, root = ctypes.c_ulong(window), ctypes.c_ulong(_xlib.XDefaultRootWindow(display))
        _xlib.XSelectInput(display, own, ctypes.c_long(_MOVES_AND_PROPERTIES))
        maximised = {_atom(display, name) for name in _MAXIMISED}
        x, y, child, event, last = ctypes.c_int(), ctypes.c_int(), ctypes.c_ulong(), (ctypes.c_long * 24)(), None
        while True:
            if _xlib.XTranslateCoordinates(display, own, root, 0, 0, *map(ctypes.byref, (x, y, child))):
                now = x.value, y.value, maximised <= set(_numbers(display, window, b"_NET_WM_STATE"))
                if now != last:
                    moved(*now)
                last = now
            _xlib.XNextEvent(display, event)


def activate(window: int) -> None:
    with _display() as display:
        _ask(display, window, b"_NET_ACTIVE_WINDOW", _FROM_PAGER)


def maximise(window: int) -> None:
    with _display() as display:
        _ask(display, window, b"_NET_WM_STATE", True, *(_atom(display, name) for name in _MAXIMISED))


def _ask(display: ctypes.c_void_p, window: int, kind: bytes, *data: int) -> None:
    event = _ClientMessage(_CLIENT_MESSAGE, window=window, message_type=_atom(display, kind), format=32, data=data)
    root = ctypes.c_ulong(_xlib.XDefaultRootWindow(display))
    _xlib.XSendEvent(display, root, False, ctypes.c_long(_TO_WINDOW_MANAGER), ctypes.byref(event))


def _atom(display: ctypes.c_void_p, name: bytes) -> int:
    return int(_xlib.XInternAtom(display, name, False))


def _numbers(display: ctypes.c_void_p, window: int, name: bytes) -> list[int]:
    """The start of a property. Empty if it is not set."""
    kind, bits, count, left = ctypes.c_ulong(), ctypes.c_int(), ctypes.c_ulong(), ctypes.c_ulong()
    data, first, most, any_kind = ctypes.POINTER(ctypes.c_long)(), ctypes.c_long(0), ctypes.c_long(32), ctypes.c_ulong()
    asked = ctypes.c_ulong(window), ctypes.c_ulong(_atom(display, name)), first, most, False, any_kind
    _xlib.XGetWindowProperty(display, *asked, *map(ctypes.byref, (kind, bits, count, left, data)))
    numbers = list(data[: count.value]) if bits.value == 32 else []
    _xlib.XFree(data)
    return numbers
