"""`shortcuts.toml`: the keys that the user has chosen in place of a command's own."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from yuu_shell.private_files import write_private
from yuu_shell.problem import Problem, suggestion
from yuu_shell.settings_file import parsed
from yuu_shell.user_files import read_optional

Bindings = Mapping[str, Sequence[str]]
"""For each command, its keys: modifiers in the order primary, alt, shift, and then the key, all in lower case."""

VERSION = 1
_ORDER = ("primary", "alt", "shift")
_ALSO = {
    **dict.fromkeys(("ctrl", "control", "cmd", "command", "mod"), "primary"),
    **{f"arrow{way}": way for way in ("left", "right", "up", "down")},
    "option": "alt",
    "return": "enter",
    "esc": "escape",
    "del": "delete",
    "plus": "+",
    "minus": "-",
}
_KEY = re.compile(r"\S|f\d\d?|enter|escape|tab|space|backspace|delete|insert|home|end|page(up|down)|left|right|up|down")
_HEADING = f"""# Yuu's keys. To change one, remove the # before its line, edit it and save: it applies at once.
# Primary is Ctrl, or Cmd on a Mac. A list gives a command several keys, and [] gives it none.
version = {VERSION}

"""


def offer_template(path: Path, defaults: Bindings) -> None:
    lines = [f"# {name} = {[keys.title() for keys in all_keys]}\n" for name, all_keys in sorted(defaults.items())]
    with suppress(OSError):
        if not path.exists():
            write_private(path, (_HEADING + "".join(lines).replace("'", '"')).encode())


def read_bindings(path: Path, defaults: Bindings) -> Bindings:
    text = read_optional(path)

    def fault(name: str, what: str) -> Problem:
        names = rf"""\s*["']?({re.escape(name)}|{re.escape(name.rpartition(".")[2])})["']?\s*="""
        number = next((n for n, line in enumerate(text.split("\n"), 1) if re.match(names, line)), 1)
        return Problem(f"{path}, line {number}: {what}")

    table = parsed(text, path, 'A line looks like this: undo = "Primary+Z".')
    if table.pop("version", VERSION) != VERSION:
        raise fault(
            "version", f"this Yuu reads only `version = {VERSION}`. If a newer one wrote the file, upgrade Yuu."
        )
    chosen = dict(_flattened(table))
    bindings = {name: keys for name, keys in defaults.items() if name not in chosen}
    owners = {keys: name for name, all_keys in bindings.items() for keys in all_keys}
    for name, value in chosen.items():
        if name not in defaults:
            raise fault(name, f'there is no command "{name}" to give a key to.{suggestion(name, defaults)}')
        own = []
        for spelled in value if isinstance(value, list) else [] if value == "" else [value]:
            if not (keys := _keys(spelled)):
                raise fault(name, f'{spelled!r} is not a key. Write one like "Primary+Shift+D".')
            if owners.setdefault(keys, name) != name:
                raise fault(name, f"{spelled} is also the key for {owners[keys]}. Give one of the two another.")
            own.append(keys)
        bindings[name] = own
    return bindings


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    """TOML reads an unquoted name with a dot in it as a table."""
    for name, value in table.items():
        yield from _flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]


def _keys(spelled: object) -> str | None:
    if not isinstance(spelled, str):
        return None
    *modifiers, key = (_ALSO.get(part, part) for part in re.split(r"\+(?!$)", spelled.lower().replace(" ", "")))
    if not _KEY.fullmatch(key) or not set(modifiers) <= set(_ORDER):
        return None
    return "+".join([*(modifier for modifier in _ORDER if modifier in modifiers), key])
