"""How a plan is described to the page."""

import functools
import html
import re
from typing import Literal

import msgspec

from yuu_shell import known_coders
from yuu_shell.plans import reading, unsent
from yuu_shell.plans.differences import follow, runs
from yuu_shell.scene import plan_text
from yuu_shell.scene.belonging import conversation_of
from yuu_shell.scene.entities import Entity
from yuu_shell.scene.plan_records import Author, Comment, Key, Revision, Span, Thread
from yuu_shell.scene.plan_text import HEADINGS, Heading
from yuu_shell.scene.scene import Scene

_AROUND = 80


class Highlight(msgspec.Struct):
    """Counted in the characters that the rendered section shows."""

    start: int
    end: int
    thread: str
    """With none, it is one of the agent's latest edits."""


class ThreadView(msgspec.Struct):
    id: str
    quote: str
    gone: bool
    resolved: bool
    comments: list[Comment]
    unsent: str


class SectionView(msgspec.Struct):
    key: Key
    name: str
    bar: str
    required: bool
    met: bool
    text: str
    html: str
    tail: int
    """How much of the plan's text comes after it."""
    highlights: list[Highlight]
    threads: list[ThreadView]
    unsent: str
    """The comment that is being written, to begin a thread."""
    unsent_quote: str


class PlanView(msgspec.Struct):
    sections: list[SectionView]
    revision: int
    assigned: bool
    file: str
    folder: str
    trouble: str
    coder: str
    """Its name."""


class RevisionView(msgspec.Struct):
    revision: int
    author: Author
    time: float
    sections: list[str]
    note: str


class Piece(msgspec.Struct):
    kind: Literal["same", "removed", "added"]
    text: str


class SectionDifference(msgspec.Struct):
    section: str
    pieces: list[Piece]


def plan_view(scene: Scene, plan: Entity) -> PlanView:
    texts, met = plan_text.sections(plan.text), reading.met(plan)
    tails, sections = plan_text.tails(texts), []
    for key, text in texts.items():
        kept, (markup, shown) = reading.section(scene, plan.id, key), _rendered(text)
        spans = [(follow(span, kept.text, text), "") for span in kept.fresh]
        threads = []
        for thread in (thread for thread in scene.records(plan.id, Thread).values() if thread.section == key):
            span = reading.passage(scene, thread, text)
            quote = text[slice(*span)] if span else thread.quote
            gone, reply = bool(quote and not span), unsent.of(scene, plan.id, thread.id).text
            threads.append(ThreadView(thread.id, quote, gone, thread.resolved, [*thread.comments], reply))
            spans += [] if thread.resolved else [(span, thread.id)]
        highlights = [Highlight(*at, id) for span, id in spans if span and (at := follow(span, text, shown))]
        heading = HEADINGS.get(key, Heading(plan_text.name_of(key), "", False))
        new = unsent.of(scene, plan.id, key)
        sections.append(
            SectionView(key, *heading, key in met, text, markup, tails[key], highlights, threads, new.text, new.quote)
        )
    revision, assigned = len(scene.records(plan.id, Revision)), bool(conversation_of(scene, plan))
    return PlanView(
        sections, revision, assigned, plan.address, plan.folder, plan.trouble, known_coders.name_of(plan.coder)
    )


def in_source(text: str, span: Span) -> Span | None:
    """Where something that was selected in the rendered section is in its Markdown."""
    return follow(span, _rendered(text)[1], text)


def revision_view(revision: Revision) -> RevisionView:
    names = [plan_text.name_of(delta.section) for delta in revision.deltas]
    return RevisionView(revision.id, revision.author, revision.time, names, revision.note)


def difference_view(scene: Scene, plan: str, number: int) -> list[SectionDifference]:
    revision, before, after = reading.at_revision(scene, plan, number)
    keys = (delta.section for delta in revision.deltas)
    return [SectionDifference(plan_text.name_of(key), _pieces(before[key], after[key])) for key in keys]


def _pieces(before: str, after: str) -> list[Piece]:
    """A long stretch that is the same loses its middle. Changes with only spaces between them are one."""
    pieces: list[Piece] = []
    removed = added = ""
    for run in runs(before, after):
        old, new = before[slice(*run.before)], after[slice(*run.after)]
        if not run.same or (old.isspace() and removed and added):
            removed, added = removed + old, added + new
            continue
        same = old if len(old) <= 3 * _AROUND else f"{old[:_AROUND]} … {old[-_AROUND:]}"
        pieces += Piece("removed", removed), Piece("added", added), Piece("same", same)
        removed = added = ""
    return [piece for piece in (*pieces, Piece("removed", removed), Piece("added", added)) if piece.text]


@functools.lru_cache(128)
def _rendered(text: str) -> tuple[str, str]:
    """Its HTML, and the characters that that shows."""
    from yuu_shell.rendering import markdown

    markup = markdown.render(text)
    return markup, html.unescape(re.sub(r"""<(?:[^>"]|"[^"]*")*>""", "", markup))
