"""Commands that listen, send, and stop or retry a turn."""

from yuu_shell.commands.table import Commands
from yuu_shell.orchestrator.microphone import Microphone
from yuu_shell.orchestrator.thoughts import Thoughts
from yuu_shell.orchestrator.turns import Turns
from yuu_shell.scene.entities import SCRATCHPAD
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.view import View


def add_talk_commands(
    commands: Commands, scene: Scene, view: View, microphone: Microphone, thoughts: Thoughts, turns: Turns
) -> None:
    @commands.add("dictation.toggle", "Dictation on or off", "primary+shift+d", needs_app=True)
    def toggle() -> None:
        """Turns dictation on or off."""
        microphone.listen(not microphone.wanted)

    @commands.add("scratchpad.send", "Send the scratchpad", "enter", needs_app=True)
    def send_scratchpad() -> None:
        """Sends the scratchpad, with the words that are still on their way to it."""
        thoughts.send_from(SCRATCHPAD)

    @commands.add("entity.send", "Send the selected note", "primary+enter", needs_app=True)
    def send_entity(id: str | None = None) -> None:
        """Sends a text area or a reply box: by default the one with the caret, or else the selected text area."""
        selected = [id for id in scene.selection if scene.entities[id].kind == "text"]
        focused = view.caret.id if view.caret.id != SCRATCHPAD else None
        thoughts.send_from(id or focused or next(iter(selected), SCRATCHPAD))

    @commands.add("route.next", needs_app=True)
    def next_route() -> None:
        """Changes where the next thought goes."""
        thoughts.choose_next_route()

    @commands.add("context.show")
    def show_context() -> str:
        """Gives what an agent would be told of the view now."""
        return thoughts.describe(thoughts.route())

    @commands.add("turn.stop", "Stop every reply", "primary+.", needs_app=True)
    def stop(id: str | None = None) -> None:
        """Stops the work of a conversation, or of all of them."""
        turns.stop(scene.find(id, "conversation").id if id else None)

    @commands.add("turn.retry", needs_app=True)
    def retry(id: str, turn: str | None = None) -> None:
        """Asks again in a conversation whose turn failed or was stopped."""
        turns.retry(scene.find(id, "conversation").id, turn)
