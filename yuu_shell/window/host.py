"""The shell's end of the cefpython3 host in `native_bridge`."""

from collections.abc import Callable
from pathlib import Path
from typing import IO, Literal

import msgspec

from yuu_shell import folders
from yuu_shell.children import Child

PageName = Literal["canvas", "dictation"]

_ALWAYS = {
    # This gives the microphone to every page. The canvas's server takes it away again, by a header.
    "enable-media-stream": "",
    "allow-loopback-in-peer-connection": "",
    "no-proxy-server": "",
    "disable-spell-checking": "",
    "disable-background-networking": "",
    "disable-background-timer-throttling": "",
    "disable-component-update": "",
    "disable-extensions": "",
    "disable-pdf-extension": "",
    "disable-gpu-shader-disk-cache": "",
}
_SOFTWARE = {"disable-gpu": "", "disable-gpu-compositing": "", "disable-software-rasterizer": ""}


class _Message(msgspec.Struct, frozen=True, tag=str.lower):
    pass


class Start(_Message, frozen=True):
    switches: dict[str, str]
    width: int
    height: int


class Load(_Message, frozen=True):
    """From then on, that browser may be at this address and no other."""

    page: PageName
    url: str


class Execute(_Message, frozen=True):
    page: PageName
    script: str


class Raise(_Message, frozen=True):
    pass


class Title(_Message, frozen=True):
    page: PageName
    text: str


class Link(_Message, frozen=True):
    """The user clicked it."""

    url: str


class Refused(_Message, frozen=True):
    page: PageName
    what: Literal["navigation", "request", "popup"]


class Crashed(_Message, frozen=True):
    page: PageName


class Closed(_Message, frozen=True):
    pass


HostSaid = Title | Link | Refused | Crashed | Closed


def start_message(gpu: bool, width: float, height: float) -> Start:
    return Start(_ALWAYS | ({} if gpu else _SOFTWARE), round(width), round(height))


def host_python(runtime: Path) -> list[str]:
    # -E and -s keep the user's own Python set-up away from this old interpreter.
    return [str(runtime / "bin/python3.7"), "-EsBu"]


def host_environment(runtime: Path) -> dict[str, str]:
    """The runtime's libraries, with the system's fonts."""
    fonts = {"FONTCONFIG_PATH": "/etc/fonts"} if Path("/etc/fonts/fonts.conf").exists() else {}
    return {"LD_LIBRARY_PATH": str(runtime / "lib"), **fonts}


def host_process(runtime: Path, hear: Callable[[HostSaid], None], log: IO[bytes] | None) -> Child[HostSaid]:
    command = [*host_python(runtime), str(folders.NATIVE_BRIDGE / "host.py")]
    return Child[HostSaid](command, msgspec.json.Decoder(HostSaid), hear, log, host_environment(runtime))
