"""The commands that the palette offers, and which keys run them."""

from pathlib import Path

import msgspec

from yuu_shell.commands.table import Commands
from yuu_shell.notices import Notices
from yuu_shell.problem import Problem
from yuu_shell.store.bindings import Bindings, offer_template, read_bindings


class Shortcut(msgspec.Struct, frozen=True):
    command: str
    title: str
    keys: list[str]


class Shortcuts:
    def __init__(self, commands: Commands, path: Path, notices: Notices) -> None:
        self._commands, self._path, self._notices = commands, path, notices
        self.current: list[Shortcut] = []

    def start(self) -> None:
        """Once the table is whole."""
        offer_template(self._path, self._defaults())
        self._use(self._defaults())
        self.reload()

    def reload(self) -> None:
        try:
            self._use(read_bindings(self._path, self._defaults()))
        except Problem as problem:
            self._notices.error("shortcuts", f"{problem} The last good keys still apply.")
        else:
            self._notices.clear("shortcuts")

    def _defaults(self) -> Bindings:
        return {command.name: command.keys for command in self._commands.table.values() if command.title}

    def _use(self, bindings: Bindings) -> None:
        titled = (command for command in self._commands.table.values() if command.title)
        self.current = [Shortcut(command.name, command.title, list(bindings[command.name])) for command in titled]
