"""Downloads that are pinned, resume where they stopped, and happen once however many want them."""

import hashlib
import io
import os
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from filelock import FileLock, Timeout

from yuu_shell import folders
from yuu_shell.problem import Problem

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class Progress(msgspec.Struct, frozen=True, tag="progress"):
    """A step of getting something ready. Its total, in bytes, is 0 when there is nothing to count."""

    label: str
    done: int = 0
    total: int = 0


Report = Callable[[Progress], None]


class RemoteFile(msgspec.Struct, frozen=True):
    """A small file that its address already pins needs no size or digest."""

    url: str
    size: int = 0
    sha256: str = ""

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]


class HubModel(msgspec.Struct, frozen=True):
    """One revision of a model on Hugging Face."""

    repository: str
    revision: str
    weights: str
    size: int
    sha256: str
    companions: tuple[str, ...] = ()
    name: str = ""
    """Tells apart the models of a repository that has many."""

    @property
    def folder_name(self) -> str:
        return f"{self.name or self.repository.replace('/', '--')}-{self.revision[:8]}"

    def fetch(self, into: Path, label: str, report: Report) -> None:
        from huggingface_hub import hf_hub_url

        def address(name: str) -> str:
            return hf_hub_url(self.repository, name, revision=self.revision)

        weights = RemoteFile(address(self.weights), self.size, self.sha256)
        fetch([*(RemoteFile(address(name)) for name in self.companions), weights], into, label, report)

    def install(self, label: str, report: Report) -> Path:
        """The folder that has its files as they are, side by side."""

        def build(scratch: Path, folder: Path) -> None:
            self.fetch(scratch, label, report)
            for file in scratch.iterdir():
                file.rename(folder / file.name)

        return install_once(self.folder_name, label, report, build)


class NotHere(Problem):
    pass


_may_download = ContextVar("may_download", default=True)


@contextmanager
def only_what_is_here() -> Iterator[None]:
    """Within this, anything that would have to be downloaded raises `NotHere`."""
    before = _may_download.set(False)
    try:
        yield
    finally:
        _may_download.reset(before)


def installed(name: str) -> Path | None:
    folder = folders.downloads() / name
    return folder if (folder / ".complete").exists() else None


def keep_copilot_with_the_models() -> None:
    """Its SDK has a cache of its own, which a chosen folder of models would leave behind."""
    if os.environ.get("YUU_MODELS"):
        from importlib.metadata import version

        folder = folders.downloads() / f"copilot-{version('github-copilot-sdk')}"
        os.environ.setdefault("COPILOT_CLI_EXTRACT_DIR", str(folder))


def install_once(name: str, label: str, report: Report, build: Callable[[Path, Path], None]) -> Path:
    """The folder `name`, which `build(scratch, folder)` fills unless that was done before.

    The scratch folder outlives an interruption, so that downloads into it resume.
    """
    if found := installed(name):
        return found
    if not _may_download.get():
        raise NotHere(label)
    folder = folders.downloads() / name
    scratch = folder.with_name(f"{name}.partial")
    lock = FileLock(folder.with_name(f"{name}.lock"))
    try:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            report(Progress(f"Waiting for another Yuu to download {label}"))
            lock.acquire()
        if not installed(name):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            scratch.mkdir(exist_ok=True)
            build(scratch, folder)
            (folder / ".complete").touch()
            shutil.rmtree(scratch)
    except OSError as error:
        raise Problem(
            f"Could not store {label} in {folder.parent}: {error.strerror or error}. "
            "Make sure that the folder is writable and has room, then try again. "
            "For a machine that is offline, `yuu doctor --fetch` on another fills it."
        ) from error
    finally:
        lock.release()
    return folder


class Meter:
    """Reports bytes as they arrive, at a rate that a reader can follow."""

    def __init__(self, label: str, total: int, report: Report) -> None:
        self._label, self._total, self._report = f"Downloading {label}", total, report
        self._shown = 0.0

    def show(self, done: int) -> None:
        if time.monotonic() - self._shown > 0.1:
            self._shown = time.monotonic()
            self._report(Progress(self._label, min(done, self._total), self._total))


class _MeteredFile(io.FileIO):
    def __init__(self, path: Path, meter: Meter) -> None:
        super().__init__(path, "ab")
        self._meter = meter

    def write(self, data: ReadableBuffer, /) -> int:
        written = super().write(data)
        self._meter.show(self.tell())
        return written


def fetch(files: Sequence[RemoteFile], into: Path, label: str, report: Report) -> None:
    # hf_hub_download starts from nothing after an interruption; the function beneath it can resume.
    import httpx2
    from huggingface_hub import constants, logging
    from huggingface_hub.file_download import http_get
    from huggingface_hub.utils.tqdm import disable_progress_bars

    disable_progress_bars()
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    constants.DOWNLOAD_CHUNK_SIZE = 1 << 18
    meter = Meter(label, sum(file.size for file in files), report)
    meter.show(0)
    for file in files:
        path = into / file.name
        if not file.size:
            path.unlink(missing_ok=True)
        with _MeteredFile(path, meter) as sink:
            try:
                http_get(file.url, sink, resume_size=sink.tell(), expected_size=file.size or None)
            except httpx2.HTTPError as error:
                response = getattr(error, "response", None)
                raise unreachable(label, f"HTTP {response.status_code}" if response else error) from error
            except OSError as error:
                if error.errno:
                    raise
                # A whole answer of the wrong size, such as a network's sign-in page. It must not be resumed.
                path.unlink()
                raise unreachable(label, "something else came in its place") from error
        if file.sha256 and _digest(path) != file.sha256:
            path.unlink()
            raise Problem(f"The download of {label} arrived damaged and was discarded. Try again.")


def unreachable(label: str, cause: object) -> Problem:
    return Problem(f"Could not download {label} ({cause}). Check the network connection and try again.")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
