"""What a plan says now, and what it said before."""

from collections.abc import Iterator
from typing import Any

import msgspec

from yuu_shell.plans.differences import follow, only_place
from yuu_shell.problem import Problem
from yuu_shell.scene import plan_text
from yuu_shell.scene.belonging import board_of, conversation_of
from yuu_shell.scene.entities import Entity
from yuu_shell.scene.plan_records import Key, Revision, Section, Span, Thread
from yuu_shell.scene.plan_text import HEADINGS, KEYS, Texts
from yuu_shell.scene.scene import Scene


def section(scene: Scene, plan: str, key: Key) -> Section:
    return scene.records(plan, Section).get(key) or Section(plan, key)


def saved(scene: Scene, plan: str) -> Texts:
    return {key: section(scene, plan, key).text for key in KEYS}


def drafts(scene: Scene, plan: Entity) -> Texts:
    """The sections that have words in them that are not saved yet."""
    texts = saved(scene, plan.id)
    return {key: text for key, text in plan_text.sections(plan.text).items() if plan_text.tidy(text) != texts[key]}


def met(plan: Entity) -> list[Key]:
    """An empty section is never met, whatever was marked."""
    texts = plan_text.sections(plan.text)
    return [key for key in HEADINGS if key in plan.met and texts[key].strip()]


def unmet(plan: Entity) -> list[Key]:
    """The required bars that are not met. With none, the plan is done."""
    marked = met(plan)
    return [key for key, heading in HEADINGS.items() if heading.required and key not in marked]


def passage(scene: Scene, thread: Thread, text: str) -> Span | None:
    """Where a thread is in its section's text, saved or not. One that lost its passage finds it again if it returns."""
    kept = section(scene, thread.plan, thread.section)
    span = kept.anchors.get(thread.id)
    return (span and follow(span, kept.text, text)) or only_place(thread.quote, text)


def back_in_time(scene: Scene, plan: str) -> Iterator[tuple[Revision, Texts, Texts]]:
    """Each revision, the newest first, with the sections before it and after it."""
    after = saved(scene, plan)
    for revision in reversed(scene.records(plan, Revision).values()):
        before = dict(after)
        for delta in revision.deltas:
            text = before[delta.section]
            before[delta.section] = text[: delta.start] + delta.removed + text[delta.start + len(delta.added) :]
        yield revision, before, after
        after = before


def at_revision(scene: Scene, plan: str, number: int) -> tuple[Revision, Texts, Texts]:
    if number not in scene.records(plan, Revision):
        raise Problem(f"The plan has no revision {number}. `plan.history` lists them.")
    return next(found for found in back_in_time(scene, plan) if found[0].id == number)


def public_plan(scene: Scene, plan: Entity) -> dict[str, Any]:
    """What `yuu scene` adds for a plan."""
    texts, marked = plan_text.sections(plan.text), met(plan)
    conversation, board = conversation_of(scene, plan), board_of(scene, plan.id)

    def public_thread(thread: Thread) -> dict[str, Any]:
        span = passage(scene, thread, texts[thread.section])
        return {
            "id": thread.id,
            "section": plan_text.name_of(thread.section),
            "quote": thread.quote,
            "passage": span and texts[thread.section][slice(*span)],
            "resolved": thread.resolved,
            "comments": msgspec.to_builtins(list(thread.comments)),
        }

    return {
        "text": plan_text.to_markdown(plan.title, texts),
        "conversation": conversation and conversation.id,
        "board": board and board.id,
        "folder": plan.folder,
        "coder": plan.coder,
        "trouble": plan.trouble,
        "done": not unmet(plan),
        "revision": len(scene.records(plan.id, Revision)),
        "sections": [
            {**heading._asdict(), "text": texts[key], "met": key in marked} for key, heading in HEADINGS.items()
        ],
        "threads": [public_thread(thread) for thread in scene.records(plan.id, Thread).values()],
    }
