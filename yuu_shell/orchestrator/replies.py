"""The form that a reply is asked to have, and the reading of whatever comes instead."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import jiter
import msgspec

from yuu_shell.orchestrator.showcase import MOST_PIECES, Piece
from yuu_shell.scene.text import fenced

_DECIDE = (
    'Open your reply with one line of JSON, {{"presentation": "conversation", "conversation": null, "title": '
    '"two to five words"{entities}}}, and then answer in Markdown. Later replies have no such line.{action}{join}'
)
_ACTION = ' If I only want something made or changed on the canvas, "presentation" is "action", and you add no words.'
_JOIN = ' If I am continuing the conversation {}, put its id in "conversation" and write nothing more.'
_ADD = "If I ask for something on the canvas, end with a ```canvas block that holds a JSON array of entities."
_ENTITIES = (
    'Entities, only if I ask for them, each with a "kind" and a short "title": text {"text": Markdown}; '
    'code {"text", "form": language}; checklist {"items": [...]}; table {"rows": [heading, ...]}; '
    'chart {"form": "bar|line|pie", "rows": [heading, [label, number, ...], ...]}; '
    'diagram {"links": [[from, to, label], ...]}. '
    'To change one that I showed you, give its "id", with "items" or "rows" to add, or with its whole new "text".'
)
FILL_IN = {
    "text": "Write the note as JSON.",
    "checklist": "Write the checklist as JSON, with only a few words for each item.",
    "diagram": "Write the steps as JSON, in order. Each item is one short step that begins with a verb.",
    "table": "Write the table as JSON: name three different columns, then give a row of three facts for each thing.",
}

_OBJECT = re.compile(r"(```(?:json)?\s*)?(\{)")
_SAYS_PRESENTATION = re.compile(r"""\{[^{}]*?["']?presentation["']?\s*:""")
_BLOCK = re.compile(r"^```canvas\s*(.*?)(?:^```[ \t]*$|\Z)", re.DOTALL | re.MULTILINE)
_HALF_A_FENCE = re.compile(r"`{1,3}(?:j|js|jso|json|c|ca|can|canv|canva)?\s*\Z")
_WORDS = ("reply", "answer", "response", "message", "content", "markdown", "text")
_KINDS = ("text", "code", "table", "checklist", "chart", "diagram")
_PACE, _MOST_COLUMNS = 1 << 24, 100
_PREAMBLE, _UNDECIDED = 160, 200
"""A decision comes within the first of these many characters, and shows itself to be one within the second."""


class Decision(msgspec.Struct, frozen=True):
    action: bool
    conversation: str
    title: str


class Reading(NamedTuple):
    decision: Decision | None
    words: str
    pieces: list[Piece]


def directions(decides: bool, entities: bool, joinable: Sequence[str] = ()) -> str:
    """A model is told how to make entities only when the thought may be asking for one."""
    join = _JOIN.format(" or ".join(joinable)) if joinable else ""
    opening = _DECIDE.format(entities=', "entities": []' * entities, action=_ACTION * entities, join=join)
    return "\n".join(filter(None, [opening if decides else _ADD * entities, _ENTITIES * entities]))


def worth_reading(raw: str, token: str) -> bool:
    """Each reading is of the whole reply, which `token` ends. So it is read ever more seldom as it grows.

    That is at each character up to 4,000, at each 64th by 32,000, and at each 600th by 100,000.
    """
    return _PACE // (len(raw) + 1) != _PACE // (len(raw) - len(token) + 1)


def read(raw: str, opening: bool, finished: bool) -> Reading:
    """The words only grow as the reply does. `opening` says that JSON was asked for."""
    decision, pieces, words = None, [], raw
    if (found := _OBJECT.search(raw, 0, _PREAMBLE + _UNDECIDED)) and found.start() <= _PREAMBLE:
        before, start = raw[: found.start()].strip(), found.start(2)
        fields, end = _object(raw, start, finished)
        asked_for = opening and not before
        if _SAYS_PRESENTATION.match(raw, start) or "presentation" in fields or (asked_for and _is_an_answer(fields)):
            entity = fields.get("kind") in _KINDS
            inside = "" if entity else next((fields[key] for key in _WORDS if isinstance(fields.get(key), str)), "")
            after = "" if end is None else re.sub(r"\A\s*`{1,3}" if found[1] else r"\A", "", raw[end:])
            words = "\n\n".join(filter(None, [before, inside, after.lstrip()]))
            if end is not None or finished:
                pieces = list(_pieces([fields] if entity else fields.get("entities")))
                action = entity or fields.get("presentation") == "action"
                decision = Decision(action, _text(fields.get("conversation")), _text(fields.get("title")))
        elif end is None and not finished and len(raw) - start < _UNDECIDED:
            words = before
        elif end is None and asked_for and '"presentation"'.startswith(raw[start + 1 :].strip()):
            words = ""
        elif not before and not found[1] and fields:
            words = fenced(raw[start:end], "json").removesuffix("" if end or finished else "\n```") + (
                raw[end:] if end else ""
            )
    if "```canvas" in words:
        for block in _BLOCK.findall(words) if finished else ():
            pieces += islice(_pieces(_partial(block)), MOST_PIECES)
        words = _BLOCK.sub("", words)
    # Its end may turn out to be the fence of a decision or of a block of entities.
    if not finished and (fence := _HALF_A_FENCE.search(words, len(words.rstrip()) - len("```canva"))):
        words = words[: fence.start()]
    return Reading(decision, words.strip(), pieces[:MOST_PIECES])


def _is_an_answer(fields: dict[str, Any]) -> bool:
    """It lacks "presentation", but can be nothing that the user asked to see."""
    return fields.get("kind") in _KINDS or (
        bool(fields) and fields.keys() <= {"conversation", "entities", "title", *_WORDS[:3]}
    )


def _object(raw: str, start: int, finished: bool) -> tuple[dict[str, Any], int | None]:
    """Its fields, and where it ends: None if it has not yet."""
    with suppress(ValueError, RecursionError):
        fields, end = json.JSONDecoder(strict=False).raw_decode(raw, start)
        return _partial(json.dumps(fields, ensure_ascii=False)) or {}, end
    if (unfinished := _partial(raw[start:])) is not None:
        return unfinished, None
    # It is not JSON after all. It ends where its braces do, or else with its line.
    depth = 0
    for brace in re.finditer("[{}]", raw[start:]):
        if not (depth := depth + (1 if brace[0] == "{" else -1)):
            return {}, start + brace.end()
    return {}, raw.index("\n", start) if finished and "\n" in raw[start:] else None


def _partial(text: str) -> Any:
    with suppress(ValueError):
        return jiter.from_json(text.encode(errors="replace"), allow_inf_nan=False, partial_mode="trailing-strings")
    return None


def _pieces(given: object) -> Iterator[Piece]:
    for fields in given if isinstance(given, list) else [given]:
        if not isinstance(fields, dict):
            continue
        stated = {key: value for key, value in fields.items() if value is not None}
        stated = {"form": stated.get("language", ""), "kind": stated.get("type", "text"), **stated}
        for name in ("items", "rows", "links"):
            entries = stated.get(name)
            if isinstance(entries, list) and entries and all(isinstance(entry, dict) for entry in entries):
                stated[name] = _as_lists(name, entries)
        if isinstance(stated.get("columns"), list) and isinstance(rows := stated.get("rows", []), list):
            stated["rows"] = [stated["columns"], *(row for row in rows if row != stated["columns"])]
        try:
            yield msgspec.convert(stated, Piece)
        except msgspec.ValidationError:
            yield Piece(title=_text(fields.get("title")), items=list(_leaves({**fields, "kind": None, "title": None})))


def _as_lists(name: str, entries: list[dict[str, Any]]) -> list[Any]:
    """Models often give objects where lists were asked for."""
    if name == "items":
        return [next(_leaves(entry), "") for entry in entries]
    if name == "links" or len(entries[0]) > _MOST_COLUMNS:
        return [list(entry.values()) for entry in entries]
    return [list(entries[0]), *([entry.get(key) for key in entries[0]] for entry in entries)]


def _leaves(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _leaves(inner)
    elif value is not None and not isinstance(value, bool):
        yield str(value)


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""
