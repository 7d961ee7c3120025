"""JSON Canvas 1.0 (jsoncanvas.org). What Yuu does not know of is kept, and goes out again as it came."""

import re
import zlib
from collections import defaultdict
from pathlib import PurePosixPath
from typing import Annotated, Any, get_args

import msgspec
from msgspec.structs import replace

from yuu_shell.problem import Problem
from yuu_shell.scene import plan_text, transcripts
from yuu_shell.scene.entities import (
    FARTHEST,
    FIXTURES,
    WRITTEN,
    Box,
    Camera,
    End,
    Entity,
    Home,
    Kind,
    Link,
    Place,
    Side,
    Turn,
    Weight,
    in_the_world,
    new_id,
)
from yuu_shell.scene.placement import GAP
from yuu_shell.scene.plan_records import Key, Record, Revision
from yuu_shell.scene.scene import Contents
from yuu_shell.scene.text import as_text, fenced, headline

MAX_NODES, MAX_VALUES, MAX_NESTING = 500_000, 20_000_000, 100
Fields = dict[str, Any]
_Length = Annotated[float, msgspec.Meta(ge=0, le=FARTHEST)]

# For each type of node: its kind, and the field that holds its content.
_TYPES: dict[str, tuple[Kind, str]] = {
    "text": ("text", "text"),
    "file": ("file", "file"),
    "link": ("browser", "url"),
    "group": ("group", "label"),
}
_EDGE_CHOICES = {
    "source_side": ("fromSide", get_args(Side)),
    "target_side": ("toSide", get_args(Side)),
    "source_end": ("fromEnd", get_args(End)),
    "target_end": ("toEnd", get_args(End)),
}


class _Canvas(msgspec.Struct):
    nodes: list[Fields] | None = None
    edges: list[Fields] | None = None


class _Own(msgspec.Struct, frozen=True, omit_defaults=True):
    """What JSON Canvas cannot say, under a node's "yuu" key."""

    kind: str = ""
    title: str = ""
    weight: Weight = 0
    pinned: bool = False
    scale: Annotated[float, msgspec.Meta(ge=1 / FARTHEST, le=100)] = 1
    parked: bool = False
    form: str = ""
    turns: list[transcripts.Line] = []
    draft: str = ""
    """A conversation's reply box."""
    blob: str = ""
    """Only on the clipboard, where there is no file to name."""
    embeds: dict[str, str] = {}
    window: tuple[Place, Place, _Length, _Length] | None = None
    """A pinned entity's box in the window."""
    written: int = 0
    """The CRC of a conversation's text as Yuu wrote it, which tells if it has been edited since."""
    owner: str = ""
    drawn: str = ""
    """What the agent wrote in a box of its own."""
    met: list[Key] = []
    records: list[Record] = []


class _Node(msgspec.Struct):
    id: str | int
    type: str
    x: Place
    y: Place
    width: _Length
    height: _Length
    text: str | None = None
    file: str | None = None
    url: str | None = None
    label: str | None = None
    color: str | int | None = None
    yuu: _Own | None = None


class _Edge(msgspec.Struct, rename={"source": "fromNode", "target": "toNode"}):
    source: str | int
    target: str | int
    id: str | int = msgspec.field(default_factory=new_id)
    label: str | None = None
    color: str | int | None = None


def decode(text: str, name: str) -> Contents:
    """A file node comes as a placeholder, which the vault or the catalog then fills."""
    where = ""
    try:
        # Counted before they are made, since each takes thirty times the room of its sign.
        if sum(map(text.count, ",[{")) > MAX_VALUES:
            raise Problem(f"it has more than {MAX_VALUES:,} values, which is the limit")
        fields = msgspec.json.decode(text.strip() or "{}", type=Fields)
        canvas = msgspec.convert(fields, _Canvas)
        nodes, edges = canvas.nodes or [], canvas.edges or []
        if max(len(nodes), len(edges)) > MAX_NODES:
            raise Problem(f"it has more than {MAX_NODES:,} nodes or edges, which is the limit")
        entities: dict[str, Entity] = {}
        turns: list[Turn] = []
        records: list[Record] = []
        for z, node in enumerate(nodes):
            where = f"node {z + 1}: "
            entity, own = _entity(node, z)
            entity = replace(entity, id=new_id()) if entity.id in entities else entity
            entities[entity.id] = entity
            turns += transcripts.turns_of(own.turns, entity.id) if entity.kind == "conversation" else []
            records += _records(own, entity.id) if entity.kind == "plan" else []
            if note := _edited_elsewhere(node, entity):
                entities[note.id] = note
        links: dict[str, Link] = {}
        loose = []
        for number, edge in enumerate(edges, 1):
            where = f"edge {number}: "
            link = _link(dict(edge))
            link = replace(link, id=new_id()) if link.id in links else link
            if link.source in entities and link.target in entities:
                links[link.id] = link
            else:
                loose.append(edge)
        rest = {k: v for k, v in fields.items() if k not in ("nodes", "edges")} | ({"edges": loose} if loose else {})
        return Contents(list(entities.values()), turns, list(links.values()), _pack(rest), records=records)
    except (msgspec.DecodeError, Problem, RecursionError) as error:
        cause = (
            f"it is nested more than {MAX_NESTING} deep"
            if isinstance(error, RecursionError)
            else str(error).rstrip(".")
        )
        raise Problem(f"{name} is not a JSON Canvas that Yuu can read: {where}{cause}. Nothing was changed.") from error


