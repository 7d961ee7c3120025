"""`yuu status`, `scene`, `events`, `do`, `import`, `export` and `quit`."""

import json
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from yuu_shell.problem import Misuse, Problem
from yuu_shell.terminal.instance import wait_for_exit
from yuu_shell.terminal.printing import show, show_json, tell
from yuu_shell.terminal.requesting import request


def status(options: Namespace) -> None:
    state = request(options.home, {"type": "status"})
    if options.json:
        show_json(state)
        return
    show("Yuu is ready." if state["ready"] else "Yuu is starting.")
    show(f"Dictation:       {state['dictation']}")
    show(f"Active requests: {state['active_requests']}")
    show(f"Canvas:          {state['canvas_url']}")
    show(f"Processes:       {', '.join(f'{name} {pid}' for name, pid in state['pids'].items() if pid)}")
    for notice in state["notices"]:
        show(notice)


def scene(options: Namespace) -> None:
    found = request(options.home, {"type": "readscene"}, start="scene only")
    if options.json:
        show_json(found)
        return
    lines = ["Camera at {x:.0f}, {y:.0f}, zoom {zoom:.0%}, {width:.0f}x{height:.0f}".format(**found["camera"])]
    for entity in found["entities"]:
        words = " ".join((entity["title"] or entity["text"])[:70].split())
        words = "".join(f"[{state}] " for state in ("pinned", "parked") if entity[state]) + words
        lines.append("{:<12}  {kind:<12} {x:>7.0f} {y:>7.0f}  ".format(_on_one_line(entity["id"]), **entity) + words)
    show("\n".join(line.rstrip() for line in lines))


def events(options: Namespace) -> None:
    request(options.home, {"type": "readevents", "follow": options.follow}, lambda line: show_json(line["event"]))


def do(options: Namespace) -> None:
    given = options.arguments
    if given == "-":
        from yuu_shell.user_files import read_stream

        given = read_stream(sys.stdin.buffer, "Standard input")
    try:
        json.dumps(arguments := json.loads(given), allow_nan=False)
    except (ValueError, RecursionError) as error:
        raise Misuse(f"The arguments are not JSON ({error}). They look like '{{\"zoom\": 0.5}}'.") from error
    if not isinstance(arguments, dict):
        raise Misuse("The arguments must be a JSON object, such as '{\"zoom\": 0.5}'.")
    result = _do(options, options.name, arguments)
    if options.name is None and not options.json:
        for command in result:
            show(f"{command['name']} {command['arguments']}".rstrip() + f"\n    {command['summary']}")
    elif isinstance(result, str) and not options.json:
        show(result)
    elif result is not None or options.json:
        show_json(result)


def import_files(options: Namespace) -> None:
    for file in options.files:
        result = _do(options, "canvas.import", {"path": _path(file)})
        tell(result.pop("message"))
        show_json(result) if options.json else show("\n".join(map(_on_one_line, result["entities"])))


def export(options: Namespace) -> None:
    result = _do(options, "canvas.export", {"path": _path(options.file), "id": options.id})
    tell(result.pop("message"))
    if options.json:
        show_json(result)


def quit_yuu(options: Namespace) -> None:
    request(options.home, {"type": "do", "command": "quit"}, absent="Yuu is not running, so there is nothing to quit.")
    wait_for_exit(options.home)
    if options.json:
        show_json(None)


def _on_one_line(id: str) -> str:
    """An imported id is a stranger's text, and must not pass for a line of its own."""
    return id.replace("\n", "\ufffd")


def _path(file: Path) -> str:
    path = str(file.absolute())
    if path != path.encode(errors="replace").decode():
        raise Problem(f"The name {path} is not UTF-8. Rename it, or choose another.")
    return path


def _do(options: Namespace, command: str | None, arguments: dict[str, Any]) -> Any:
    return request(options.home, {"type": "do", "command": command, "arguments": arguments}, start="scene only")
