"""The form that a reply is asked to have, and the reading of whatever comes instead."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import jiter
import msgspec

from yuu_shell.orchestrator.showcase import MOST_PIECES, Piece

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
FILL_IN = "Write the {} as JSON."

_DECISION = re.compile(r'(?:```\w*\s*)?(\{\s*"(?:presentation|conversation|entities)"\s*:)')
_OPENING = re.compile(r"\s*(?:```(?:json)?\s*)?(\{)")
_BLOCK = re.compile(r"^```canvas\s*(.*?)(?:^```[ \t]*$|\Z)", re.DOTALL | re.MULTILINE)
_WORDS = ("reply", "answer", "response", "message", "content", "markdown")
_MAY_BEGIN = ('```json\n{"presentation":', '```\n{"presentation":', '{"presentation":', "```canvas")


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


def read(raw: str, opening: bool, finished: bool) -> Reading:
    """The words only grow as the reply does. Where a decision was asked for, JSON at the start is taken for one."""
    decision, pieces, words = None, [], raw
    if found := (opening and _OPENING.match(raw)) or _DECISION.search(raw):
        fields, end = _object(raw, found.start(1), finished)
        understood = fields.keys() & {"presentation", "conversation", "entities", "kind", "title", *_WORDS}
        if understood or end is None or not fields:
            inside = next((fields[key] for key in _WORDS if isinstance(fields.get(key), str)), "")
            after = "" if end is None else re.sub(r"\A\s*`{1,3}" if "`" in found[0] else r"\A", "", raw[end:])
            words = "\n\n".join(filter(None, [raw[: found.start()].strip(), inside, after.lstrip()]))
            if end is not None or finished:
                pieces = list(_pieces([fields] if "kind" in fields else fields.get("entities")))
                action = fields.get("presentation") == "action" or "kind" in fields
                decision = Decision(action, _text(fields.get("conversation")), _text(fields.get("title")))
        else:
            words = (
                f"```json\n{raw[found.start(1) : end]}\n```{raw[end:].removeprefix(chr(10) + '```')}"
                if "`" not in found[0]
                else raw
            )
    for block in _BLOCK.findall(words) if finished else ():
        pieces += _pieces(_partial(block))
    words = _BLOCK.sub("", words)
    return Reading(decision, (words if finished else _settled(words)).strip(), pieces[:MOST_PIECES])


def _object(raw: str, start: int, finished: bool) -> tuple[dict[str, Any], int | None]:
    """Its fields, and where it ends: None if it has not yet."""
    with suppress(ValueError, RecursionError):
        fields, end = json.JSONDecoder(strict=False).raw_decode(raw, start)
        return _partial(json.dumps(fields, ensure_ascii=False)) or {}, end
    if (unfinished := _partial(raw[start:])) is not None and not re.search(r"\}\s*\n\s*[^\s\]},{\"]", raw[start:]):
        return unfinished, None
    # It is not JSON after all. What has the look of a decision is given up, and the rest is the answer.
    line, newline, _ = raw[start:].partition("\n")
    closed = re.search(r"\}[ \t]*(?:\n|\Z)", raw[start:])
    if "presentation" in raw[start : start + closed.end() if closed else None]:
        return {}, start + closed.end() if closed else start + len(line) if finished and newline else None
    return {}, start if closed or finished or newline else None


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
        try:
            yield msgspec.convert(stated, Piece)
        except msgspec.ValidationError:
            yield Piece(title=_text(fields.get("title")), items=list(_leaves({**fields, "kind": None, "title": None})))


def _leaves(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _leaves(inner)
    elif value is not None and not isinstance(value, bool):
        yield str(value)


def _settled(words: str) -> str:
    """Without an end that may turn out to be the start of a decision or of a block of entities."""
    tail = words[-24:]
    held = (n for n in range(len(tail)) if any(mark.startswith(tail[n:].replace(" ", "")) for mark in _MAY_BEGIN))
    return words[: len(words) - len(tail) + next(held, len(tail))]


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""
