"""Puts the parts together in dist/yuu, and packs that folder."""

import os
import shutil
import tempfile
from pathlib import Path

from bundle import licences
from bundle.parts import HERE, ROOT, SITE, UV, compile_python, host_part, python_part, run
from yuu_shell import __version__, folders
from yuu_shell.terminal.installing import desktop_entry


def add_yuu(prefix: Path) -> None:
    """By way of its wheel. That is built from a copy, since setuptools never clears what it built before."""
    with tempfile.TemporaryDirectory() as scratch:
        source, installed = Path(scratch, "source"), Path(scratch, "installed")
        leavings = shutil.ignore_patterns(".*", "node_modules", "*.egg-info", "__pycache__", "build", "dist", "tests")
        shutil.copytree(ROOT, source, ignore=leavings)
        run(*UV, "pip", "install", "--no-deps", "--no-cache", "--target", installed, source)
        package = Path(shutil.move(installed / "yuu_shell", prefix / SITE))
    (package / "bundled").touch()
    compile_python(prefix / "bin/python3", package)


def main() -> None:
    parts = {"python": python_part(), "host": host_part()}
    bundle = ROOT / "dist/yuu"
    shutil.rmtree(bundle, ignore_errors=True)
    for name, part in parts.items():
        shutil.copytree(part / "prefix", bundle / name, symlinks=True, copy_function=os.link)
        shutil.copytree(part / "licences", bundle / "licences" / name)
    add_yuu(bundle / "python")
    licences.write_index(bundle / "licences")
    shutil.copy(HERE / "yuu", bundle)
    shutil.copy(folders.ICON, bundle / "yuu.svg")
    shutil.copytree(ROOT / "docs", bundle / "docs")
    (bundle / "yuu.desktop").write_text(desktop_entry(["yuu"]))

    download = bundle.with_name(f"yuu-{__version__}-linux-x86_64.tar.zst")
    anyones = "--sort=name", "--owner=0", "--group=0", "--numeric-owner", "--mode=a+rX,go-w"
    run("tar", *anyones, "--use-compress-program=zstd -7 --long -T0", "-cf", download, "-C", bundle.parent, "yuu")
    unpacked = sum(path.lstat().st_size for path in bundle.rglob("*") if not path.is_dir())
    print(f"{bundle / 'yuu'}: {unpacked / 1e6:.0f} MB in all\n{download}: {download.stat().st_size / 1e6:.0f} MB")


main()
