"""What cefpython3 does not tell the window manager, or ask of the display."""

from __future__ import annotations

import ctypes
import os
import re
from contextlib import contextmanager
from typing import Iterator

_xlib = ctypes.CDLL("libX11.so.6")
_xlib.XOpenDisplay.restype = ctypes.c_void_p
_xlib.XInternAtom.restype = _xlib.XDefaultRootWindow.restype = ctypes.c_ulong
_xlib.XResourceManagerString.restype = ctypes.c_char_p

_SMALLEST = (680, 420)
_HAS_MIN_SIZE = 1 << 4
_CLIENT_MESSAGE = 33
_TO_WINDOW_MANAGER = (1 << 19) | (1 << 20)
_FROM_PAGER = 2


class _SizeHints(ctypes.Structure):
    _fields_ = (("flags", ctypes.c_long), ("unused", ctypes.c_int * 4), ("sizes", ctypes.c_int * 13))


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
        raise OSError("The display cannot be opened")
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


def describe(window: int, scale: float) -> None:
    """Its class, which docks group it by, and its smallest size."""
    with _display() as display:
        _xlib.XSetClassHint(display, ctypes.c_ulong(window), (ctypes.c_char_p * 2)(b"yuu", b"Yuu"))
        hints = _SizeHints(flags=_HAS_MIN_SIZE, sizes=tuple(round(side * scale) for side in _SMALLEST))
        _xlib.XSetWMNormalHints(display, ctypes.c_ulong(window), ctypes.byref(hints))


def activate(window: int) -> None:
    with _display() as display:
        kind = _xlib.XInternAtom(display, b"_NET_ACTIVE_WINDOW", False)
        event = _ClientMessage(_CLIENT_MESSAGE, window=window, message_type=kind, format=32, data=(_FROM_PAGER,))
        root = ctypes.c_ulong(_xlib.XDefaultRootWindow(display))
        _xlib.XSendEvent(display, root, False, ctypes.c_long(_TO_WINDOW_MANAGER), ctypes.byref(event))
