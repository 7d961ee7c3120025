"""`yuu status`, `scene`, `events`, `do` and `quit`."""

import json
import sys
from argparse import Namespace

from yuu_shell.folders import Home
from yuu_shell.problem import Misuse
from yuu_shell.terminal.instance import request, wait_for_exit
from yuu_shell.terminal.printing import show, show_json


def status(options: Namespace) -> None:
    state = request({"type": "status"})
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
    found = request({"type": "readscene"}, start="scene only")
    if options.json:
        show_json(found)
        return
    lines = ["Camera at {x:.0f}, {y:.0f}, zoom {zoom:.0%}, {width:.0f}x{height:.0f}".format(**found["camera"])]
    for entity in found["entities"]:
        words = " ".join((entity["title"] or entity["text"])[:70].split())
        lines.append("{id:<12}  {kind:<12} {x:>7.0f} {y:>7.0f}  ".format(**entity) + words)
    show("\n".join(line.rstrip() for line in lines))


def events(options: Namespace) -> None:
    request({"type": "readevents", "follow": options.follow}, lambda line: show_json(line["event"]))


def do(options: Namespace) -> None:
    try:
        arguments = json.loads(sys.stdin.buffer.read() if options.arguments == "-" else options.arguments)
        json.dumps(arguments, allow_nan=False)
    except (ValueError, RecursionError) as error:
        raise Misuse(f"The arguments are not JSON ({error}). They look like '{{\"zoom\": 0.5}}'.") from error
    if not isinstance(arguments, dict):
        raise Misuse("The arguments must be a JSON object, such as '{\"zoom\": 0.5}'.")
    result = request({"type": "do", "command": options.name, "arguments": arguments}, start="scene only")
    if options.name is None and not options.json:
        for command in result:
            show(f"{command['name']} {command['arguments']}\n    {command['summary']}")
    elif isinstance(result, str) and not options.json:
        show(result)
    elif result is not None or options.json:
        show_json(result)


def quit_yuu(options: Namespace) -> None:
    request({"type": "do", "command": "quit"})
    wait_for_exit(Home.find())
    if options.json:
        show_json(None)
