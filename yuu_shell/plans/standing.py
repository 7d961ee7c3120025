"""Standing context: the task as it stands, and which turns get it."""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice, takewhile

from yuu_shell.plans import reading
from yuu_shell.plans.handed import Handed
from yuu_shell.scene import plan_text
from yuu_shell.scene.arranging import members
from yuu_shell.scene.belonging import board_of
from yuu_shell.scene.entities import Entity
from yuu_shell.scene.plan_records import Revision, Thread
from yuu_shell.scene.plan_text import HEADINGS, KEYS, MAX_PLAN, Texts, name_of
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import fair_share, label, quoted, shorten

_LAST_EDITS, _MOST_BOXES, _LEAST = 5, 80, 160
_WHO = {"user": "the user", "agent": "you", "other": "someone else"}


def standing_context(scene: Scene, id: str, now: datetime, handed: Handed, room: int = 2 * MAX_PLAN) -> str:
    """The time, and each part that `handed` does not have as it is now. `handed` then has them all.

    `now` has a zone. To look ahead, or for a request that may never be sent, pass a copy of the record.
    News of more than about `room` characters is shortened, the longest sections first.
    """
    plan, texts = scene.find(id, "plan"), reading.saved(scene, id)
    whole = "title" not in handed.parts
    lines = [f"Standing context, {now:%a %d %b %Y %H:%M %Z (UTC%z)}"]

    def tell(name: str, line: str, gone: str = "") -> None:
        if handed.give(name, line) and (line or gone):
            lines.append(line or gone)

    tell("title", f"The plan: {quoted(plan.title)}")
    lines += _section_news(texts, handed, room * 2 // 3)
    lesser = len(lines)
    if whole and (empty := [name_of(key) for key in HEADINGS if not texts[key]]):
        lines.append(f"Empty: {', '.join(empty)}.")
    tell("bars", bars(plan))
    sections = (reading.section(scene, id, key) for key in KEYS)
    own = [name_of(one.id) for one in sections if one.text and (one.author != "agent" or one.theirs)]
    tell("own", f"The user's own: {', '.join(own)}." if own else "", "No section is the user's own now.")
    typing = ", ".join(map(name_of, reading.drafts(scene, plan)))
    tell("typing", typing and f"The user is typing in {typing}.", "The user has stopped typing.")

    # Once it has had the whole, its later edits are in its history, as its own calls.
    revisions = scene.records(id, Revision)
    if whole:
        edits = list(islice((r for r in reversed(revisions.values()) if r.author == "agent"), _LAST_EDITS))
        lines += [f"Your edit, revision {revision.id}: {_gist(revision)}" for revision in reversed(edits)]
    lines += _overwritten(scene, id, handed.parts.get("revision", len(revisions)))
    handed.parts["revision"] = len(revisions)

    threads = scene.records(id, Thread)
    for thread in threads.values():
        lines += _thread_news(scene, thread, texts[thread.section], handed, whole)
    for name in [name for name in handed.parts if name.startswith("thread ") and name[7:] not in threads]:
        tell(name, "", f"Thread {quoted(name[7:])} is withdrawn.")
    lines += _board_news(scene, plan, handed)
    tell("folder", plan.folder and f"Attached folder: {quoted(plan.folder)}", "No folder is attached now.")
    longest = max(_LEAST, fair_share(map(len, lines[lesser:]), room // 3))
    return "\n".join([*lines[:lesser], *(shorten(line, longest) for line in lines[lesser:])])


def typed_turn_needs_it(scene: Scene, id: str, previous_start: float | None) -> bool:
    """Only if the agent may have missed a change. `previous_start` is None on its first turn."""
    if previous_start is None:
        return False
    since = takewhile(lambda revision: revision.time > previous_start, reversed(scene.records(id, Revision).values()))
    return any(revision.author != "agent" for revision in since)


def seen_in_view(scene: Scene, id: str, handed: Handed) -> None:
    """Notes that the agent has had the plan's text, whole, as visible context."""
    for key, text in plan_text.sections(scene.find(id, "plan").text).items():
        handed.give(key, plan_text.tidy(text))
    handed.parts.setdefault("revision", len(scene.records(id, Revision)))


def covered(scene: Scene, id: str, handed: Handed | None = None) -> set[str]:
    """The entities that standing context tells of, or has told `handed` of, for the visible context to leave out."""
    board = board_of(scene, id)
    boxes = (
        [box for box in _boxes(scene, board) if not handed or f"board {_item(box)}" in handed.parts] if board else []
    )
    frame = [board.id] if board and (boxes or not handed) else []
    return {*([id] if not handed or "revision" in handed.parts else []), *frame, *(box.id for box in boxes)}


def progress(plan: Entity) -> str:
    unmet = ", ".join(map(name_of, reading.unmet(plan)))
    return f"Bars still to meet: {unmet}." if unmet else "Every required bar is met."


def bars(plan: Entity) -> str:
    optional = [name_of(key) for key in reading.met(plan) if not HEADINGS[key].required]
    return progress(plan) + (f" Also met: {', '.join(optional)}." if optional else "")


def _section_news(texts: Texts, handed: Handed, room: int) -> Iterator[str]:
    """One that is shortened does not count as known, so the agent cannot replace it unseen."""
    new = [key for key in KEYS if not handed.has(key, texts[key]) or f"start of {key}" in handed.parts]
    longest = max(_LEAST, fair_share((len(texts[key]) for key in new), room))
    for key in new:
        text, start = texts[key], f"start of {key}"
        if len(text) <= longest:
            if handed.parts.pop(start, None) is not None or not handed.has(key, text):
                handed.give(key, text)
                yield f"{name_of(key)}: {quoted(text) if text else 'now empty'}"
        elif not handed.has(key, text) and handed.give(start, text):
            yield f"{name_of(key)}, shortened from {len(text)} characters: {quoted(shorten(text, longest))}"


def _gist(revision: Revision) -> str:
    deeds = ((d.section, "wrote" if d.added else "removed", (d.added or d.removed).strip()) for d in revision.deltas)
    return "; ".join(f"{name_of(key)}, {verb} {quoted(shorten(text, 48))}" for key, verb, text in deeds)


def _overwritten(scene: Scene, id: str, since: int) -> Iterator[str]:
    """What someone wrote after that revision and the agent then took out, which the plan itself no longer shows."""
    redone: set[str] = set()
    for revision, _, after in takewhile(lambda found: found[0].id > since, reading.back_in_time(scene, id)):
        for delta in revision.deltas:
            if revision.author == "agent":
                redone.add(delta.section)
            elif delta.section in redone:
                redone.remove(delta.section)
                if not delta.added or delta.added not in reading.section(scene, id, delta.section).text:
                    who, name = _WHO[revision.author], name_of(delta.section)
                    yield f"You changed {name} after {who} had made it: {quoted(after[delta.section])}"


def _thread_news(scene: Scene, thread: Thread, text: str, handed: Handed, whole: bool) -> Iterator[str]:
    name, count = f"thread {thread.id}", f"comments {thread.id}"
    if thread.resolved:
        if handed.give(name, ""):
            yield f"Thread {quoted(thread.id)} is resolved."
        return
    opened, told = handed.give(name, "open"), handed.parts.get(count, 0)
    handed.parts[count] = len(thread.comments)
    new = [said for said in thread.comments[told:] if whole or not told or said.author != "agent"]
    if not opened and not new:
        return
    span = reading.passage(scene, thread, text)
    about = f" at {quoted(shorten(text[slice(*span)], 160))}" if span else " (its passage is gone)" * bool(thread.quote)
    head = f"Unresolved thread {quoted(thread.id)}" + ("" if told else f" on {name_of(thread.section)}{about}")
    yield "; ".join([head, *(f"{_WHO[said.author]}: {quoted(said.text)}" for said in new)])


def _boxes(scene: Scene, board: Entity) -> list[Entity]:
    notes = (entity for entity in members(scene, board) if entity.kind == "text" and len(entity.text) <= 400)
    return sorted(notes, key=lambda box: (box.x, box.y))[:_MOST_BOXES]


def _item(box: Entity) -> str:
    return f"{'your' if box.owner and box.text == box.saved else 'their'} box {quoted(box.text)}"


def board_items(scene: Scene, id: str) -> dict[str, str]:
    """Each box and link, by the name that it has in a `Handed`."""
    board = board_of(scene, id)
    boxes = {box.id: box for box in _boxes(scene, board) if box.text} if board else {}
    items = [_item(box) for box in boxes.values()]
    for link in (link for box in boxes for link in scene.links_of(box) if link.source == box and link.target in boxes):
        ends = ">".join(quoted(label(boxes[end])) for end in (link.source, link.target))
        items.append(f"link {ends}" + (f" {quoted(shorten(link.label, 64))}" if link.label else ""))
    return {f"board {item}": item for item in items}


def _board_news(scene: Scene, plan: Entity, handed: Handed) -> Iterator[str]:
    items = board_items(scene, plan.id)
    if new := [item for name, item in items.items() if handed.give(name, item)]:
        yield f"On the board: {', '.join(new)}."
    if gone := [name for name in handed.parts if name.startswith("board ") and name not in items]:
        yield f"Gone from the board: {', '.join(name.removeprefix('board ') for name in gone)}."
    for name in gone:
        del handed.parts[name]
