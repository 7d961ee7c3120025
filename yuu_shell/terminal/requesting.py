"""Puts a request to the running Yuu, or to one that is started for it."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from yuu_shell.folders import Home
from yuu_shell.problem import NOT_RUNNING, Misuse, Problem
from yuu_shell.terminal.instance import Line, post, reach

if TYPE_CHECKING:
    from yuu_shell.app import Mode


def request(
    home: Home,
    body: Line,
    hear: Callable[[Line], None] = lambda _: None,
    start: Mode | None = None,
    absent: str = NOT_RUNNING,
) -> Any:
    """Gives the result. With none running, one runs meanwhile in the mode `start`, or else `absent` is the error."""
    results = []
    encoded = json.dumps(body, ensure_ascii=False).encode(errors="replace")

    def take(line: Line) -> None:
        if "error" in line:
            raise (Misuse if line["misuse"] else Problem)(line["error"])
        results.append(line["result"]) if "result" in line else hear(line)

    with reach(home, patient=bool(start)) as address:
        if address:
            post(address, encoded, take)
        elif start:
            from yuu_shell.terminal.launch import answer_once

            answer_once(home, start, encoded, take)
        else:
            raise Problem(absent.replace("`yuu`", "`yuu --dev`") if home.dev else absent)
    return results[0] if results else None
