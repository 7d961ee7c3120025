"""Keeps each bound plan and its Markdown file in step, both ways."""

# ruff: noqa: PTH110 - os.path answers no where pathlib raises, as for a name that is too long.

import asyncio
import os
from contextlib import suppress
from pathlib import Path

from yuu_shell.plans import reading, threads
from yuu_shell.plans.differences import merged
from yuu_shell.plans.writing import Plans
from yuu_shell.private_files import replace_file
from yuu_shell.problem import Problem
from yuu_shell.scene import plan_text
from yuu_shell.scene.changes import Change, Edit, Operation, Put, PutRecord, touched
from yuu_shell.scene.entities import Entity
from yuu_shell.scene.plan_records import Revision
from yuu_shell.scene.plan_text import KEYS, MAX_PLAN
from yuu_shell.user_files import decode_text, read_file

_CLASH = "This was changed in {} and on the card at the same time. Both are kept: the card's lines, then the file's."
_LOOK_AGAIN = 2000
"""In milliseconds. A folder that is removed and made again, as by a change of branch, is no longer watched."""


class Bindings:
    def __init__(self, plans: Plans) -> None:
        self._plans, self._scene = plans, plans.scene
        self._rebound, self._busy = asyncio.Event(), False
        self._watched: set[Path] = set()
        self._scene.listeners.append(self._note)

    def bind(self, id: str, path: Path | None) -> None:
        """What a file that is there says joins what the plan says. None lets the file go, as it is."""
        plan = self._scene.find(id, "plan")
        if path is None:
            self._scene.change("user", "durable", [Edit(id, address="", saved="", trouble="")])
            return
        path = Path(os.path.realpath(path))
        if path.suffix.lower() not in (".md", ".markdown"):
            raise Problem(f"{path.name} is not a Markdown file. Choose a name that ends in .md.")
        if other := next((p for p in self._scene.plans.values() if p.address == str(path) and p.id != id), None):
            raise Problem(f"{path.name} is bound to the plan “{other.title}”. Unbind that, or choose another file.")
        self._plans.save(id)
        self._exchange(id, path, plan.saved if plan.address == str(path) and os.path.exists(path) else "", create=True)

    def sync(self, id: str) -> None:
        """What goes wrong is shown on the card, and the file is left alone until it is put right."""
        plan = self._scene.plans[id]
        try:
            self._exchange(id, Path(plan.address), plan.saved, create=False)
        except Problem as problem:
            self._scene.change("yuu", "transient", [Edit(id, trouble=str(problem))])

    async def follow(self, until: asyncio.Event) -> None:
        ending = asyncio.ensure_future(until.wait())
        ending.add_done_callback(lambda _: self._rebound.set())
        try:
            while not until.is_set():
                self._rebound.clear()
                self._watched = self._paths()
                await (self._watch() if self._watched else self._rebound.wait())
        finally:
            ending.cancel()

    async def _watch(self) -> None:
        import watchfiles

        def state() -> list[object]:
            return [_stamp(path) for path in self._watched]

        folders = {next(filter(os.path.isdir, path.parents)) for path in self._watched}
        seen = state()
        self._sync_all()
        with suppress(OSError):
            async for changes in watchfiles.awatch(
                *folders,
                watch_filter=lambda _, path: Path(path) in self._watched,
                recursive=False,
                step=100,
                stop_event=self._rebound,
                rust_timeout=_LOOK_AGAIN,
                yield_on_timeout=True,
            ):
                if not changes and state() != seen:
                    return
                if changes or any(plan.trouble for plan in self._scene.plans.values()):
                    seen = state()
                    self._sync_all()
            return
        await asyncio.sleep(_LOOK_AGAIN / 1000)

    def _paths(self) -> set[Path]:
        return {Path(plan.address) for plan in self._scene.plans.values() if plan.address}

    def _sync_all(self) -> None:
        for id in [plan.id for plan in self._scene.plans.values() if plan.address]:
            self.sync(id)

    def _exchange(self, id: str, path: Path, base: str, create: bool) -> None:
        """Reads before it writes, so a change that the watcher has not told of yet is not lost."""
        self._busy = True
        try:
            data = _read(path, create)
            text = decode_text(data, path)
            # An editor may empty a file before it fills it.
            held = text if text.strip() else base
            if held != base:
                self._take(self._scene.plans[id], path, base, held)
                # The plan has that now, even if the write fails.
                self._scene.change("yuu", "durable", [Edit(id, address=str(path), saved=held)])
            ours = plan_text.to_markdown(self._scene.plans[id].title, reading.saved(self._scene, id))
            if _differ(ours, held):
                replace_file(path, (ours.replace("\n", "\r\n") if b"\r\n" in data else ours).encode())
                held = ours
            self._scene.change("yuu", "durable", [Edit(id, address=str(path), saved=held, trouble="")])
        finally:
            self._busy = False

    def _take(self, plan: Entity, path: Path, base: str, text: str) -> None:
        (old_title, old), (title, theirs) = plan_text.from_markdown(base), plan_text.from_markdown(text)
        ours, drafts = reading.saved(self._scene, plan.id), reading.drafts(self._scene, plan)
        saved, shown, clashes = {}, {}, []
        for key in (key for key in KEYS if theirs[key] != old[key]):
            saved[key], found = merged(old[key], ours[key], theirs[key])
            shown[key], typed = merged(ours[key], drafts.get(key, ours[key]), saved[key])
            clashes += [(key, passage if passage in saved[key] else "") for passage in (found or typed)[:1]]
        renamed = [Edit(plan.id, title=title)] if title and title != old_title else []
        self._plans.write(plan.id, "other", saved, shown, renamed, note=path.name)
        for key, passage in clashes:
            threads.comment(self._plans, plan.id, "other", key, passage, _CLASH.format(path.name))

    def _note(self, change: Change, _: list[Operation]) -> None:
        plans = self._scene.plans
        if not plans and not self._watched:
            return
        if self._paths() != self._watched:
            self._rebound.set()
        saves = filter(_is_a_save, change.operations)
        for id in () if self._busy else plans.keys() & map(touched, saves):
            if plans[id].address:
                self.sync(id)


def _is_a_save(operation: Operation) -> bool:
    if isinstance(operation, PutRecord):
        return isinstance(operation.record, Revision)
    return isinstance(operation, Put) or bool(getattr(operation, "title", None))


def _differ(ours: str, held: str) -> bool:
    """A file that says the same in its own way is left as it is."""
    (title, texts), (its_title, its_texts) = plan_text.from_markdown(ours), plan_text.from_markdown(held)
    return not held or texts != its_texts or its_title not in ("", title)


def _stamp(path: Path) -> object:
    with suppress(OSError):
        return (found := path.stat()).st_ino, found.st_mtime_ns, found.st_size
    return None


def _read(path: Path, may_be_missing: bool) -> bytes:
    if os.path.realpath(path) != str(path):
        raise Problem(f"{path.name} has become a link to somewhere else. Bind the plan again to follow it.")
    if not os.path.exists(path):
        if may_be_missing:
            return b""
        raise Problem(f"{path.name} is gone. Put it back, or bind the plan again to write it anew.")
    if path.stat().st_size > 4 * MAX_PLAN:
        raise Problem(f"{path.name} is too long for a plan, whose limit is {MAX_PLAN:,} characters. Shorten it.")
    return read_file(path)
