"""The whole shell in this process, with a little of everything on its canvas, and none of its children."""

import asyncio
import json
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

import msgspec

from tests.rig.mangling import as_json
from yuu_shell.app import App
from yuu_shell.folders import Home
from yuu_shell.scene import parts, samples
from yuu_shell.scene.changes import Put
from yuu_shell.scene.entities import Entity
from yuu_shell.store import json_canvas
from yuu_shell.store.recovery import recover
from yuu_shell.window.page import Page

INSIDE = "failed inside Yuu"


class Shell:
    def __init__(self, folder):
        self.home = Home(folder, folder)
        self.home.config.write_text('[agent]\nbackend = "openai"\nmodel = "none"\nbase_url = "http://127.0.0.1:9"')
        self.app = App(self.home, "scene only", None, None)
        self.app.api.stays = True
        self.scene, self.page, run = self.app.api.scene, Page(self.app._canvas), self.app.commands.run
        web = Entity("web", "browser", 0, 900, 720, 520, address="http://127.0.0.1:9/")
        self.scene.edit([*parts.restored(self.scene, samples.tour()), Put(web)])
        self.plan = run("plan.create", {"conversation": "talk"})
        run("plan.edit", {"id": self.plan, "section": "goal", "text": "Any note is found."})
        self.thread = run("plan.comment", {"id": self.plan, "section": "goal", "text": "How fast?", "quote": "found"})
        run("entity.select", {"ids": ["costs", "words"]})

    async def request(self, request):
        """Gives the error, if there was one. Then nothing has changed."""
        before = self.scene.contents()
        lines = [msgspec.json.decode(msgspec.json.encode(line)) async for line in self.app.api.answer(request)]
        return self._judged(lines[-1].get("error", "") if lines else "", before)

    async def do(self, command, **arguments):
        return await self.request(as_json({"type": "do", "command": command, "arguments": arguments}))

    async def hear(self, message):
        """Likewise, from the page."""
        before = self.scene.contents()
        self.page.obey(message.decode(errors="replace"))
        await asyncio.gather(*self.page._slow)
        return self._judged("".join(result.error for result in self.page.update().results), before)

    async def is_sound(self):
        """It can be shown, searched, told to a model, exported, imported and reopened."""
        await self.hear(as_json({"type": "watch", "ids": list(self.scene.entities)}))
        json.loads(msgspec.json.encode(self.page.update()))
        for command, arguments in {"search": {"text": "a"}, "context.show": {}, "entity.create": {}}.items():
            assert not await self.do(command, **arguments)
        assert not await self.request(b'{"type": "readscene"}')
        json_canvas.decode(json_canvas.encode(parts.whole(self.scene)).decode(), "The export")
        reopened = recover(self.home.workspace)
        assert (reopened.warning, reopened.scene.entities) == ("", self.scene.entities)

    def _judged(self, error, before):
        assert INSIDE not in error
        assert len(error) < 1100
        assert not error or self.scene.contents() == before, error
        return error


@asynccontextmanager
async def shell():
    with tempfile.TemporaryDirectory() as folder:
        one = Shell(Path(folder))
        try:
            yield one
        finally:
            one.app.pages.listener.close()
            await one.app._workspace.close()
