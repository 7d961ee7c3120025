"""Lists, reads and searches an attached folder, and nothing outside it. Each can be slow, and gives bounded text."""

# ruff: noqa: PTH110, PTH112 - os.path answers no where pathlib raises, as for a name that is too long.

import functools
import os
import re
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from yuu_shell.problem import Problem
from yuu_shell.user_files import decode_text

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

MOST_OUTPUT, MOST_LISTED, MOST_HITS, LARGEST_FILE = 12_000, 200, 60, 2 << 20
_LONGEST_LINE, _LONGEST_HIT, _SEARCH_TIME = 2000, 200, 5.0
_Rules = list[tuple[Path, "GitIgnoreSpec"]]
# With no .gitignore too: what is bulk anywhere, and what usually holds a secret.
_ALWAYS = (
    *(".git", ".hg", ".svn", "node_modules", "__pycache__", ".venv", ".mypy_cache", ".tox"),
    *(".env", ".env.*", "!.env.example", ".ssh", ".gnupg", ".aws", ".netrc", "*.pem", "*.key"),
    *(".envrc", ".npmrc", ".pypirc", ".git-credentials", ".pgpass", "id_rsa", "id_ecdsa", "id_ed25519"),
    *("*.p12", "*.pfx", "*.kdbx", "*.tfstate", "*.tfstate.backup"),
)


def inside(folder: Path | str, name: str) -> Path:
    """The real path that a name, relative or absolute, leads to. It need not exist, and is never outside the folder."""
    if not folder:
        raise Problem("No folder is attached. The user can attach one on the plan's card.")
    try:
        root = Path(os.path.realpath(folder))
        path = Path(os.path.realpath(root / name))
        # A loop of links stops the resolving, and leaves the rest of the path unchecked.
        if path.is_relative_to(root) and not any(map(os.path.islink, (path, *path.parents))):
            return path
    except ValueError as error:
        raise Problem(f"{name[:200]!r} is not a path.") from error
    raise Problem(f"{name[:200]} is outside the attached folder. Give a path inside it.")


def list_folder(folder: Path | str, path: str = ".") -> str:
    """A path a line, the nearest first. A folder's ends with a slash."""
    root, start, rules = _opened(folder, path)
    if not start.is_dir():
        raise Problem(f"{path} is a file. Read it instead.")
    found = list(islice(_walk(root, start, rules), MOST_LISTED + 1))
    lines = sorted(_shown(root, one) + "/" * os.path.isdir(one) for one in found[:MOST_LISTED])
    kept = _fitting(lines)
    more = ["There is more. List a folder to see what is in it."] if len(found) > len(kept) else []
    return "\n".join(kept + more) or "It is empty."


def read_file(folder: Path | str, path: str, line: int = 1, count: int = 400) -> str:
    """From that line, each with its number."""
    _, file, _ = _opened(folder, path)
    lines, first = _lines(file, path), max(1, line)
    if first > len(lines):
        return f"{path} has {len(lines):,} lines."
    wanted = enumerate(lines[first - 1 : first - 1 + max(1, count)], first)
    kept = _fitting([f"{n}: {text[:_LONGEST_LINE]}{'…' * (len(text) > _LONGEST_LINE)}" for n, text in wanted])
    following = first + len(kept)
    return "\n".join(
        kept + [f"It has {len(lines):,} lines. Read on from line {following}."] * (following <= len(lines))
    )


