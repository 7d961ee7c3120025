"""Reads the name of the display's GL renderer, in a process of its own, since a bad driver crashes it."""

import asyncio
import ctypes
import re
from contextlib import suppress

from yuu_shell.children import python_module

_PATIENCE = 10
_SOFTWARE = re.compile(r"llvmpipe|softpipe|swrast|swiftshader|software|svga3d", re.IGNORECASE)


def is_hardware(renderer: str) -> bool:
    """Through a software renderer, Chromium's GPU path draws ten times slower than its own software path."""
    return bool(renderer) and not _SOFTWARE.search(renderer)


async def read_renderer() -> str:
    """Empty if there is none to be had."""
    probe = await asyncio.create_subprocess_exec(
        *python_module(__name__), stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.DEVNULL
    )
    try:
        output, _ = await probe.communicate()
    finally:
        with suppress(ProcessLookupError):
            probe.kill()
        await probe.wait()
    return output.decode(errors="replace").strip() if probe.returncode == 0 else ""


def _ask_the_driver() -> str:
    from OpenGL import GLX
    from OpenGL.raw.GL.VERSION.GL_1_0 import GL_RENDERER, glGetString
    from OpenGL.raw.GLX._types import Display

    def attributes(*values: int) -> ctypes.Array[ctypes.c_int]:
        return (ctypes.c_int * (len(values) + 1))(*values)

    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = ctypes.POINTER(Display)
    display = x11.XOpenDisplay(None)
    wanted = attributes(GLX.GLX_DRAWABLE_TYPE, GLX.GLX_PBUFFER_BIT)
    config = GLX.glXChooseFBConfig(display, x11.XDefaultScreen(display), wanted, ctypes.byref(ctypes.c_int()))[0]
    surface = GLX.glXCreatePbuffer(display, config, attributes(GLX.GLX_PBUFFER_WIDTH, 1, GLX.GLX_PBUFFER_HEIGHT, 1))
    context = GLX.glXCreateNewContext(display, config, GLX.GLX_RGBA_TYPE, None, True)
    GLX.glXMakeContextCurrent(display, surface, surface, context)
    return ctypes.string_at(glGetString(GL_RENDERER)).decode()


if __name__ == "__main__":
    import signal

    # The kernel ends a probe that hangs in the driver, whether or not the shell is still there to.
    signal.alarm(_PATIENCE)
    print(_ask_the_driver())
