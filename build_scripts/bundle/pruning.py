"""Removes what is never loaded. It goes by rules and not by tracing a run, so it holds for code that comes later."""

import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

_STANDARD = "config-*", "ensurepip", "idlelib", "lib2to3", "pydoc_data", "test", "tkinter", "turtledemo", "venv"
# Obsolete, or for a terminal or a window of their own.
_EXTENSIONS = "_crypt.*", "_curses*", "_test*", "_tkinter*", "nis.*", "readline.*"
_IN_ANY_WHEEL = "**/*.pyi", "**/*.pxd", "**/*.pyx", "**/*.h", "**/*.a", "*/**/tests", "bin"
_IN_ONE_WHEEL = (
    # It installs the host, which is here already.
    "rattler",
    "py_rattler-*",
    # The C API, of which the Python module has its own copy, and tools for making models.
    "onnxruntime/capi/libonnxruntime.so*",
    "onnxruntime/quantization",
    "onnxruntime/tools",
    "onnxruntime/transformers",
    # Conda's way to a folder of packages that the bundle does not have.
    "conda-site.pth",
    # For Windows.
    "OpenGL/DLLS",
)
_IN_CEFPYTHON = "cefpython_py[23][4-6].so", "cefpython_py27.so", "examples", "debug.log", "libwidevine*", "swiftshader"
# Opened by name while the host runs, so that no file says that it needs them.
_OPENED_BY_THE_HOST = "libfreebl*.so", "libnssckbi.so", "libnssdbm3.so", "libsoftokn3.so", "libX11.so.6"
_GLIBC = re.compile(r"(ld-linux-x86-64|lib(c|dl|m|mvec|pthread|resolv|rt|util))\.so\.\d")


def prune_python(prefix: Path, site: Path) -> None:
    _remove(site, _IN_ANY_WHEEL + _IN_ONE_WHEEL)
    if hooks := list(site.glob("*.pth")):
        raise SystemExit(f"The bundle's Python runs no .pth files, and a dependency has brought {hooks}.")
    _prune_conda(prefix, site.parent, ["bin/python3", "ssl/cacert.pem"])


def prune_host(prefix: Path) -> None:
    standard = prefix / "lib/python3.7"
    _remove(standard / "site-packages/cefpython3", _IN_CEFPYTHON)
    # Chromium's own words are never shown: there are no menus or dialogs.
    _remove(standard / "site-packages/cefpython3/locales", ["[!e]*", "e[!n]*"])
    _remove(standard, ["distutils", "site-packages/*/data"])
    data = "share/alsa", "share/X11/locale", "fonts/DejaVuSans.ttf", "fonts/Inconsolata*"
    _prune_conda(prefix, standard, ["bin/python3.7", *data, *(f"lib/{name}" for name in _OPENED_BY_THE_HOST)])


def strip(prefix: Path) -> None:
    """Never for wheels with libraries of their own: `strip` damages what auditwheel has patched."""
    for file in _binaries([prefix]):
        if not file.is_symlink():
            # Into a new file, since this one is a hard link into conda's cache.
            stripped = file.with_name(f"{file.name}.stripped")
            subprocess.run(["strip", "--strip-unneeded", "-o", stripped, file], check=True)
            stripped.replace(file)


def _prune_conda(prefix: Path, standard: Path, patterns: list[str]) -> None:
    """Keeps Python's library, what the patterns name, and the shared libraries that those link to."""
    _remove(standard, [*_STANDARD, "**/__pycache__"])
    _remove(standard / "lib-dynload", _EXTENSIONS)
    kept = {standard, prefix / "conda-meta", *(path for pattern in patterns for path in prefix.glob(pattern))}
    kept |= _linked(_binaries(kept), prefix / "lib")
    for path in kept:
        if path.is_symlink():
            path.resolve().replace(path)
    _keep_only(prefix, kept)


def _linked(binaries: list[Path], libraries: Path) -> set[Path]:
    """Fails if any would have to come from a system that has only glibc."""
    beside = {file.name for file in binaries}
    found: set[Path] = set()
    while binaries:
        headers = subprocess.run(["objdump", "-p", *binaries], check=True, capture_output=True, text=True).stdout
        names = {name for name in re.findall(r"NEEDED\s+(\S+)", headers) if not _GLIBC.fullmatch(name)}
        binaries = list({libraries / name for name in names - beside} - found)
        if missing := [file.name for file in binaries if not file.exists()]:
            raise SystemExit(f"The bundle would lack {missing}. Add their packages in build_scripts/lock_host.py.")
        found.update(binaries)
    return found


def _binaries(places: Iterable[Path]) -> list[Path]:
    def is_binary(path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(4) == b"\x7fELF"

    return [path for place in places for path in (place, *place.rglob("*")) if path.is_file() and is_binary(path)]


def _keep_only(folder: Path, kept: set[Path]) -> None:
    for path in set(folder.iterdir()) - kept:
        _keep_only(path, kept) if any(path in one.parents for one in kept) else _delete(path)


def _remove(folder: Path, patterns: Iterable[str]) -> None:
    for path in [path for pattern in patterns for path in folder.glob(pattern)]:
        _delete(path)


def _delete(path: Path) -> None:
    shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink(missing_ok=True)
