"""One-off actions that the wording alone gives away: "make a checklist of ...", or "add eggs" with a list selected."""

import functools
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from yuu_shell.orchestrator.showcase import Cell, Piece
from yuu_shell.orchestrator.wording import LEAD_IN, Wording
from yuu_shell.scene.entities import WRITTEN, Entity
from yuu_shell.scene.text import label

_KINDS = {
    "checklist": r"check ?list|(?:to.?do |shopping |packing |grocery |task |reading )?list|to.?do",
    "text": r"(?:sticky |post.?it |text )?note|sticky|post.?it|reminder|(?:text )?card|text box|label",
    "table": r"table",
    "chart": r"(?:bar |line |pie )?(?:chart|graph|plot)",
    "diagram": r"flow ?chart|diagram|mind ?map",
    "code": r"(?:code )?snippet|code block",
}
_pattern = functools.partial(re.compile, flags=re.IGNORECASE | re.DOTALL)
_VERBS = (
    "make|create|add|put|draw|drop|leave|write|start|stick|pin|place|jot|plot|build|set|throw|give|take|pop|get|knock"
    "|whip|slap|post|insert|type|scribble|save|do|(?:i )?need|i want|i(?:'d| would) like|(?:can|could) i (?:get|have)"
)
_MAKE = _pattern(
    rf"{LEAD_IN}(?:(?P<verb>{_VERBS})(?: me| us| up| down| in| together)* (?:an?|another|one) |new |quick )"
    r"(?:(?:new|quick|little|small|short|simple) )*(?P<topic>(?:\w+ )??)"
    rf"(?:{'|'.join(f'(?P<{kind}>{words})' for kind, words in _KINDS.items())})\b"
    r"(?: (?:right )?here| there| on (?:the|my) (?:canvas|board)| for me| to (?:myself|self|the canvas))*"
    r"\W*(?P<rest>.*)"
)
_JOT = _pattern(rf"{LEAD_IN}(?:(?:jot|note|write)(?: this)? down|note to self|remind me to)\W+(?:that )?(?P<rest>.+)")
_TERSE = _pattern(
    rf"{LEAD_IN}(?:an? )?(?P<kind>check ?list|sticky(?: note)?|post.?it(?: note)?|(?:to.?do|shopping|packing) list"
    r"|(?:note|reminder)(?=[:,]| please| saying| that says))(?:\W+please)?\b(?! is| was)\W*(?P<rest>.+)"
)
_ADD = _pattern(
    rf"{LEAD_IN}(?P<verb>add(?! up)|put|append) (?P<items>.+?)"
    r"(?: (?:to|on|onto|in) (?:it|that|this|there|(?:the|my|this|that) (?P<name>[\w -]+?)))?"
    r"(?: (?:too|as well|please))?\W*$"
)
_SAYS = _pattern(r"(?:(?:that|which) (?:says|reads)|saying|reading|with the (?:text|words)|that|to remind me)\b\W*")
_ABOUT = _pattern(r"(?:about|on|explaining|summari[sz]ing|describing|with|listing)\b")
_LISTED = _pattern(r"(?:(?:for|called|named) (?P<title>.+?)\W+)??(?:of|with|containing|that has)\b\W*(?P<items>.+)")
_DESCRIBED = _pattern(r"\b(?:things|what|everything|items|steps|stuff|ways|all|top|best|more|some|few|other|another)\b")
_PAIR = _pattern(r"([^\W\d][\w ]*?)\W+(?:(?:is|was|at)\W+)?(-?\d+(?:[.,]\d+)*)")
_A_SPAN = _pattern(r"\b(?:from|to|in|since|between|until|for|last|top)$")
_POINTS_BACK = _pattern(
    r"(?:out )?(?:of|from|for|with|about) (?:all )?(?:of )?(?:(?:that|this|it|these|those|them)\W*$|the above|what you)"
)
_ASKS_MORE = _pattern(
    r"(?:[.!?]|\b(?:and|then|but|also))\s+(?:(?:tell|show|give) me|explain|suggest|only if"
    r"|what|how|which|why|is (?:it|that)|(?:can|could|should|do) (?:you|i))\b"
)
_LONGEST = 1000


class Action(NamedTuple):
    piece: Piece
    """With nothing in it, a model has to fill it."""
    sure: bool
    """No model could do it better."""

    @property
    def schema(self) -> dict[str, Any] | None:
        """Holds a weak model to the one entity that was asked for."""
        words: dict[str, Any] = {"type": "string", "minLength": 1, "maxLength": 160}
        several = {"type": "array", "items": words, "minItems": 2, "maxItems": 10}
        row = {**several, "minItems": 3, "maxItems": 3}
        body = {
            "checklist": {"items": {**several, "minItems": 5}},
            "diagram": {"items": several},
            "table": {"columns": row, "rows": {**several, "items": row}},
            "text": {"text": {**words, "maxLength": 600}},
        }.get(self.piece.kind)
        if not body:
            return None
        fields = {"kind": {"type": "string", "enum": [self.piece.kind]}, "title": words, **body}
        return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}

    @property
    def filled(self) -> bool:
        return bool(self.piece.text or self.piece.items or self.piece.rows)


