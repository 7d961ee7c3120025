"""`edit_plan`: the agent's edits, as one transaction."""

import re
from collections.abc import Sequence
from typing import Literal

import msgspec

from yuu_shell.plans import reading
from yuu_shell.plans.differences import follow, runs
from yuu_shell.plans.handed import Handed
from yuu_shell.plans.standing import bars, progress
from yuu_shell.plans.writing import Plans, marked
from yuu_shell.problem import Problem
from yuu_shell.scene import plan_text
from yuu_shell.scene.changes import Edit
from yuu_shell.scene.plan_records import Key, Span
from yuu_shell.scene.plan_text import name_of, tidy
from yuu_shell.scene.text import as_text, quoted

MOST_EDITS = 50
_ITEM = re.compile(r"\s*(?:[-*+] |\d+[.)] |\|)")


class PlanEdit(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`old` is the passage to replace or remove; without it, the whole section. Any edit may also set `met`."""

    action: Literal["add", "replace", "remove", "mark"]
    section: str
    text: str = ""
    old: str = ""
    met: bool | None = None


class _Refused(Exception):
    pass


def edit_plan(plans: Plans, id: str, edits: Sequence[PlanEdit], handed: Handed, step: str = "") -> str:
    """All of them, in order, as one revision; or none, with a `Problem`. Either text is for the agent to read.

    `handed` tells which sections it knows, and learns what this shows it. `step` names the step to undo.
    """
    scene, plan = plans.scene, plans.scene.find(id, "plan")
    if not 0 < len(edits) <= MOST_EDITS:
        raise Problem(f"Nothing was changed. Give from 1 to {MOST_EDITS} edits.")
    was = reading.saved(scene, id)
    saved, drafts, met = dict(was), reading.drafts(scene, plan), plan.met
    shown = plan_text.sections(plan.text)
    for number, edit in enumerate(edits, 1):
        try:
            key = plan_text.key_of(edit.section)
            if edit.action != "mark":
                known = not was[key] or handed.has(key, was[key])
                saved[key], shown[key] = _edited(edit, saved[key], shown[key], known, key in drafts)
            if edit.action == "mark" or edit.met is not None or not saved[key].strip():
                is_met = edit.met is not False if edit.action == "mark" else bool(edit.met)
                met = marked(met, key, is_met, saved[key]) if is_met or key in met else met
        except Problem as problem:
            raise Problem(f"Nothing was changed. Edit {number}: {problem}") from problem
        except _Refused as refusal:
            handed.give(key, was[key])
            now = f"{name_of(key)} now reads: {quoted(was[key])}"
            raise Problem(f"Nothing was changed. Edit {number}: {refusal} {now}") from refusal
    knew_bars = handed.has("bars", bars(plan))
    changed: list[Key] = [key for key in saved if saved[key] != was[key]]
    plans.write(id, "agent", saved, {key: shown[key] for key in changed}, [Edit(id, met=met)], step=step)
    for key in (key for key in changed if handed.has(key, was[key])):
        handed.give(key, tidy(saved[key]))
    if knew_bars:
        handed.give("bars", bars(scene.entities[id]))
    return f"Saved. {progress(scene.entities[id])}"


def _edited(edit: PlanEdit, saved: str, shown: str, known: bool, typing: bool) -> tuple[str, str]:
    """The section as it is saved and as the card shows it, each with the edit."""
    text, old = "" if edit.action == "remove" else as_text(edit.text), as_text(edit.old)
    if edit.action != "remove" and not text.strip():
        raise Problem(f"`text` is empty, so there is nothing to {edit.action}.")
    if edit.action == "remove" and edit.text and not old:
        raise Problem("Give the passage to remove as `old`, not as `text`.")
    if edit.action == "add":
        return _added(saved, tidy(text)), _added(shown, tidy(text))
    if not old:
        if typing:
            raise _Refused("The user is typing in that section. Add to it, or wait.")
        if not known:
            raise _Refused("That section has changed since you saw it.")
        return tidy(text), tidy(text)
    if (count := saved.count(old)) != 1:
        raise _Refused(f"`old` is there {count} times. Quote more of it." if count else "`old` is not there.")
    span = saved.index(old), saved.index(old) + len(old)
    typed = (run.before for run in runs(saved, shown) if not run.same) if typing else ()
    there = follow(span, saved, shown)
    if not there or shown[slice(*there)] != old or any(i <= span[1] and span[0] <= j for i, j in typed):
        raise _Refused("The user is typing in that passage. Leave it to them.")
    return tidy(_spliced(saved, span, text)), _spliced(shown, there, text)


def _added(text: str, more: str) -> str:
    """An item joins the list above it. Anything else is a new paragraph."""
    listed = _ITEM.match(more) and _ITEM.match(text.rpartition("\n")[2])
    return text + ("\n" if listed else "\n\n") + more if text else more


def _spliced(text: str, span: Span, new: str) -> str:
    """A line that is removed takes its bullet and its line end along."""
    before, after = text[: span[0]], text[span[1] :]
    above, end, start = before.rpartition("\n")
    if new or after[:1] not in "\n" or (start.strip() and not _ITEM.fullmatch(start)):
        return before + new + after
    if not end or above.endswith("\n"):
        return above + end + after.lstrip("\n")
    return above + after
