"""The table itself. A command is a function: its parameters are its JSON, and its docstring is its help."""

import inspect
from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec

from yuu_shell.problem import Misuse, suggestion


def decoded[Message](message: bytes | str, decoder: msgspec.json.Decoder[Message]) -> Message:
    """What a page or the command line has sent."""
    try:
        return decoder.decode(message)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise Misuse(f"Yuu cannot read that request: {error}.") from error
    except RecursionError as error:
        raise Misuse("Yuu cannot read that request: it is nested too deeply.") from error


class Command(NamedTuple):
    name: str
    action: Callable[..., object]
    """One that may be slow is a coroutine function."""
    summary: str
    title: str
    """What the palette calls it. With a title, it needs no arguments there, and can have keys."""
    keys: tuple[str, ...]
    needs_app: bool
    """It makes no sense in a Yuu that runs only for the length of the command."""

    @property
    def parameters(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.action).parameters.values())

    @property
    def usage(self) -> str:
        names = [p.name.rstrip("_") + ("" if p.default is p.empty else "?") for p in self.parameters]
        return f"{{{', '.join(names)}}}" if names else ""


class Commands:
    def __init__(self) -> None:
        self.table: dict[str, Command] = {}
        self._shapes: dict[str, type[msgspec.Struct]] = {}

    def add[Action: Callable[..., object]](
        self, name: str, title: str = "", *keys: str, needs_app: bool = False
    ) -> Callable[[Action], Action]:
        def register(action: Action) -> Action:
            summary = " ".join((action.__doc__ or f"{title}.").split())
            self.table[name] = Command(name, action, summary, title, keys, needs_app)
            return action

        return register

    def preset(self, name: str, title: str, *keys: str, of: str, **arguments: object) -> None:
        """Another command with its arguments filled in, so that a key or the palette can run it."""
        self.add(name, title, *keys, needs_app=self.table[of].needs_app)(lambda: self.run(of, arguments))

    def find(self, name: str) -> Command:
        if name not in self.table:
            raise Misuse(f'There is no command "{name}".{suggestion(name, self.table)} `yuu do` lists them.')
        return self.table[name]

    def run(self, name: str, arguments: dict[str, Any]) -> object:
        command = self.find(name)
        if name not in self._shapes:
            fields = [
                (p.name, p.annotation, msgspec.NODEFAULT if p.default is p.empty else p.default)
                for p in command.parameters
            ]
            self._shapes[name] = msgspec.defstruct(
                "Arguments", fields, kw_only=True, forbid_unknown_fields=True, rename=lambda field: field.rstrip("_")
            )
        try:
            checked = msgspec.convert(arguments, self._shapes[name])
        except msgspec.ValidationError as error:
            raise Misuse(f"{name}: {error}. It takes {command.usage or 'no arguments'}.") from error
        return command.action(**msgspec.structs.asdict(checked))
