"""Which asks run, which wait, and which join a turn that is under way. It knows nothing of models or the scene."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from yuu_shell.scene.entities import TurnKind

DELEGATED, CODING = "delegated", "coding"
SLOTS: dict[str, int] = {"typed": 4, "spoken": 4, DELEGATED: 2, CODING: 4}
"""How many turns run at once in each lane. No lane takes another's slots, so a call never waits for typed work."""


@dataclass(eq=False)
class Entry:
    """An ask that has not ended. Its kind never changes, whatever turn it lands in."""

    id: str
    conversation: str
    kind: TurnKind
    lane: str
    live: bool
    """The call that made it is still on."""
    state: Literal["waiting", "running", "paused"] = "waiting"
    """It is paused while a later ask, which has joined its turn, is being answered."""
    turn: str = ""
    """The ask that began the turn which runs it."""


class Schedule:
    """A conversation has one turn at a time, and a turn answers one ask at a time."""

    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        """Oldest first."""
        self.shared = 0
        """How many turns the model can answer at once, if it has a limit. Delegated work gets only what is spare."""

    def add(self, id: str, conversation: str, kind: TurnKind, lane: str = "") -> None:
        self.entries[id] = Entry(id, conversation, kind, lane or kind, live=kind == "spoken")

    def advance(self) -> list[tuple[Entry, bool]]:
        """Those that run from now on, and whether each takes up work that it had begun."""
        begun = {entry.conversation: entry for entry in self.entries.values() if entry.state != "waiting"}
        running = {entry.conversation for entry in self.entries.values() if entry.state == "running"}
        started = [(entry, True) for entry in begun.values() if entry.conversation not in running]
        taken, busy = Counter(entry.lane for entry in begun.values()), set(begun)
        for entry in self.entries.values():
            room = self._spare() if entry.lane == DELEGATED else SLOTS[entry.lane]
            if entry.conversation not in busy and taken[entry.lane] < room:
                taken[entry.lane] += 1
                entry.turn = entry.id
                started.append((entry, False))
            busy.add(entry.conversation)
        for entry, _ in started:
            entry.state = "running"
        return started

    def make_way(self) -> list[Entry]:
        """Delegated work that holds a slot which the user needs. It waits, to begin again."""
        running = [entry for entry in self.entries.values() if entry.lane == DELEGATED and entry.state == "running"]
        ousted = [entry for entry in running[self._spare() :] if entry.turn == entry.id]
        for entry in ousted:
            entry.state = "waiting"
        return ousted

    def joiner(self, id: str) -> Entry | None:
        """The ask that would join this one's turn at its next step."""
        host = self.entries[id]
        waiting = (entry for entry in self._beside(host) if entry.state == "waiting" and entry.live)
        return next(waiting, None) if host.state == "running" else None

    def step(self, id: str) -> Entry | None:
        """Between two steps of a turn that can be steered. The ask that it gives is bound and running, in one move."""
        host = self.entries[id]
        if joiner := self.joiner(id):
            host.state, joiner.state, joiner.turn, joiner.lane = "paused", "running", host.turn, host.lane
        return joiner

    def end(self, id: str) -> list[str]:
        """The model has finished, or failed. Gives the earlier asks of its turn, which end with it."""
        entry = self.entries.pop(id)
        earlier = [other.id for other in self._beside(entry) if other.state == "paused" and entry.state == "running"]
        for other in earlier:
            del self.entries[other]
        return earlier

    def stop(self, id: str) -> None:
        """That ask alone. The next `advance` takes up the work that it had joined."""
        self.entries.pop(id, None)

    def hang_up(self) -> None:
        """What was asked is still answered, but interrupts nothing."""
        for entry in self.entries.values():
            entry.live = False

    def _spare(self) -> int:
        tasks = {entry.conversation for entry in self.entries.values() if entry.lane in (DELEGATED, CODING)}
        own = {entry.conversation for entry in self.entries.values()} - tasks
        return min(SLOTS[DELEGATED], max(0, self.shared - len(own))) if self.shared else SLOTS[DELEGATED]

    def _beside(self, entry: Entry) -> list[Entry]:
        return [other for other in self.entries.values() if other.conversation == entry.conversation]
