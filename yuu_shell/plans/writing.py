"""The one way to change a plan's text, so that every save is a revision.

The entity's text is what the card shows, and what Undo and speech act on. Where it differs from the saved sections,
the user has a draft. The history only grows: undoing a change is a new revision.
"""

from collections.abc import Callable, Iterable, Mapping

from msgspec.structs import replace

from yuu_shell.plans import reading
from yuu_shell.plans.differences import follow, left_of, typed_into, written
from yuu_shell.problem import Problem
from yuu_shell.scene import plan_text
from yuu_shell.scene.belonging import conversation_of, plan_of
from yuu_shell.scene.changes import Change, Edit, Operation, Origin, Put, PutLink, PutRecord, Splice, touched
from yuu_shell.scene.entities import Box, Entity, Link, bounds, new_id
from yuu_shell.scene.placement import GAP, clear_to_the_right, plan_size
from yuu_shell.scene.plan_records import Author, Delta, Key, Revision, Thread
from yuu_shell.scene.plan_text import HEADINGS, KEYS, tidy
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import as_text, difference, rewrite
from yuu_shell.scene.view import View

ORIGINS: dict[Author, Origin] = {"user": "user", "agent": "agent", "other": "yuu"}


class Plans:
    def __init__(self, scene: Scene, view: View, clock: Callable[[], float]) -> None:
        self.scene, self.clock, self._view = scene, clock, view
        self._writing = False
        for id in list(scene.plans):
            self.save(id)
        scene.listeners.append(self._note)

    def create(self, conversation: str) -> Entity:
        """Beside the conversation, and linked to it. One that has a plan keeps that."""
        scene = self.scene
        card = scene.find(conversation, "conversation")
        if card.parked:
            raise Problem(f"“{card.title}” is parked. Restore it first.")
        if plan := plan_of(scene, card.id):
            return plan
        beside = scene.camera.to_world(card.box) if card.pinned else card.box
        corner = round(beside.x + beside.width + 2 * GAP), round(beside.y)
        box = clear_to_the_right(scene, Box(*corner, *plan_size(self._view)))
        plan = Entity(
            new_id(), "plan", *box, scene.top + 1, plan_title(card.title), plan_text.joined({}), owner=card.id
        )
        scene.edit([Put(plan), PutLink(Link(new_id(), card.id, plan.id, target_end="none"))])
        self._view.make_room(bounds([beside, box]) if box.x - beside.x < scene.camera.width else box)
        return plan

    def type(self, id: str, key: Key, before: str, after: str) -> None:
        """A keystroke. The section may have changed since the editor had `before`."""
        plan = self.scene.find(id, "plan")
        texts = plan_text.sections(plan.text)
        texts[key] = typed_into(texts[key], before, as_text(after))
        self.scene.edit([rewrite(plan, plan_text.joined(texts))])

    def save(self, id: str, author: Author = "user") -> None:
        """Makes a revision of the drafts, if there are any."""
        self._revise(id, author, reading.drafts(self.scene, self.scene.find(id, "plan")), "")

    def replace(self, id: str, texts: Mapping[Key, str], note: str = "") -> None:
        """By the user. A draft that it replaces is saved first."""
        plan_text.joined({**plan_text.sections(self.scene.find(id, "plan").text), **texts})
        self.save(id)
        self.write(id, "user", texts, texts, note=note)

    def revert(self, id: str, number: int) -> None:
        _, _, then = reading.at_revision(self.scene, self.scene.find(id, "plan").id, number)
        self.replace(id, then, f"Back to revision {number}")

    def mark(self, id: str, key: Key, met: bool) -> None:
        plan = self.scene.find(id, "plan")
        self.scene.edit([Edit(id, met=marked(plan.met, key, met, plan_text.sections(plan.text)[key]))])

    def write(
        self,
        id: str,
        author: Author,
        saved: Mapping[Key, str],
        shown: Mapping[Key, str],
        more: Iterable[Operation] = (),
        note: str = "",
        step: str = "",
    ) -> None:
        """One revision and one step to undo. `shown` is `saved` with the user's drafts still in it."""
        plan = self.scene.find(id, "plan")
        before = plan_text.sections(plan.text)
        after = {**before, **shown}
        text = plan_text.joined(after)
        emptied = Edit(id, met=tuple(key for key in HEADINGS if key in plan.met and after[key].strip()))
        self._writing = True
        try:
            self.scene.change(ORIGINS[author], "undoable", [rewrite(plan, text), emptied, *more], step or new_id())
        finally:
            self._writing = False
        self._keep_caret(id, before, after)
        self._revise(id, author, saved, note)

    def _revise(self, id: str, author: Author, texts: Mapping[Key, str], note: str) -> None:
        scene, plan = self.scene, self.scene.entities[id]
        card = conversation_of(scene, plan)
        turn = last.id if card and (last := scene.last_turn(card.id)) else new_id()
        deltas: list[Delta] = []
        operations: list[Operation] = []
        for key in (key for key in KEYS if key in texts):
            old, text = reading.section(scene, id, key), tidy(texts[key])
            if text == old.text:
                continue
            start, end, added = difference(old.text, text)
            deltas.append(Delta(key, start, old.text[start:end], added))
            threads = (thread for thread in scene.records(id, Thread).values() if thread.section == key)
            anchors = {thread.id: span for thread in threads if (span := reading.passage(scene, thread, text))}
            fresh = [span for was in old.fresh if (span := follow(was, old.text, text))]
            theirs, wrote = tuple(left_of(old.theirs, old.text, text)), written(old.text, text)
            new = replace(old, text=text, author=author, anchors=anchors, fresh=tuple(fresh), theirs=theirs)
            if author == "agent":
                new = replace(new, fresh=(*(fresh if old.turn == turn else ()), *wrote), turn=turn)
            else:
                new = replace(new, theirs=(*theirs, *wrote))
            operations.append(PutRecord(new))
        if not deltas:
            return
        if author == "agent":
            changed = {delta.section for delta in deltas}
            others = (reading.section(scene, id, key) for key in KEYS if key not in changed)
            operations += [PutRecord(replace(old, fresh=())) for old in others if old.fresh and old.turn != turn]
        revision = Revision(id, len(scene.records(id, Revision)) + 1, author, self.clock(), tuple(deltas), note)
        scene.change("yuu", "durable", [*operations, PutRecord(revision), Edit(id, met=(*reading.met(plan),))])

    def _keep_caret(self, id: str, before: Mapping[Key, str], after: Mapping[Key, str]) -> None:
        """Speech may come before the page has said where the caret is now."""
        if (caret := self._view.caret).id != id or caret.comment:
            return
        was, now = plan_text.tails(before), plan_text.tails(after)
        key = next(key for key in KEYS if was[key] <= caret.from_end)
        from_end, edit = caret.from_end - was[key], difference(before[key], after[key])
        if len(before[key]) - from_end <= edit.start:
            from_end += len(after[key]) - len(before[key])
        selected = caret.selected if before[key] == after[key] else 0
        self._view.caret = replace(caret, from_end=now[key] + min(from_end, len(after[key])), selected=selected)

    def _note(self, change: Change, _: list[Operation]) -> None:
        """Undo, an import, or words that came after the editor had closed: nobody else will save those."""
        if self._writing or not self.scene.plans:
            return
        for operation in change.operations:
            if isinstance(operation, Put | Splice) and (id := touched(operation)) in self.scene.plans:
                if isinstance(operation, Put):
                    self.save(id, "other")
                elif self._view.caret.id != id or self._view.caret.comment:
                    self.save(id)


def plan_title(conversation: str) -> str:
    return f"Plan: {conversation}" if conversation else "Plan"


def marked(met: tuple[str, ...], key: Key, is_met: bool, text: str) -> tuple[str, ...]:
    if key not in HEADINGS:
        raise Problem("The preface has no bar. Name another section.")
    if is_met and not text.strip():
        raise Problem(f"{plan_text.name_of(key)} is empty, so its bar cannot be met. Write it first, if only “None”.")
    return tuple(other for other in HEADINGS if (is_met if other == key else other in met))
