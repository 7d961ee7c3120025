"""`agent-memory.txt`, and the brain that shows it."""

from pathlib import Path

from yuu_shell.notices import Notices
from yuu_shell.private_files import write_private
from yuu_shell.problem import Problem
from yuu_shell.scene.changes import Edit
from yuu_shell.scene.entities import BRAIN
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import as_text, merge, rewrite
from yuu_shell.user_files import read_optional


class Memory:
    def __init__(self, path: Path, scene: Scene, notices: Notices) -> None:
        self._path, self._scene, self._notices = path, scene, notices

    def reload(self) -> None:
        """A draft keeps its own edits, and takes on the file's."""
        try:
            saved, brain = as_text(read_optional(self._path)), self._scene.entities[BRAIN]
        except Problem as problem:
            self._notices.error("memory", f"{problem} Agents get the memory as it was.")
            return
        self._notices.clear("memory")
        if saved != brain.saved:
            self._hold(saved, saved if brain.text == brain.saved else merge(brain.saved, brain.text, saved))

    def save(self, text: str | None) -> None:
        """With None, the draft. The text that it replaces is kept beside it."""
        text = self._scene.entities[BRAIN].text if text is None else as_text(text)
        try:
            # Copied and not moved, or a kill between the two would leave no memory.
            if self._path.exists():
                write_private(self._path.with_suffix(".previous.txt"), self._path.read_bytes())
            write_private(self._path.resolve(), text.encode())
        except OSError as error:
            raise Problem(f"Could not save {self._path}: {error.strerror}. Make room there, and save again.") from error
        self._hold(text, text)

    def _hold(self, saved: str, draft: str) -> None:
        """Undo takes back a change to the draft, and never unsaves."""
        self._scene.change("user", "durable", [Edit(BRAIN, saved=saved)])
        self._scene.edit([rewrite(self._scene.entities[BRAIN], draft)])
