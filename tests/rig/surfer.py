"""Someone who uses web pages through the shell's end of the cards, with no window."""

import asyncio
import io
from urllib.parse import urlsplit

from PIL import Image

from yuu_shell.browsing.cards import WebCards
from yuu_shell.browsing.messages import Frame, Mouse, Remark, Viewport
from yuu_shell.browsing.viewer import Viewer
from yuu_shell.commands.browsing import add_browsing_commands
from yuu_shell.commands.table import Commands
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.view import View

PLAIN = Viewport(600, 400, 1)


class Surfer:
    def __init__(self, home, sites, own, log):
        """`own` stands where Yuu's own servers do."""
        self.home, self.sites, self.own, self.scene = home, sites, own, Scene()
        self.commands, view, ports = Commands(), View(self.scene), {urlsplit(own.url).port}
        self.cards = WebCards(self.scene, view, home / "profile", home / "pictures", lambda: ports, log)
        add_browsing_commands(self.commands, self.scene, view, self.cards, print)
        self.cards.viewers.append(Viewer())
        self.frames, self.remarks, self._changed = {}, [], asyncio.Event()
        self.cards.on_change = self._changed.set
        self.scene.listeners.append(lambda *_: self._changed.set())

    async def watch(self):
        [viewer] = self.cards.viewers
        async for message in viewer.outgoing():
            if isinstance(message, Frame):
                id = message.id
            elif isinstance(message, Remark):
                self.remarks.append(message.text)
            elif isinstance(message, bytes):
                self.frames[id] = Image.open(io.BytesIO(message))
                viewer.drew(id)
            self._changed.set()

    def do(self, command, id=None, **arguments):
        return self.commands.run(command, {"id": id, **arguments})

    def open(self, path, id=None, viewport=PLAIN):
        self.look(id := self.do("web.open", id, address=self.sites.url + path), viewport)
        return id

    def look(self, id, viewport):
        shown = self.cards.viewers[0].cards
        shown.update({id: viewport}) if viewport else shown.pop(id, None)
        self.cards.look_again()

    def click(self, id, band):
        for action in ("mousePressed", "mouseReleased"):
            self.cards.obey(Mouse(id, action, 30, 40 * band + 12, 0, action == "mousePressed", 1))

    async def until(self, condition):
        try:
            async with asyncio.timeout(60):
                while not (value := condition()):
                    self._changed.clear()
                    await self._changed.wait()
        except TimeoutError:
            pages = [(e.address, e.title, self.cards.state(e.id)) for e in self.scene.entities.values() if e.address]
            raise AssertionError(f"Never came true. {pages} {self.remarks}") from None
        return value

    async def reads(self, id, title):
        await self.until(lambda: self.scene.entities[id].title == title and not self.cards.state(id).loading)
        return self.scene.entities[id]

    async def fails(self, id, words):
        await self.until(lambda: words in self.cards.state(id).problem)

    async def is_told(self, words):
        await self.until(lambda: any(words in remark for remark in self.remarks))
        self.remarks.clear()

    async def hears(self, *reports):
        await asyncio.to_thread(self.sites.hears, *reports)
