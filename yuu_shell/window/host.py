"""The shell's end of the cefpython3 host in `native_bridge`."""

from pathlib import Path
from typing import IO, Literal, NamedTuple

import msgspec

from yuu_shell import folders
from yuu_shell.children import Child
from yuu_shell.runtimes.host import installed_runtime
from yuu_shell.window.gl_probe import is_hardware

PageName = Literal["canvas", "dictation"]

_ALWAYS = (
    # This gives the microphone to every page. The canvas's server takes it away again, by a header.
    "enable-media-stream",
    "allow-loopback-in-peer-connection",
    "no-proxy-server",
    "disable-spell-checking",
    "disable-background-networking",
    "disable-background-timer-throttling",
    "disable-component-update",
    "disable-extensions",
    "disable-pdf-extension",
    "disable-gpu-shader-disk-cache",
)
_SOFTWARE = ("disable-gpu", "disable-gpu-compositing", "disable-software-rasterizer")


class _Message(msgspec.Struct, frozen=True, tag=str.lower):
    pass


class Load(_Message, frozen=True):
    """From then on, that browser may be at this address and no other."""

    page: PageName
    url: str
    width: int
    height: int
    place: tuple[int, int] | None = None
    maximised: bool = False


class Icon(_Message, frozen=True):
    side: int
    pixels: list[int]
    """Each is ARGB."""


class Execute(_Message, frozen=True):
    page: PageName
    script: str


class Raise(_Message, frozen=True):
    pass


class Title(_Message, frozen=True):
    page: PageName
    text: str


class Link(_Message, frozen=True):
    """The user clicked it or, if it is a file's, dropped it on the window."""

    url: str


class Refused(_Message, frozen=True):
    page: PageName
    what: Literal["navigation", "request", "popup"]


class Crashed(_Message, frozen=True):
    page: PageName


class Moved(_Message, frozen=True):
    place: tuple[int, int]
    maximised: bool


class Closed(_Message, frozen=True):
    pass


HostSaid = Title | Link | Refused | Crashed | Moved | Closed


def host_python(runtime: Path) -> list[str]:
    # -E and -s keep the user's own Python set-up away from this old interpreter.
    return [str(runtime / "bin/python3.7"), "-EsBu"]


def host_environment(runtime: Path) -> dict[str, str]:
    """The runtime's libraries, with the system's fonts. They find their data wherever the runtime has been moved."""
    fonts = "/etc/fonts" if Path("/etc/fonts/fonts.conf").exists() else str(runtime / "etc/fonts")
    places = {"LD_LIBRARY_PATH": "lib", "XLOCALEDIR": "share/X11/locale", "ALSA_CONFIG_DIR": "share/alsa"}
    own = {name: str(runtime / place) for name, place in places.items()}
    # glibc would give each of Chromium's threads a heap of its own, and keep what each once needed.
    return {**own, "FONTCONFIG_PATH": fonts, "FONTCONFIG_FILE": f"{fonts}/fonts.conf", "MALLOC_ARENA_MAX": "1"}


def host_command(runtime: Path, gpu: bool) -> list[str]:
    switches = _ALWAYS + (() if gpu else _SOFTWARE)
    return [*host_python(runtime), str(folders.NATIVE_BRIDGE / "host.py"), *switches]


class Host(NamedTuple):
    process: Child[HostSaid]
    runtime: Path
    gpu: bool


def new_host(runtime: Path, renderer: str, log: IO[bytes]) -> Host:
    gpu, decoder = is_hardware(renderer), msgspec.json.Decoder(HostSaid)
    process = Child[HostSaid](host_command(runtime, gpu), decoder, lambda _: None, log, host_environment(runtime))
    return Host(process, runtime, gpu)


async def head_start(renderer_file: Path, log: IO[bytes]) -> Host | None:
    """Chromium starts while the shell is still loading. Until a probe has found a GPU, it draws in software."""
    if not (runtime := installed_runtime()):
        return None
    host = new_host(runtime, renderer_file.read_text(errors="replace") if renderer_file.exists() else "", log)
    await host.process.spawn()
    return host
