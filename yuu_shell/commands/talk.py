"""Commands that send, and that stop, redo or move a turn."""

from yuu_shell.commands.table import Commands
from yuu_shell.orchestrator.events import Events
from yuu_shell.orchestrator.revising import Revising
from yuu_shell.orchestrator.thoughts import Thoughts
from yuu_shell.problem import Problem
from yuu_shell.scene.entities import BRAIN, SCRATCHPAD, WRITTEN, Place
from yuu_shell.store.memory import Memory


def add_talk_commands(commands: Commands, thoughts: Thoughts, memory: Memory) -> None:
    scene, view = thoughts.scene, thoughts.view

    @commands.add("scratchpad.send", "Send the scratchpad", "enter", needs_app=True)
    def send_scratchpad() -> None:
        """Sends the scratchpad, with the words that are still on their way to it."""
        thoughts.send_from(SCRATCHPAD)

    @commands.add("entity.send", "Send the selected note", "primary+enter", needs_app=True)
    def send_entity(id: str | None = None) -> None:
        """Sends a note or a reply box: by default the one with the caret, or else the selected note."""
        selected = (id for id in scene.selection if scene.entities[id].kind in WRITTEN)
        id = id or (view.caret.id if view.caret.id != SCRATCHPAD else next(selected, SCRATCHPAD))
        if id == view.caret.id and view.caret.comment:
            commands.run("comment.send", {"id": id, "box": view.caret.comment})
            return
        memory.save(None) if id == BRAIN else thoughts.send_from(id)

    @commands.add("route.next", needs_app=True)
    def next_route() -> None:
        """Changes where the next thought goes."""
        thoughts.choose_next_route()

    @commands.add("memory.save", "Save the memory")
    def save_memory(text: str | None = None) -> None:
        """Saves what every agent should know: this text, or else the brain's draft."""
        memory.save(text)


def add_turn_commands(commands: Commands, revising: Revising, events: Events) -> None:
    scene, turns = revising.scene, revising.turns

    @commands.add("turn.stop", "Stop every reply", "primary+.", needs_app=True)
    def stop(id: str | None = None) -> None:
        """Stops the work of a conversation, one turn, or all."""
        under_way = any(id in (request.card, request.turn.id) for request in turns.active.values())
        turns.stop(id if under_way or id is None else scene.find(id, "conversation").id)

    @commands.add("turn.place", needs_app=True)
    def place(id: str, x: Place, y: Place) -> None:
        """Says where the result of a turn that is under way should land."""
        if request := turns.active.get(id):
            request.spot = x, y
            events.record("turn.placed", conversation=request.card, x=x, y=y)

    @commands.add("turn.list")
    def list_turns(id: str) -> list[str]:
        """Gives the ids of a conversation's turns, oldest first."""
        return list(scene.turns_of(scene.find(id, "conversation").id))

    @commands.add("turn.reply")
    def reply(id: str, turn: str | None = None) -> str:
        """Gives the reply of a turn, by default the last, as Markdown."""
        return revising.find(id, turn).reply

    @commands.add("turn.retry", needs_app=True)
    def retry(id: str, turn: str | None = None) -> None:
        """Asks again in a conversation whose turn failed or was stopped."""
        open_ended = [
            t for t in scene.turns_of(id).values() if t.state in ("failed", "stopped") and turn in (None, t.id)
        ]
        if not open_ended:
            raise Problem("Nothing there has failed or been stopped, so there is nothing to retry.")
        revising.ask_again(revising.find(id, open_ended[-1].id))

    @commands.add("turn.regenerate", needs_app=True)
    def regenerate(id: str, turn: str | None = None) -> None:
        """Has a turn of a conversation, by default its last, answered anew."""
        revising.ask_again(revising.find(id, turn))

    @commands.add("turn.edit", needs_app=True)
    def edit(id: str, text: str, turn: str | None = None) -> None:
        """Changes the thought of a turn, by default the last, and sends it again."""
        revising.ask_again(revising.find(id, turn), text)

    @commands.add("turn.move", needs_app=True)
    def move(id: str, to: str, turn: str | None = None, again: bool = False) -> str:
        """Moves a turn, by default the last, to another conversation or a "new" one, and perhaps asks it again."""
        return revising.move(revising.find(id, turn), to, again)