def action_in(thought: str, visible: Sequence[Entity], selected: frozenset[str]) -> Action | None:
    thought = thought.strip().replace("’", "'")
    if len(thought) > _LONGEST:
        return None
    if jotted := _JOT.match(thought):
        return _note(jotted["rest"], marked=bool(re.search(r":|self|remind| that ", thought[: jotted.start("rest")])))
    if terse := _TERSE.match(thought):
        thought = f"make a {terse['kind']} {terse['rest']}"
    made, added = _MAKE.match(thought), _ADD.match(thought)
    action = _making(made) if made else _adding(added, visible, selected) if added else None
    # A note's text can be anything. From any other action that needs no model, a further request would be lost.
    return None if action and action.filled and not action.piece.text and _ASKS_MORE.search(thought) else action


def _making(made: re.Match[str]) -> Action | None:
    kind, rest = next(kind for kind in _KINDS if made[kind]), made["rest"].strip()
    noun, verb = made[kind].lower(), (made["verb"] or "").lower()
    wants_an_answer = noun in ("list", "card", "label") and verb not in ("make", "create", "add", "put", "start", "")
    in_a_database = kind == "table" and verb in ("add", "drop", "create") and not re.match("of|with|compar|show", rest)
    if _POINTS_BACK.match(rest) or wants_an_answer or in_a_database:
        return None
    if kind == "text":
        says = _SAYS.match(rest)
        marked = bool(says) or made.string[: made.start("rest")].rstrip().endswith((":", '"', "“"))
        return _note(rest[says.end() :] if says else rest, marked)
    if kind == "chart":
        rows: list[list[Cell]] = [["", "Value"], *pairs] if len(pairs := _pairs(rest)) > 1 else []
        return Action(
            Piece(kind, _capital(made["topic"] + noun), rows=rows, form=noun.split()[0] if " " in noun else "bar"),
            sure=False,
        )
    if kind == "checklist":
        return _checklist(rest, _capital(made["topic"] + noun) if made["topic"] or " " in noun else "", noun == "list")
    return Action(Piece(kind), sure=False)


def _note(words: str, marked: bool) -> Action:
    """Unless they are marked as its text, the words may only describe it."""
    describes = _ABOUT.match(words) or _DESCRIBED.search(words) or re.match(r"\w{3,}ing\b|(?:the|an?|how|why) ", words)
    text = "" if describes and not marked else words if marked else re.sub(r"^(?:to|of) ", "", words)
    return Action(Piece(text=_capital(text.strip('"“”'))), sure=marked)


def _checklist(rest: str, title: str, plain: bool) -> Action:
    listed = _LISTED.match(rest)
    words = listed["items"] if listed else rest if "," in rest else ""
    items = _items(words)
    # Speech comes without commas at times: "milk eggs and coffee".
    if not plain and "," not in words and len(items) == 2 and len(items[0].split()) <= 5 and " " not in items[1]:
        items = [*items[0].split(), items[1]]
    if len(items) < (3 if "," in words or plain else 2) or _DESCRIBED.search(words):
        return Action(Piece("checklist"), sure=False)
    title = _capital(listed["title"]) if listed and listed["title"] else title
    return Action(Piece("checklist", title, items=[*map(_capital, items)]), sure=len(items) > 2 and "," in words)


def _pairs(words: str) -> list[list[Cell]]:
    """Names with their numbers."""
    pairs = _PAIR.findall(_pattern(r"\band\b|^.*\b(?:of|with)\b|^.*:").sub(",", words))
    return [[_capital(name), value] for name, value in pairs if not _A_SPAN.search(name)]


def _adding(added: re.Match[str], visible: Sequence[Entity], selected: frozenset[str]) -> Action | None:
    """To the list that it names, or else to the selected one."""
    targets, name = [e for e in visible if e.kind in WRITTEN and e.kind != "code"], (added["name"] or "").lower()
    if added["verb"].lower() == "put" and not re.match(r" (?:on|in)", added.string[added.end("items") :]):
        return None
    named = [e for e in targets if Wording(name).subject & Wording(label(e)).subject]
    lists = [e for e in targets if e.kind == "checklist"] if name.endswith("list") else []
    chosen = [
        e for e in targets if e.id in selected and (not name or name.endswith(("list", "note", "table", "chart")))
    ]
    if not (found := next((some for some in (named, chosen, lists) if len(some) == 1), None)):
        return None
    words, items = added["items"], _items(added["items"])
    if _DESCRIBED.search(words) or not Wording(words).subject:
        return Action(Piece("edit", id=found[0].id), sure=False)
    if found[0].kind in ("table", "chart"):
        return Action(Piece(rows=_pairs(words) or [[*items]], id=found[0].id), sure=False)
    return Action(Piece(items=[*map(_capital, items)], id=found[0].id), all(len(item.split()) <= 2 for item in items))


def _items(words: str) -> list[str]:
    return [item for item in (part.strip(" .!") for part in re.split(r"[,;\n]+\s*(?:and )?| and ", words)) if item]


def _capital(text: str) -> str:
    return text.strip()[:1].upper() + text.strip()[1:]


def asked_form(thought: str) -> str:
    """The kind of entity that a thought wants its answer as, if it says."""
    found = re.search(
        r"\b(?:into|as|in|make|create|draw)(?: me| it| that| this)? an? (?:\w+ )?(checklist|table|chart)\b",
        thought.lower(),
    )
    return found[1] if found else ""
