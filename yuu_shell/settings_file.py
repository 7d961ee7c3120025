"""A TOML file as text: reading it, where a bad value stands, and edits that keep the user's comments."""

import re
import tomllib
from contextlib import suppress
from itertools import islice
from typing import Any

from yuu_shell.problem import Problem

_MOST_TRIED = 10
# tomllib takes the square of a dotted key's length, in time and in memory.
_ENDLESS_KEY = re.compile(r"""(?m)(?:^|[{,])[ \t\[]*+(?:(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){100}""")


def parsed(text: str, name: object, remedy: str = "Correct the file and save it.") -> dict[str, Any]:
    try:
        if _ENDLESS_KEY.search(text):
            raise RecursionError
        return tomllib.loads(text)
    except RecursionError as error:
        raise Problem(f"{name} is nested too deeply. {remedy}") from error
    except ValueError as error:
        where = str(error).replace("at end of document", f"at line {len(text.splitlines())}")
        raise Problem(f"{name}: {where}. {remedy}") from error


def line_at_fault(text: str, complaint: str) -> int | None:
    """From msgspec's message, which ends in the path of a value, or of the table whose key it names first."""
    place = re.search(r" - at `\$\.([\w.]+)", complaint)
    path = place[1].split(".") if place else []
    named = re.search(r"`([^`]+)`", complaint)
    return (named and _line_of(text, [*path, named[1]])) or (_line_of(text, path) if path else None)


def with_table(text: str, name: str, values: dict[str, object], removed: set[str]) -> str:
    import tomlkit

    document = tomlkit.parse(text)
    table = document.setdefault(name, tomlkit.table())
    if not isinstance(table, dict):
        raise ValueError(f"{name} is not a table")
    for key in removed:
        table.pop(key, None)
    table.update({key: value for key, value in values.items() if table.get(key) != value})
    return tomlkit.dumps(document)


def _line_of(text: str, path: list[str]) -> int | None:
    """The last line that names the key, and comes after TOML that does not have it yet."""
    naming = re.finditer(rf"""(?m)^(?=[^#\n]*?(?<![\w-]){re.escape(path[-1])}["' \t]*[=.\]])""", text)
    for before in reversed([text[: line.start()] for line in islice(naming, _MOST_TRIED)]):
        with suppress(Problem):
            if not _has(parsed(before, ""), path):
                return before.count("\n") + 1 if _has(parsed(text, ""), path) else None
    return None


def _has(value: object, path: list[str]) -> bool:
    return not path or (isinstance(value, dict) and path[0] in value and _has(value[path[0]], path[1:]))
