"""The table itself. A command is a function: its parameters are its JSON, and its docstring is its help."""

import difflib
import inspect
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import msgspec

from yuu_shell.problem import Misuse

Action = TypeVar("Action", bound=Callable[..., object])


class Command(NamedTuple):
    name: str
    action: Callable[..., object]
    needs_app: bool
    """It makes no sense in a Yuu that runs only for the length of the command."""

    @property
    def summary(self) -> str:
        return inspect.getdoc(self.action) or ""

    @property
    def parameters(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.action).parameters.values())

    @property
    def usage(self) -> str:
        names = [p.name + ("" if p.default is p.empty else "?") for p in self.parameters]
        return f"{{{', '.join(names)}}}" if names else ""


class Commands:
    def __init__(self) -> None:
        self.table: dict[str, Command] = {}
        self._shapes: dict[str, type[msgspec.Struct]] = {}

    def add(self, name: str, needs_app: bool = False) -> Callable[[Action], Action]:
        def register(action: Action) -> Action:
            self.table[name] = Command(name, action, needs_app)
            return action

        return register

    def find(self, name: str) -> Command:
        if name not in self.table:
            guess = "".join(f" Did you mean {n}?" for n in difflib.get_close_matches(name, self.table, 1))
            raise Misuse(f'There is no command "{name}".{guess} `yuu do` lists them.')
        return self.table[name]

    def run(self, name: str, arguments: dict[str, Any]) -> object:
        command = self.find(name)
        if name not in self._shapes:
            fields = [
                (p.name, p.annotation, msgspec.NODEFAULT if p.default is p.empty else p.default)
                for p in command.parameters
            ]
            self._shapes[name] = msgspec.defstruct("Arguments", fields, kw_only=True, forbid_unknown_fields=True)
        try:
            checked = msgspec.convert(arguments, self._shapes[name])
        except msgspec.ValidationError as error:
            raise Misuse(f"{name}: {error}. It takes {command.usage or 'no arguments'}.") from error
        return command.action(**msgspec.structs.asdict(checked))
