"""`config.toml` as text: where a bad value stands, and edits that keep the user's comments."""

import re
import tomllib
from contextlib import suppress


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
    """The line after the longest start of the file that is TOML and does not have the key yet."""
    lines, before = text.split("\n"), 0
    for count in range(1, len(lines) + 1):
        with suppress(tomllib.TOMLDecodeError):
            value: object = tomllib.loads("\n".join(lines[:count]))
            for key in path:
                value = value.get(key) if isinstance(value, dict) else None
            if value is not None:
                return before + 1
            before = count
    return None