def encode(contents: Contents, for_yuu_alone: bool = False) -> bytes:
    """One node or edge a line, as Obsidian writes it. Only other programs need a conversation as Markdown too."""
    turns: dict[str, list[Turn]] = defaultdict(list)
    for turn in contents.turns:
        turns[turn.conversation].append(turn)
    records: dict[str, list[Record]] = defaultdict(list)
    for record in contents.records:
        records[record.plan].append(record)
    rest, dump = _unpack(contents.extra), msgspec.json.encode
    nodes = [
        _node(entity, turns.get(entity.id, []), records.get(entity.id, []), contents.camera, for_yuu_alone)
        for entity in sorted(contents.entities, key=lambda e: e.z)
    ]
    edges = [*map(_edge, contents.links), *rest.pop("edges", ())]
    lists = {"nodes": nodes, "edges": edges}
    parts = [
        dump(key) + b":[" + b",".join(b"\n\t\t" + dump(i) for i in items) + b"\n\t]" for key, items in lists.items()
    ]
    return b"{\n\t" + b",\n\t".join(parts + [dump(key) + b":" + dump(value) for key, value in rest.items()]) + b"\n}\n"


def loose_links(extra: str) -> list[Link]:
    """Those with an end that the canvas does not have."""
    return [_link(edge) for edge in _unpack(extra).get("edges", ())]


def subpath(entity: Entity) -> str:
    return str(_unpack(entity.extra).get("subpath") or "")


def merged_extra(old: str, new: str) -> str:
    before, after = _unpack(old), _unpack(new)
    loose = before.get("edges", []) + after.get("edges", [])
    return _pack(before | after | ({"edges": loose} if loose else {}))


def _entity(fields: Fields, z: int) -> tuple[Entity, _Own]:
    node = msgspec.convert(fields, _Node, strict=False)
    own = node.yuu or _Own()
    kind, key = _TYPES.get(node.type, ("text", "text"))
    content = getattr(node, key) or ""
    known = {"id", "x", "y", "width", "height", "yuu"} | {k for k in (key, "color") if fields.get(k)}
    known |= {"type", *({key} - {"label"})} if node.type in _TYPES else set()
    extra = {k: v for k, v in fields.items() if k not in known}
    if unknown := {k: v for k, v in (fields.get("yuu") or {}).items() if k not in _Own.__struct_fields__}:
        extra["yuu"] = unknown
    id = str(node.id)
    if own.pinned and own.window:
        node.x, node.y, node.width, node.height = own.window
    entity = Entity(
        *(
            id if id and id not in FIXTURES else new_id(),
            kind,
            node.x,
            node.y,
            max(node.width, 1),
            max(node.height, 1),
            z,
        ),
        title=own.title,
        pinned=own.pinned and not own.parked,
        scale=own.scale,
        color=str(node.color or ""),
        weight=own.weight,
        embeds=tuple(own.embeds.items()),
        extra=_pack(extra),
        home=Home(node.x, node.y, own.pinned) if own.parked else None,
        owner=own.owner,
        saved=own.drawn,
    )
    if own.kind == "conversation":
        title = own.title or headline(own.turns[0].text if own.turns else content)
        return replace(entity, kind="conversation", title=title, text=as_text(own.draft)), own
    if own.kind == "plan":
        title, sections = plan_text.from_markdown(as_text(content))
        text = plan_text.joined(sections)
        return replace(entity, kind="plan", title=title or own.title or "Plan", text=text, met=(*own.met,)), own
    if kind == "text":
        code = re.fullmatch(r"(`{3,})[^\n]*\n(.*)\n\1\s*", content, re.DOTALL) if own.kind == "code" else None
        text = as_text(code[2] if code else content)
        return replace(entity, kind=own.kind if own.kind in WRITTEN else kind, text=text, form=own.form), own
    if kind == "file":
        return replace(entity, address=content, title=own.title or PurePosixPath(content).name, blob=own.blob), own
    return replace(entity, title=content) if kind == "group" else replace(entity, address=content, form=own.form), own