def search_folder(folder: Path | str, text: str, path: str = ".") -> str:
    """The lines that have this very text, in any case, as `path:line: text`."""
    if not text.strip():
        raise Problem("There is nothing to search for. Give some text.")
    root, start, rules = _opened(folder, path)
    hits: list[str] = []
    wanted, deadline = text.lower(), time.monotonic() + _SEARCH_TIME
    for file in _walk(root, start, rules) if start.is_dir() else [start]:
        with suppress(Problem):
            for number, line in enumerate(_lines(file, ""), 1):
                if (at := line.lower().find(wanted)) >= 0 and len(hits) <= MOST_HITS:
                    around = line[max(0, at - _LONGEST_HIT // 2) :][:_LONGEST_HIT]
                    hits.append(f"{_shown(root, file)}:{number}: {around.strip()}")
        if len(hits) > MOST_HITS or time.monotonic() > deadline:
            return "\n".join([*_fitting(hits[:MOST_HITS]), "The search stopped early. Narrow the text or the path."])
    kept = _fitting(hits)
    return "\n".join(kept + ["There are more. Narrow the search."] * (len(kept) < len(hits))) or "No file has that."


def _opened(folder: Path | str, name: str) -> tuple[Path, Path, _Rules]:
    """The folder, the path, and the rules of the folders above that."""
    root, path = inside(folder, "."), inside(folder, name)
    if not os.path.exists(path):
        raise Problem(f"There is no {name[:200]}." if os.path.isdir(root) else f"The attached folder {root} is gone.")
    rules = _rules_above(root)
    for step in _steps(root, path):
        rules += _rules_in(step.parent)
        if _ignored(root, step, rules):
            raise Problem(f"{name} is ignored or may hold secrets, so it is not shown.")
    return root, path, rules


@functools.lru_cache(64)
def _spec(*lines: str) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    # Git passes over a line that means nothing, and obeys the rest.
    sound = []
    for line in lines:
        with suppress(ValueError, re.error):
            GitIgnoreSpec.from_lines([line])
            sound.append(line)
    return GitIgnoreSpec.from_lines(sound)


def _rules_in(folder: Path) -> _Rules:
    rules: _Rules = []
    for name in (".git/info/exclude", ".gitignore"):
        with suppress(Problem):
            rules.append((folder, _spec(*_lines(inside(folder, name), ""))))
    return rules


def _rules_above(root: Path) -> _Rules:
    """Those of the repository that the folder is a part of. None if they ignore it whole, since the user chose it."""
    top = next((folder for folder in (root, *root.parents) if os.path.exists(folder / ".git")), root)
    rules: _Rules = []
    for step in _steps(top, root):
        rules += _rules_in(step.parent)
        if _git_ignores(step, rules):
            return []
    return rules


def _steps(start: Path, end: Path) -> list[Path]:
    return [step for step in (*reversed(end.parents), end) if step.is_relative_to(start) and step != start]


def _ignored(root: Path, path: Path, rules: _Rules) -> bool:
    return _spec(*_ALWAYS).match_file(path.relative_to(root)) or _git_ignores(path, rules)


def _git_ignores(path: Path, rules: _Rules) -> bool:
    """The nearest .gitignore that speaks of it decides."""
    slash = "/" * os.path.isdir(path)
    verdicts = (spec.check_file(f"{path.relative_to(base).as_posix()}{slash}").include for base, spec in rules[::-1])
    return next((v for v in verdicts if v is not None), False)


def _walk(root: Path, start: Path, rules: _Rules) -> Iterator[Path]:
    """Breadth first. Links are passed over: what one leads to is either met in its own place, or not to be seen."""
    waiting = deque([(start, rules)])
    while waiting:
        folder, above = waiting.popleft()
        here = above + _rules_in(folder)
        with suppress(OSError):
            for path in sorted(folder.iterdir()):
                if not path.is_symlink() and not _ignored(root, path, here):
                    yield path
                    waiting += [(path, here)] if path.is_dir() else []


def _lines(file: Path, name: str) -> list[str]:
    try:
        if not file.is_file():
            raise Problem(f"{name} is not a file. If it is a folder, list it.")
        with file.open("rb") as opened:
            data = opened.read(LARGEST_FILE + 1)
    except OSError as error:
        raise Problem(f"Could not read {name}: {error.strerror}.") from error
    if len(data) > LARGEST_FILE:
        raise Problem(f"{name} is larger than {LARGEST_FILE >> 20} MB, which is the limit.")
    try:
        text = decode_text(data, name)
    except Problem:
        text = data.decode(errors="replace")
    if "\0" in text or text.count("\ufffd") > len(text) / 10:
        raise Problem(f"{name} is not text. It has {len(data):,} bytes.")
    return text.encode(errors="replace").decode().removesuffix("\n").split("\n") if text else []


def _shown(root: Path, path: Path) -> str:
    return "".join(c if c.isprintable() else "\ufffd" for c in path.relative_to(root).as_posix())


def _fitting(lines: list[str]) -> list[str]:
    room = MOST_OUTPUT
    return [line for line in lines if (room := room - len(line) - 1) >= 0]
