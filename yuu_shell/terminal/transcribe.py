"""`yuu transcribe`."""

import functools
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from yuu_shell.dictation.files import transcribe_file
from yuu_shell.dictation.recogniser import Recogniser, load_recogniser
from yuu_shell.folders import Home
from yuu_shell.problem import Problem
from yuu_shell.settings import read_settings
from yuu_shell.terminal.printing import Steps, show, show_json, tell


def transcribe(options: Namespace) -> None:
    """A file that fails still gets its line, an empty one, so that lines and files stay paired."""
    read, failures = file_transcriber(options.home), []
    for path in options.files:
        try:
            line = {"file": str(path), "text": read(path)}
        except Problem as problem:
            if len(options.files) == 1:
                raise
            tell(f"yuu: {problem}")
            failures.append(path)
            line = {"file": str(path), "text": "", "error": str(problem)}
        show_json(line) if options.json else show(line["text"])
    if failures:
        raise Problem(f"{len(failures)} of {len(options.files)} files could not be transcribed.")


def file_transcriber(home: Home) -> Callable[[Path], str]:
    """The model is fetched and loaded when a file first turns out to have speech in it."""
    settings = read_settings(home.config).speech

    @functools.cache
    def recogniser() -> Recogniser:
        steps = Steps()
        try:
            return load_recogniser(settings, steps.report)
        finally:
            steps.end()

    return lambda path: transcribe_file(path, recogniser)
