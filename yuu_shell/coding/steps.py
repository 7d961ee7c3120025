"""Turns what an agent says of a tool call into the step that its card shows."""

import difflib
import json
import shlex
from typing import Any

from acp import schema
from msgspec.structs import replace

from yuu_shell.scene.records import Step, StepState

LONGEST_REQUEST, LONGEST_KEPT = 200_000, 4000
_ENDED: dict[str | None, StepState] = {"completed": "done", "failed": "failed"}
Report = schema.ToolCallUpdate | schema.ToolCallStart | schema.ToolCallProgress


def updated(step: Step, call: Report, folder: str) -> Step:
    """An update names only what has changed. Once the user has been asked, what they were shown stays."""
    texts = (part.content for part in call.content or () if isinstance(part, schema.ContentToolCallContent))
    output = "\n".join(text.text for text in texts if isinstance(text, schema.TextContentBlock)).strip()
    step = replace(step, output=output[-LONGEST_KEPT:] or step.output)
    if step.state == "begun":
        step = kept(described(step, call, folder))
    return step if step.state == "denied" else replace(step, state=_ENDED.get(call.status, step.state))


def described(step: Step, call: Report, folder: str) -> Step:
    given: dict[str, Any] = call.raw_input if isinstance(call.raw_input, dict) else {}
    changes = "\n".join(difference(c.path, c.old_text or "", c.new_text, folder) for c in edits(call))
    if not changes and isinstance(given.get("diff"), str):
        changes = _relabelled(given["diff"], _near(str(given.get("fileName", "")), folder))
    command = given.get("command")
    if isinstance(command, list):
        command = shlex.join(map(str, command))
    if not isinstance(command, str):
        command = json.dumps(call.raw_input, ensure_ascii=False, indent=1) if call.raw_input and not changes else ""
    title = " ".join((call.title or "").replace(f"{folder}/", "").split())[:300] or step.title
    if command or changes:
        step = replace(step, command=_visible(command), difference=_visible(changes))
    return replace(step, title=_visible(title))


def kept(step: Step) -> Step:
    """Short enough to save with its turn."""

    def start(text: str) -> str:
        return text if len(text) <= LONGEST_KEPT else text[:LONGEST_KEPT] + "\n… and more"

    return replace(step, command=start(step.command), difference=start(step.difference))


def edits(call: Report) -> list[schema.FileEditToolCallContent]:
    return [part for part in call.content or () if isinstance(part, schema.FileEditToolCallContent)]


def difference(path: str, old: str, new: str, folder: str) -> str:
    lines = list(difflib.unified_diff(old.split("\n") if old else [], new.split("\n"), lineterm=""))[2:]
    return "\n".join([f"File: {_near(path, folder)}", *lines]).rstrip(" \n")


def _relabelled(patch: str, name: str) -> str:
    """Git's four lines of heading become one, if it is of one file."""
    _, mark, rest = patch.partition("\n@@")
    return f"File: {name}{mark}{rest}".rstrip() if name and mark and "\ndiff --git " not in rest else patch.strip()


def _near(path: str, folder: str) -> str:
    return path.removeprefix(f"{folder}/")


def _visible(text: str) -> str:
    """A control character or a change of direction could make one command look like another."""
    text = text.replace("\r\n", "\n")
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)
