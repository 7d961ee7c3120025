"""The two large parts, which are built again only when what they are made from has changed."""

import asyncio
import configparser
import hashlib
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import msgspec

from bundle import licences, pruning
from yuu_shell.runtimes import host
from yuu_shell.runtimes.downloads import RemoteFile

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
CACHE = ROOT / "build/package"
VERSION = (ROOT / ".python-version").read_text().strip()
SITE = f"lib/python{VERSION}/site-packages"
UV = sys.executable, "-m", "uv", "--quiet"
# Conda's libraries look for settings under their prefix, so it must be one that only root can make.
_NOWHERE = Path("/opt/yuu")
_CONSTRAINTS = HERE.parent / "constraints.txt"


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def compile_python(python: Path, folder: Path) -> None:
    """A read-only folder cannot be compiled later. Unchecked, the result survives any copying."""
    options = "-qf", "-j2", "--invalidation-mode=unchecked-hash", "-d", folder.name
    run(python, "-IB", "-m", "compileall", *options, folder)


def python_part() -> Path:
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    wanted, lock = setup["options"]["install_requires"].strip(), (HERE / "python.lock").read_text()

    def build(prefix: Path, texts: Path) -> None:
        packages = msgspec.json.decode(lock, type=list[RemoteFile])
        asyncio.run(host.install_conda(packages, CACHE / "conda", prefix, lambda _: None, _NOWHERE))
        python = prefix / "bin/python3"
        (prefix / f"bin/python{VERSION}").replace(python)
        pruning.strip(prefix)
        oldest = "--python-platform=x86_64-manylinux_2_28", "--only-binary=:all:", "--link-mode=copy"
        run(
            *UV,
            "pip",
            "install",
            "--python",
            python,
            "--target",
            prefix / SITE,
            *oldest,
            "-c",
            _CONSTRAINTS,
            *wanted.splitlines(),
        )
        pruning.prune_python(prefix, prefix / SITE)
        licences.of_conda(prefix, texts)
        licences.of_wheels(prefix / SITE, texts)
        compile_python(python, (prefix / SITE).parent)
        # With this file Python is isolated, in every child too: no variable or package of the user's reaches it.
        paths = Path(SITE).parent, Path(SITE).with_name("lib-dynload"), SITE
        python.with_suffix("._pth").write_text("".join(f"../{path}\n" for path in paths))

    return _cached("python", wanted + lock + _CONSTRAINTS.read_text(), build)


def host_part() -> Path:
    def build(prefix: Path, texts: Path) -> None:
        host.build_runtime(CACHE, prefix, lambda _: None, _NOWHERE)
        pruning.prune_host(prefix)
        pruning.strip(prefix)
        (prefix / "etc/fonts").mkdir(parents=True)
        shutil.copy(HERE / "fonts.conf", prefix / "etc/fonts")
        licences.of_conda(prefix, texts)
        licences.of_wheels(prefix / "lib/python3.7/site-packages", texts)
        compile_python(prefix / "bin/python3.7", prefix / "lib/python3.7")

    return _cached("host", host.FOLDER_NAME + (HERE / "fonts.conf").read_text(), build)


def _cached(name: str, inputs: str, build: Callable[[Path, Path], None]) -> Path:
    recipe = "".join((HERE / f"{module}.py").read_text() for module in ("parts", "pruning", "licences"))
    part = CACHE / name
    stamp = part / hashlib.sha256((inputs + recipe).encode()).hexdigest()
    if not stamp.exists():
        print(f"Building the {name} part", file=sys.stderr)
        shutil.rmtree(part, ignore_errors=True)
        (part / "licences").mkdir(parents=True)
        build(part / "prefix", part / "licences")
        shutil.rmtree(part / "prefix/conda-meta")
        stamp.touch()
    return part
