"""The files that an agent reads and writes through Yuu. None is outside its folder."""

import os

from yuu_shell.plans.folder import inside
from yuu_shell.private_files import replace_file
from yuu_shell.problem import Problem
from yuu_shell.user_files import read_file


def read(folder: str, name: str) -> str | None:
    """As it is, with its own line ends. None if there is no such file."""
    path = inside(folder, name)
    try:
        return read_file(path).decode() if os.path.lexists(path) else None
    except UnicodeDecodeError as error:
        raise Problem(f"{name} is not UTF-8 text.") from error


def write(folder: str, name: str, text: str) -> None:
    path, data = inside(folder, name), text.encode()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Problem(f"Could not write {name}: {error.strerror}.") from error
    replace_file(path, data)
