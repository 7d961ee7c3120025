"""Decodes take large buffers on several threads, and glibc would keep each thread's for ever."""

import ctypes
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


def share_between_threads() -> None:
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def give_back() -> None:
    if _GLIBC:
        _GLIBC.malloc_trim(0)
