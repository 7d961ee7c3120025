"""Commands that start, mute and end a call."""

from yuu_shell.calls.phone import Phone
from yuu_shell.commands.table import Commands
from yuu_shell.orchestrator.history import ran_in
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.view import View


def add_call_commands(commands: Commands, scene: Scene, view: View, phone: Phone) -> None:
    @commands.add("call.start", needs_app=True)
    def start(id: str | None = None) -> str:
        """Calls that conversation, or else the selected one, or else a new one, and gives its id."""
        meant = (scene.entities[id] for id in (view.caret.id, *scene.selection))
        return phone.start(id or next((entity.id for entity in meant if entity.kind == "conversation"), None))

    @commands.add("call.end", needs_app=True)
    def end() -> None:
        """Hangs up. What was asked is still answered, on the card."""
        phone.live.hang_up()

    @commands.add("call.toggle", "Call, or hang up", "primary+shift+c", needs_app=True)
    def toggle() -> None:
        end() if phone.call else start()

    @commands.add("call.mute", needs_app=True)
    def mute(on: bool | None = None) -> None:
        """Mutes or unmutes the microphone on a call."""
        phone.live.mute(not phone.live.muted if on is None else on)

    @commands.add("call.hush", "Stop the voice", needs_app=True)
    def hush() -> None:
        """Stops the voice on a call. The work goes on."""
        phone.live.hush()

    @commands.add("call.stop", needs_app=True)
    def stop() -> None:
        """Stops what was asked aloud, and not a typed turn that it joined. With nothing of the kind, stops that."""
        if not phone.live.stop():
            commands.run("turn.stop", {"id": phone.live.line.conversation})

    @commands.add("call.retire", needs_app=True)
    def retire() -> None:
        """Closes the called conversation's session at the backend. The card stays, and the next ask rebuilds it."""
        phone.live.line.retire()

    @commands.add("call.asks")
    def asks(id: str) -> list[dict[str, object]]:
        """Lists what was asked aloud in a conversation, each with the turn that ran it."""
        turns = scene.turns_of(scene.find(id, "conversation").id).values()
        spoken = (turn for turn in turns if turn.kind == "spoken" and turn.thought)
        return [{"id": turn.id, "text": turn.thought, "state": turn.state, "turn": ran_in(turn)} for turn in spoken]
