"""Commands behind the event inspector."""

import time
from pathlib import Path

import msgspec

from yuu_shell.commands.table import Commands
from yuu_shell.orchestrator.events import Events
from yuu_shell.orchestrator.thoughts import Thoughts
from yuu_shell.orchestrator.turns import PROFILE
from yuu_shell.private_files import write_private
from yuu_shell.problem import Problem
from yuu_shell.scene.packing import unpacked
from yuu_shell.sidecar.profiles import INSTRUCTIONS, Exchange, prompt


def add_inspecting_commands(commands: Commands, thoughts: Thoughts, events: Events, logs: Path) -> None:
    def lines() -> bytes:
        return msgspec.json.Encoder().encode_lines(events.ring)

    @commands.add("context.show")
    def show_context() -> str:
        """Gives the memory and the view, as an agent would be told them now."""
        turn = thoughts.foreseen().turn
        told = prompt(PROFILE, [Exchange("", unpacked(turn.context), memory=turn.memory)])[-1].content
        return told.rpartition("\n\n")[0]

    @commands.add("inspector.read", needs_app=True)
    def read() -> dict[str, str]:
        """Gives the system prompt, the visible context and the events."""
        directions = thoughts.foreseen().turn.directions
        more = f"\n\nWith the next thought:\n{directions}" if directions else ""
        return {"prompt": INSTRUCTIONS[PROFILE] + more, "context": show_context(), "events": lines().decode()}

    @commands.add("events.save", needs_app=True)
    def save() -> str:
        """Writes the events to a file in the state folder, and gives its path."""
        path = logs.with_name(f"{logs.name}-{time.strftime('%Y%m%d-%H%M%S')}-{time.time_ns() // 10**6 % 1000:03}.jsonl")
        try:
            write_private(path, lines())
        except OSError as error:
            raise Problem(f"Could not write {path}: {error.strerror}. Make room there.") from error
        return str(path)

    @commands.add("events.clear", needs_app=True)
    def clear() -> None:
        """Empties the ring of events, and nothing else."""
        events.ring.clear()
