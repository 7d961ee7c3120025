"""What goes with a thought: the memory, what is in view, and a conversation's own resources."""

import heapq
import re
import string
from collections.abc import Collection, Sequence
from itertools import islice
from typing import NamedTuple

from yuu_shell.scene.entities import BRAIN, FIXTURES, Entity, Link
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import label, quoted, shorten, without_front_matter
from yuu_shell.scene.view import View
from yuu_shell.sidecar.abilities import Abilities

_READING_TIME = 5.0
"""The seconds that a local model may take over the context: about as long as it takes to say a thought."""
_MOST_TOKENS, _MOST_ENTITIES, _MOST_PICTURES, _RECENT_TURNS = 16_000, 400, 6, 8
_BYTES_IN_A_TOKEN = 4.2
_KINDS = {"browser": "web-page"}
_HEAD, _LEAST = 100, 64
"""What an entity's id and place cost, and the least of its content that is worth sending, in bytes of prose."""


class Sight(NamedTuple):
    """The view at one instant."""

    entities: list[Entity]
    """Those that matter most come first."""
    total: int
    selected: frozenset[str]


class Context(NamedTuple):
    text: str
    memory: str
    pictures: tuple[str, ...]
    told: dict[str, Entity]
    """Each entity as it was sent. A reply may name these and no others."""
    whole: set[str]


def sight(scene: Scene, view: View) -> Sight:
    x, y, selected = scene.camera.x, scene.camera.y, scene.selection
    visible = [entity for entity in view.visible() if entity.id not in FIXTURES]

    def rank(e: Entity) -> tuple[bool, int, float]:
        return e.id not in selected, -e.weight, 0 if e.pinned else (e.x - x) ** 2 + (e.y - y) ** 2

    entities = heapq.nsmallest(_MOST_ENTITIES, visible, key=rank)
    return Sight(entities, len(visible), frozenset(e.id for e in entities if e.id in selected))


