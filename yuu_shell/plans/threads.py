"""Comments on a passage, by the user or the agent."""

from msgspec.structs import replace

from yuu_shell.plans import reading
from yuu_shell.plans.differences import trimmed
from yuu_shell.plans.writing import ORIGINS, Plans
from yuu_shell.problem import Problem
from yuu_shell.scene import plan_text
from yuu_shell.scene.changes import PutRecord
from yuu_shell.scene.entities import new_id
from yuu_shell.scene.plan_records import Author, Comment, Key, Span, Thread
from yuu_shell.scene.text import as_text, shorten

MAX_COMMENT = 10_000


def comment(
    plans: Plans, id: str, author: Author, key: Key, quote: str, text: str, near: int = 0, may_be_gone: bool = False
) -> str:
    """Begins a thread, and gives its id. It is on the quote that is nearest `near`; with none, on the whole section."""
    scene, said = plans.scene, _said(plans, author, text)
    if author == "user":
        plans.save(id)
    section = reading.section(scene, scene.find(id, "plan").id, key)
    span = _place(quote, section.text, near)
    if quote.strip() and not span and not may_be_gone:
        raise Problem(f"{plan_text.name_of(key)} does not have “{shorten(quote, 80)}”. Quote it exactly.")
    thread = Thread(id, new_id()[:6], key, section.text[slice(*span)] if span else quote.strip(), (said,))
    if span:
        scene.change("yuu", "durable", [PutRecord(replace(section, anchors={**section.anchors, thread.id: span}))])
    scene.change(ORIGINS[author], "undoable", [PutRecord(thread)])
    return thread.id


def answer(plans: Plans, id: str, author: Author, thread: str, text: str = "", resolved: bool | None = None) -> None:
    """Replies, resolves or reopens; or both at once. A reply alone reopens it."""
    threads = plans.scene.records(plans.scene.find(id, "plan").id, Thread)
    if not (old := threads.get(thread)):
        unresolved = ", ".join(other.id for other in threads.values() if not other.resolved) or "none"
        raise Problem(f'The plan has no thread "{shorten(thread, 40)}". Unresolved: {unresolved}.')
    said = [_said(plans, author, text)] if text.strip() or resolved is None else []
    new = replace(old, comments=(*old.comments, *said), resolved=bool(resolved))
    plans.scene.change(ORIGINS[author], "undoable", [PutRecord(new)])


def check_length(text: str) -> None:
    if len(text) > MAX_COMMENT:
        raise Problem(f"That comment has {len(text):,} characters, and the limit is {MAX_COMMENT:,}. Shorten it.")


def _said(plans: Plans, author: Author, text: str) -> Comment:
    if not text.strip():
        raise Problem("The comment is empty. Write something.")
    check_length(text)
    return Comment(author, plans.clock(), as_text(text).strip())


def _place(quote: str, text: str, near: int) -> Span | None:
    places = [at for at in (text.rfind(quote, 0, near + len(quote)), text.find(quote, near)) if at >= 0]
    at = min(places, key=lambda at: abs(at - near), default=None)
    return None if at is None else trimmed((at, at + len(quote)), text)
