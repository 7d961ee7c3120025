"""Commands for the microphone, and for taking dictated text elsewhere."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from yuu_shell.background import in_background
from yuu_shell.commands.table import Commands
from yuu_shell.folders import Home
from yuu_shell.notices import Cue, Notices
from yuu_shell.orchestrator.microphone import Microphone
from yuu_shell.orchestrator.speech import Speech
from yuu_shell.problem import Problem
from yuu_shell.scene.entities import SCRATCHPAD, new_id
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import merge, rewrite
from yuu_shell.settings import edited, save_settings

_PAGE_ANSWERS_WITHIN = 2


def add_dictation_commands(
    commands: Commands,
    scene: Scene,
    microphone: Microphone,
    speech: Speech,
    home: Home,
    notices: Notices,
    cue: Callable[[Cue], None],
) -> None:
    @commands.add("dictation.toggle", "Dictation on or off", "primary+shift+d", needs_app=True)
    def toggle() -> None:
        """Turns dictation on or off. On a call, mutes or unmutes."""
        commands.run("call.mute", {}) if microphone.on_a_call else microphone.listen(not microphone.wanted)

    @commands.add("dictation.focus", needs_app=True)
    def focus(on: bool) -> None:
        """Says whether Yuu is in use, and so whether to hold the microphone ready."""
        microphone.focus(on)

    @commands.add("dictation.devices", needs_app=True)
    def devices() -> dict[str, object]:
        """Lists the microphones, and gives the chosen one."""
        return {"names": microphone.devices.names, "chosen": microphone.device}

    @commands.add("dictation.device", "Choose the microphone…", needs_app=True)
    def device(name: str = "") -> None:
        """Writes a microphone's name to config.toml. With none, the system's is used."""
        save_settings(home.config, edited(home.config, "speech", {"device": name}, set()))
        microphone.choose(name)

    @commands.add("dictation.hands_free", "Spoken commands on or off", needs_app=True)
    def hands_free(on: bool | None = None) -> bool:
        """Sets, in config.toml, whether "send it", "new line" and "scratch that" are obeyed."""
        on = not speech.hands_free if on is None else on
        save_settings(home.config, edited(home.config, "speech", {"hands_free": on}, set()))
        speech.hands_free = on
        said = "“Send it”, “new line” and “scratch that” are obeyed after a pause." if on else "Only Enter sends."
        notices.flash(said)
        return on

    written: asyncio.Queue[bool] = asyncio.Queue()

    @commands.add("clipboard.written", needs_app=True)
    def note_written(ok: bool) -> None:
        """The page's answer when it is given text for the clipboard."""
        written.put_nowait(ok)

    async def write_clipboard(text: str) -> None:
        """A browser lets only the tab in front have the clipboard."""
        while not written.empty():
            written.get_nowait()
        cue(Cue("clipboard.write", text))
        with suppress(TimeoutError):
            if await asyncio.wait_for(written.get(), _PAGE_ANSWERS_WITHIN):
                return
        import pyperclip

        try:
            await in_background(lambda: pyperclip.copy(text))
        except pyperclip.PyperclipException as error:
            raise Problem("The clipboard cannot be reached. Install xclip or wl-clipboard.") from error

    @commands.add("scratchpad.copy", "Copy the scratchpad", needs_app=True)
    async def copy(clear: bool = False) -> str:
        """Puts the scratchpad on the clipboard and prints it, with the words that are still on their way to it."""
        if microphone.model_error and speech.owed:
            raise Problem(microphone.model_error)
        settled = asyncio.Event()
        microphone.settle(settled.set)
        await settled.wait()
        if text := scene.entities[SCRATCHPAD].text:
            await write_clipboard(text)
        if text and clear:
            pad = scene.entities[SCRATCHPAD]
            scene.change("user", "undoable", [rewrite(pad, merge(text, "", pad.text))], step=new_id())
        return text
