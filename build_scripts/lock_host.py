"""Pins the host's runtime anew in yuu_shell/runtimes/host.lock or, given `python`, the packaged binary's Python."""

import asyncio
import configparser
import re
import sys
import urllib.request
from pathlib import Path

import msgspec
import rattler
from bundle.parts import VERSION

from yuu_shell.runtimes.downloads import RemoteFile
from yuu_shell.runtimes.host import LOCK, HostLock

X11 = ("scrnsaver", "tst", "composite", "cursor", "damage", "randr", "i")
SPECS = ["python 3.7.*", "gtk2", "nss", "nspr", "alsa-lib", "dbus", "libcups", *(f"xorg-libx{name}" for name in X11)]
PYTHON = [f"python {VERSION}.*", "libstdcxx"]
OLDEST_SYSTEM = {"__glibc": "2.28", "__linux": "4", "__unix": "0"}


def conda_packages(specs: list[str]) -> list[RemoteFile]:
    system = [
        rattler.GenericVirtualPackage(rattler.PackageName(n), rattler.Version(v), rattler.BuildString("0"))
        for n, v in OLDEST_SYSTEM.items()
    ]
    records = asyncio.run(rattler.solve(["conda-forge"], specs, virtual_packages=system))
    files = [RemoteFile(r.url, r.size or 0, (r.sha256 or b"").hex()) for r in records]
    return sorted(files, key=lambda file: file.name)


def cefpython_wheel() -> RemoteFile:
    setup = configparser.ConfigParser()
    setup.read(Path(__file__).parent.parent / "setup.cfg")
    name, version = setup["options.extras_require"]["host"].strip().split("==")
    with urllib.request.urlopen(f"https://pypi.org/simple/{name}/") as index:
        link = rf'"([^"]+/{name}-{version}-[^"]+manylinux1_x86_64.whl)#sha256=(\w+)"'
        [(url, digest)] = re.findall(link, index.read().decode())
    with urllib.request.urlopen(url) as wheel:
        return RemoteFile(url, len(wheel.read()), digest)


def write(path: Path, lock: object) -> None:
    path.write_bytes(msgspec.json.encode(lock).replace(b'{"url"', b'\n{"url"') + b"\n")


if __name__ == "__main__":
    if sys.argv[1:] == ["python"]:
        write(Path(__file__).parent / "bundle/python.lock", conda_packages(PYTHON))
    else:
        write(LOCK, HostLock(cefpython_wheel(), conda_packages(SPECS)))
