"""Rebuilds the scene from the last good checkpoint and the journals after it."""

import shutil
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from yuu_shell.problem import Problem
from yuu_shell.scene.scene import Contents, Scene
from yuu_shell.store.formats import Checkpoint, Damaged, TooNew, decode_checkpoint, decode_journal, too_new
from yuu_shell.store.journal import journals


class Recovered(NamedTuple):
    scene: Scene
    checkpoint: int
    next_journal: int
    behind: bool
    """The scene holds more than `workspace.zmap` does."""
    warning: str


def previous(workspace: Path) -> Path:
    return workspace.with_suffix(".previous.zmap")


def recover(workspace: Path) -> Recovered:
    damaged: list[Path] = []
    checkpoint, found = Checkpoint(0, Contents()), journals(workspace)
    try:
        for path in filter(Path.exists, (workspace, previous(workspace))):
            try:
                checkpoint = decode_checkpoint(path.read_bytes())
                break
            except Damaged:
                damaged.append(path)
        scene = Scene(checkpoint.contents)
        later = [path for number, path in found.items() if number >= checkpoint.number]
        whole = min(found, default=0) == 0 if not checkpoint.number else checkpoint.number in found or not damaged
        for path in later:
            changes = decode_journal(path.read_bytes())
            if None in changes:
                damaged.append(path)
                whole = False
            for change in filter(None, changes):
                scene.change(change.origin, change.durability, change.operations)
        warning = _set_aside(workspace, damaged, later, whole and bool(later)) if damaged else ""
    except TooNew as error:
        raise too_new(path) from error
    except OSError as error:
        raise Problem(f"Could not open {error.filename}: {error.strerror}. Check its permissions.") from error
    next_journal = max(checkpoint.number, max(found, default=-1) + 1)
    return Recovered(scene, checkpoint.number, next_journal, bool(later or damaged), warning)


def damaged_folder(file: Path) -> Path:
    """A new one, beside the file."""
    name = f"{file.stem}-damaged-{time.strftime('%Y%m%d-%H%M%S')}-"
    return Path(tempfile.mkdtemp(prefix=name, dir=file.parent))


def _set_aside(workspace: Path, damaged: list[Path], replayed: list[Path], whole: bool) -> str:
    folder = damaged_folder(workspace)
    for path in replayed:
        shutil.copy(path, folder)
    for path in set(damaged) - set(replayed):
        path.rename(folder / path.name)
    outcome = "Your canvas was rebuilt from its journal" if whole else "Yuu opened all that it could read"
    return f"{damaged[0].name} was damaged. {outcome}. The damaged file is kept in {folder}."
