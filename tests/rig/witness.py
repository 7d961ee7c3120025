"""Keeps track of what Yuu has acknowledged, and says what of it is missing."""

import re
import sqlite3
import sys
from contextlib import closing

from tests.rig.probed import ProbedApp
from yuu_shell import app, cli

WITNESSED = [sys.executable, "-m", "tests.rig.witness"]


class _WitnessedApp(ProbedApp):
    """`yuu scene` leaves out the thoughts that have no card yet."""

    def __init__(self, *arguments):
        super().__init__(*arguments)

        @self.commands.add("probe.texts")
        def texts() -> list[str]:
            """What was typed or said, and each whole written answer. A spoken one is cut when the user cuts in."""
            scene = self._scene.contents()
            answers = [turn.reply for turn in scene.turns if (turn.kind, turn.state) == ("typed", "done")]
            texts = [entity.text for entity in scene.entities if entity.kind != "brain"]
            return [*texts, *(turn.thought for turn in scene.turns), *answers]


def _letters(text):
    return re.sub(r"\W", "", text.lower())


class Witness:
    """For work that only adds. Words may move, as from the scratchpad to a conversation, but none may go."""

    def __init__(self, program):
        self._program = program
        self.entities, self.snapshots, self.files = set(), set(), set()
        self.memories, self.saved_memory = [""], 0
        """Each that has been tried, and the number of the last that was saved."""
        self._seen = []

    def look(self):
        """All that the scene shows has been acknowledged."""
        self._seen = [_letters(piece) for piece in self._program.do("probe.texts")]

    def start_afresh(self):
        self._program.do("canvas.clear")
        self.entities.clear()
        self.look()

    def missing(self):
        program, seen, saved_memory = self._program, self._seen, self.saved_memory
        entities, snapshots, files = map(set, (self.entities, self.snapshots, self.files))
        scene, texts = program.scene(), program.do("probe.texts")
        before, now = " ".join(seen), " ".join(_letters(piece) for piece in texts)
        lost = [f"the words {piece!r}" for piece in set(seen) if piece and now.count(piece) < before.count(piece)]
        lost += [f"(there are {list(filter(None, texts))})"] if lost else []
        lost += [f"the card {id}" for id in entities - {entity["id"] for entity in scene["entities"]}]
        lost += [f"the snapshot {name}" for name in snapshots - {one["name"] for one in program.do("snapshot.list")}]
        with closing(sqlite3.connect(program.home / "canvas.db", timeout=60)) as catalog:
            lost += [f"canvas.db: {said}" for [said] in catalog.execute("PRAGMA quick_check") if said != "ok"]
            kept = {data for [data] in catalog.execute("SELECT bytes FROM blobs")}
        lost += [f"the file {data[:20]!r}" for data in files - kept]
        memory = program.home / "agent-memory.txt"
        if (memory.read_text() if memory.exists() else "") not in self.memories[saved_memory:]:
            lost.append("the memory")
        return lost + [f"what is in {folder.name}" for folder in program.home.glob("*-damaged-*")]


if __name__ == "__main__":
    app.App = _WitnessedApp
    sys.exit(cli.main())
