"""`yuu transcribe`."""

import gc
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from yuu_shell.dictation.files import Recordings
from yuu_shell.folders import Home
from yuu_shell.problem import Problem
from yuu_shell.settings import read_settings
from yuu_shell.terminal.printing import Steps, show, show_json, tell

_WORTH_A_BAR = 60


def transcribe(options: Namespace) -> None:
    """A file that fails still gets its line, an empty one, so that lines and files stay paired."""
    failures = 0
    for result, path in zip(_results(options.home, options.files), options.files, strict=True):
        if isinstance(result, Problem) and len(options.files) == 1:
            raise result
        line = {"file": str(path), "text": result}
        if isinstance(result, Problem):
            tell(f"yuu: {result}")
            failures += 1
            line |= {"text": "", "error": str(result)}
        elif not result:
            tell(f"No speech was heard in {path}.")
        show_json(line) if options.json else show(str(line["text"]))
    # Python's last look through all that was imported would take a tenth of a short clip's time.
    gc.freeze()
    if failures:
        raise Problem(f"{failures} of {len(options.files)} files could not be transcribed.")


def transcript(home: Home, path: Path) -> str:
    [result] = _results(home, [path])
    if isinstance(result, Problem):
        raise result
    return result


def _results(home: Home, paths: Sequence[Path]) -> Iterator[str | Problem]:
    fetching, reading = Steps(), Steps(in_seconds=True)

    def progress(done: float, total: float) -> None:
        if total >= _WORTH_A_BAR:
            reading.show("Transcribing", round(min(done, total)), round(total))

    with closing(Recordings(paths, read_settings(home.config).speech, fetching.report)) as recordings:
        try:
            for result in recordings.transcribe(progress):
                reading.end()
                yield result
        finally:
            fetching.end()
            reading.end()