def budget(abilities: Abilities) -> int:
    """In bytes of English prose. The history and the reply need the rest of the window."""
    tokens = min(abilities.window * 0.4, abilities.prefill_rate * _READING_TIME if abilities.local else _MOST_TOKENS)
    # In steps, so that a rate measured a little differently does not change what is sent.
    return int(max(256, tokens // 128 * 128) * _BYTES_IN_A_TOKEN)


def describe(
    scene: Scene,
    seen: Sight,
    abilities: Abilities,
    conversation: str | None,
    source: str = "",
    covered: Collection[str] = (),
) -> Context:
    """The conversation that it is for, the note that is the thought and what is `covered` are not told twice."""
    card = scene.entities.get(conversation or "")
    resources = {entity.id: entity for entity in scene.resources_of(card) if entity.id not in covered} if card else {}
    if covered:
        left = [entity for entity in seen.entities if entity.id not in covered]
        seen = Sight(left, seen.total - len(seen.entities) + len(left), seen.selected)
    room = int(
        budget(abilities)
        / _density(
            [scene.entities[BRAIN].saved, *(_content(scene, e) for e in [*resources.values(), *seen.entities[:12]])]
        )
    )
    memory = _quoted(scene.entities[BRAIN].saved.strip(), room // 3)
    room -= len(memory.encode())
    wanted = [e for e in ({e.id: e for e in seen.entities} | resources).values() if e.id not in (conversation, source)]
    wanted.sort(key=lambda e: e.id not in resources and e.id not in seen.selected)
    favoured = (e for e in wanted if e.weight or e.id in seen.selected or e.id in resources)
    reserved = min(room * 2 // 3, sum(len(_content(scene, entity)[:room].encode()) for entity in favoured))
    told = {entity.id: entity for entity in wanted[: max(1, (room - reserved) // (_HEAD + _LEAST))]}
    shares = {id: 3 ** (e.weight + 3 * (id in seen.selected or id in resources)) for id, e in told.items()}
    contents = {id: _content(scene, entity) for id, entity in told.items()}
    allowed = _shared_out(room - _HEAD * len(told), {id: len(text.encode()) for id, text in contents.items()}, shares)
    pictures = [e for e in told.values() if e.kind == "image" and abilities.sees][:_MOST_PICTURES]

    # Named, so that the model is never told that its plan has left the view.
    lines = [f"- plan {id}, your task" for id in covered if id in scene.plans and _plain(id)]
    for entity in sorted(told.values(), key=lambda e: (e.y, e.x, e.id)):
        id, content = entity.id, contents[entity.id]
        marks = {
            "pinned" if entity.pinned else f"at {entity.x:.0f} {entity.y:.0f}": True,
            f"weight {entity.weight}": entity.weight,
            "selected": id in seen.selected,
            "a resource of this conversation": id in resources,
            "attached" if entity in pictures else "not shown to you": entity.kind == "image",
            f"shortened from {len(content)} characters": allowed[id] < len(content.encode()),
        }
        head = ", ".join(
            [
                f"- {_KINDS.get(entity.kind, entity.kind)} {id if _plain(id) else _quoted(id, 64)}",
                *filter(marks.get, marks),
            ]
        )
        lines.append(f"{head}: {_quoted(content, allowed[id])}" if content else head)
    lines += _links([link for id in told for link in scene.links_of(id) if link.source == id], told)
    if left_out := len(wanted) - len(told) + seen.total - len(seen.entities):
        lines.append(f"Left out: {left_out} more in view, with less weight or further from the middle.")
    whole = {id for id in told if allowed[id] >= len(contents[id].encode())}
    in_order = sorted(pictures, key=lambda e: (e.y, e.x, e.id))
    return Context("\n".join(lines), memory, tuple(picture.blob for picture in in_order), told, whole)


def _density(texts: list[str]) -> float:
    """Digits, signs and other scripts take up to three times as many tokens for their bytes. In steps of a half."""
    sample = "".join(text[:2000] for text in texts).encode()
    dense = len(sample.translate(None, string.ascii_letters.encode() + b" "))
    return 1 + int(4 * dense / (len(sample) + 1) + 0.3) / 2


def _shared_out(room: int, sizes: dict[str, int], shares: dict[str, int]) -> dict[str, int]:
    """The smallest go first, and pass on the room that they do not need."""
    allowed, total, spare = {}, sum(shares.values()), room - sum(min(size, _LEAST) for size in sizes.values())
    for id in sorted(sizes, key=lambda id: sizes[id] / shares[id]):
        offered = _LEAST + max(0, spare) * shares[id] // total
        # A shortened text has one of a few lengths, so that a change elsewhere seldom has it sent again.
        coarse = max(0, offered.bit_length() - 3)
        allowed[id] = sizes[id] if sizes[id] <= offered else offered >> coarse << coarse
        total, spare = total - shares[id], spare - max(0, allowed[id] - _LEAST)
    return allowed


def _content(scene: Scene, entity: Entity) -> str:
    """Never a draft."""
    if entity.kind == "conversation":
        recent = list(islice(reversed(scene.turns_of(entity.id).values()), _RECENT_TURNS))
        said = [f"User: {turn.thought}\nAgent: {turn.reply}" for turn in recent if not turn.unfinished]
        return "\n".join([entity.title + " (latest turn first)" * (len(said) > 1), *said])
    if entity.kind == "browser":
        return "\n".join(filter(None, [entity.title, shorten(entity.address, 300), entity.text]))
    name = label(entity) if entity.kind in ("file", "image") else entity.title
    return "\n".join(filter(None, [name, without_front_matter(entity.text).strip()]))


def _links(links: Sequence[Link], told: Collection[str]) -> list[str]:
    shown = [link for link in links if link.target in told and _plain(link.source + link.target)][: len(told)]
    return [f"- link {k.source}>{k.target}" + (f": {_quoted(k.label, 64)}" if k.label else "") for k in shown]


def _plain(id: str) -> bool:
    return bool(re.fullmatch(r"[\w.-]{1,80}", id))


def _quoted(text: str, room: int) -> str:
    if not text:
        return ""
    start = text[: room + 1].encode()
    fitting = text if len(start) <= room else shorten(text, max(2, len(start[:room].decode(errors="ignore"))))
    return quoted(fitting)
