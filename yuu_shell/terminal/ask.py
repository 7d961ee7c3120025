"""`yuu ask`."""

import json
import sys
from argparse import Namespace

from yuu_shell.problem import Misuse, Problem
from yuu_shell.terminal.instance import Line
from yuu_shell.terminal.printing import Steps, show, show_json, tell
from yuu_shell.terminal.requesting import request


def ask(options: Namespace) -> None:
    body = {"type": "ask", "text": _thought(options), "to": options.to, "dry_run": options.dry_run}
    steps, wrote = Steps(), False

    def hear(line: Line) -> None:
        nonlocal wrote
        notice = line.get("notice")
        if notice and notice["kind"] == "progress":
            steps.show(notice["text"], notice["done"], notice["total"])
        else:
            steps.end()
        if "text" in line and not options.json:
            show(line["text"], end="")
            wrote = True

    try:
        result = request(options.home, body, hear, start="scene only" if options.dry_run else "one reply")
    finally:
        steps.end()
        if wrote:
            show("")
    if options.json:
        show_json(result)
    elif options.dry_run:
        show(f"{_foretold(result)}: {result['reason']}.")
    elif result["presentation"] == "action":
        for id in result["entities"]:
            show(id)
        tell("[done on the canvas]" if result["entities"] else f"[answered with no conversation · {result['model']}]")
    else:
        verb = "new" if result["route"] == "create" else "continued"
        tell(f"[{verb} conversation {result['conversation']} · {result['model']}]")


def _foretold(result: Line) -> str:
    if result["conversation"]:
        return f"This would continue {result['conversation']}"
    if result["model_decides"]:
        return f"The model would choose between a new conversation and {', '.join(result['offers'])}"
    return (
        "This would be a one-off action"
        if result["presentation"] == "action"
        else "This would start a new conversation"
    )


def _thought(options: Namespace) -> str:
    if bool(options.text) == bool(options.audio):
        raise Misuse('Give the thought either as text or as a recording: yuu ask "..." or yuu ask --audio FILE')
    if options.text == ["-"]:
        from yuu_shell.user_files import MAX_WRITTEN, read_stream

        # A difference may pass through files in any encoding, and is still worth sending.
        data = read_stream(sys.stdin.buffer, "Standard input", MAX_WRITTEN)
        return data.decode(json.detect_encoding(data), "replace")
    if options.text:
        return " ".join(options.text)
    from yuu_shell.terminal.transcribe import transcript

    if not (heard := transcript(options.home, options.audio)):
        raise Problem(f"No speech was heard in {options.audio}, so nothing was sent.")
    tell(f"Heard: {heard}")
    return heard
