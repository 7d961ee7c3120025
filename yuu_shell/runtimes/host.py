"""The host's runtime: Python 3.7 and Chromium's libraries from conda-forge, and the cefpython3 wheel."""

import asyncio
import hashlib
import platform
import sys
import zipfile
from functools import partial
from pathlib import Path

import msgspec

from yuu_shell import folders
from yuu_shell.runtimes.downloads import (
    Meter,
    Progress,
    RemoteFile,
    Report,
    fetch,
    install_once,
    installed,
    unreachable,
)

LOCK = Path(__file__).with_name("host.lock")
FOLDER_NAME = f"host-{hashlib.sha256(LOCK.read_bytes()).hexdigest()[:8]}"
SUPPORTED = sys.platform == "linux" and platform.machine() == "x86_64"
_LABEL = "the window's runtime"


class HostLock(msgspec.Struct):
    wheel: RemoteFile
    conda: list[RemoteFile]


def installed_runtime() -> Path | None:
    return folders.BUNDLE / "host" if folders.BUNDLE else installed(FOLDER_NAME)


def host_runtime(report: Report) -> Path:
    return installed_runtime() or install_once(FOLDER_NAME, _LABEL, report, partial(build_runtime, report=report))


def build_runtime(scratch: Path, prefix: Path, report: Report, as_if_at: Path | None = None) -> None:
    lock = msgspec.json.decode(LOCK.read_bytes(), type=HostLock)
    asyncio.run(install_conda(lock.conda, scratch / "conda", prefix, report, as_if_at))
    fetch([lock.wheel], scratch, "the window's browser", report)
    report(Progress(f"Unpacking {_LABEL}"))
    site = prefix / "lib/python3.7/site-packages"
    with zipfile.ZipFile(scratch / lock.wheel.name) as wheel:
        wheel.extractall(site)
    (site / "cefpython3/subprocess").chmod(0o755)


async def install_conda(
    packages: list[RemoteFile], cache: Path, prefix: Path, report: Report, as_if_at: Path | None = None
) -> None:
    """Conda's libraries have their prefix written into them. `as_if_at` has another written in its place."""
    import rattler
    from rattler.exceptions import InstallerError

    meter = Meter(_LABEL, sum(package.size for package in packages), report)
    arrived: list[int] = []

    class Reporter(rattler.InstallerReporter):
        def on_download_start(self, cache_entry: int) -> int:
            arrived.append(0)
            return len(arrived) - 1

        def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
            arrived[download_idx] = progress
            meter.show(sum(arrived))

    def record(package: RemoteFile) -> rattler.RepoDataRecord:
        channel, subdir, _ = package.url.rsplit("/", 2)
        name, version, build = package.name.removesuffix(".conda").removesuffix(".tar.bz2").rsplit("-", 2)
        about = rattler.PackageRecord(
            name, version, rattler.BuildString(build), 0, subdir, sha256=bytes.fromhex(package.sha256)
        )
        return rattler.RepoDataRecord(about, package.name, package.url, channel)

    try:
        reporter = Reporter()  # type: ignore[abstract]  # Its other methods are optional.
        await rattler.install(
            [record(p) for p in packages],
            prefix,
            cache_dir=cache,
            reporter=reporter,
            alternative_target_prefix=as_if_at,
        )
    except InstallerError as error:
        raise unreachable(_LABEL, str(error).splitlines()[0]) from error