def _records(own: _Own, plan: str) -> list[Record]:
    numbers = [record.id for record in own.records if isinstance(record, Revision)]
    if numbers != list(range(1, len(numbers) + 1)):
        raise Problem("the plan's revisions do not count from 1")
    return [replace(record, plan=plan) for record in own.records]


def _edited_elsewhere(node: Fields, card: Entity) -> Entity | None:
    """The turns cannot hold what was written in another program, so that becomes a note beside them."""
    written, text = (node.get("yuu") or {}).get("written"), as_text(node.get("text") or "")
    if card.kind != "conversation" or written in (None, zlib.crc32(text.strip().encode())):
        return None
    box = card.x + card.width + GAP, card.y, card.width, card.height
    return Entity(new_id(), "text", *box, card.z, "As edited in another program", text)


def _node(entity: Entity, turns: list[Turn], records: list[Record], camera: Camera, for_yuu_alone: bool) -> Fields:
    spot = entity.home or entity
    own = _Own(
        "",
        entity.title,
        entity.weight,
        spot.pinned,
        entity.scale,
        entity.parked,
        entity.form,
        blob=entity.blob,
        embeds=dict(entity.embeds),
        owner=entity.owner,
        drawn=entity.saved if entity.kind == "text" else "",
    )
    content: Fields = {"type": "text", "text": entity.text}
    match entity.kind:
        case "conversation":
            content["text"] = "" if for_yuu_alone else transcripts.transcript(entity.title, turns)
            own = replace(own, kind=entity.kind, turns=list(transcripts.lines_of(turns)), draft=entity.text)
            own = replace(own, written=zlib.crc32(content["text"].strip().encode()))
        case "plan":
            content["text"] = transcripts.plain_text(entity, ())
            own = replace(own, kind=entity.kind, met=list(entity.met), records=records)
        case "file" | "image":
            content = {"type": "file", "file": entity.address}
            own = replace(own, title="") if entity.title == PurePosixPath(entity.address).name else own
        case "code" | "table" | "checklist" | "chart":
            content["text"] = fenced(entity.text, entity.form) if entity.kind == "code" else entity.text
            own = replace(own, kind=entity.kind)
        case "browser":
            content = {"type": "link", "url": entity.address}
        case "group":
            content, own = {"type": "group", **_given(label=entity.title)}, replace(own, title="")
    place = Box(spot.x, spot.y, entity.width, entity.height)
    if spot.pinned:
        own, place = replace(own, window=(*place,)), Box(*map(round, camera.to_world(place)))
    if max(map(abs, place)) > FARTHEST:
        place = Box(*map(in_the_world, place))
    extra = _unpack(entity.extra)
    if "type" in extra:
        content = _given(text=entity.text)
    yuu = extra.pop("yuu", {}) | msgspec.to_builtins(own)
    numbers = {key: value if value % 1 else int(value) for key, value in zip(Box._fields, place, strict=True)}
    return {"id": entity.id, **extra, **content, **numbers, **_given(color=entity.color, yuu=yuu)}


def _link(fields: Fields) -> Link:
    edge = msgspec.convert(fields, _Edge)
    choices = {name: fields.pop(key) for name, (key, known) in _EDGE_CHOICES.items() if fields.get(key) in known[1:]}
    extra = {k: v for k, v in fields.items() if k not in ("id", "fromNode", "toNode", "label", "color") or not v}
    texts = str(edge.id), str(edge.source), str(edge.target), edge.label or "", str(edge.color or "")
    return Link(*texts, **choices, extra=_pack(extra))


def _edge(link: Link) -> Fields:
    choices = {key: getattr(link, name) for name, (key, _) in _EDGE_CHOICES.items()}
    ends = {"id": link.id, "fromNode": link.source, "toNode": link.target}
    return {**_unpack(link.extra), **ends, **_given(**choices, color=link.color, label=link.label)}


def _given(**fields: object) -> Fields:
    return {key: value for key, value in fields.items() if value}


def _pack(fields: Fields) -> str:
    """What is nested almost too deeply to be read could never be written again."""
    if not fields:
        return ""
    level: list[Any] = [fields]
    for _ in range(MAX_NESTING):
        inner = (v for outer in level for v in (outer.values() if isinstance(outer, dict) else outer))
        if not (level := [value for value in inner if isinstance(value, dict | list)]):
            return msgspec.json.encode(fields).decode()
    raise RecursionError


def _unpack(extra: str) -> Fields:
    return msgspec.json.decode(extra, type=Fields) if extra else {}
