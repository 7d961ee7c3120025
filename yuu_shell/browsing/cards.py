"""Keeps the scene's web pages, the open pages behind them and the windows that show them in step."""

import asyncio
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, TYPE_CHECKING

from yuu_shell.browsing.addresses import checked
from yuu_shell.browsing.devtools import Refused
from yuu_shell.browsing.launching import find_browser
from yuu_shell.browsing.messages import Input, PageState, Remark, ToCard, Viewport
from yuu_shell.browsing.page import OpenPage, Outlet, Reading, Tasks
from yuu_shell.browsing.pictures import KeptPictures
from yuu_shell.browsing.reader import Reader
from yuu_shell.browsing.viewer import Viewer
from yuu_shell.problem import Problem
from yuu_shell.scene.changes import Change, Edit, Operation, Put, Remove, touched
from yuu_shell.scene.entities import Entity, new_id
from yuu_shell.scene.placement import GAP, free_spot
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import rewrite
from yuu_shell.scene.view import View

if TYPE_CHECKING:
    from yuu_shell.browsing.browser import Browser
    from yuu_shell.browsing.tab import Tab

MOST_OPEN = 8
_TOOLBAR, _STARTING, _GESTURE = 40, 30.0, 5.0


class WebCards:
    """Nothing loads until `open` is called, and only the user's own act calls it."""

    def __init__(
        self, scene: Scene, view: View, profile: Path, pictures: Path, own_ports: Callable[[], set[int]], log: IO[bytes]
    ) -> None:
        self._scene, self._view, self._profile, self._own_ports, self._log = scene, view, profile, own_ports, log
        self.setting = ""
        """`browser` under `[web]`."""
        self.kept = KeptPictures(pictures)
        self.viewers: list[Viewer] = []
        self.running = False
        self.on_change: Callable[[], None] = lambda: None
        self._pages: dict[str, OpenPage] = {}
        """The one that was seen longest ago comes first."""
        self._closed: dict[str, PageState] = {}
        """What there is to say of cards with no page: that one is on its way, or why there is none."""
        self._awaited: dict[str, object] = {}
        """For each card whose page is on its way, the one request that may still open it."""
        self._frames: dict[str, tuple[bytes, float]] = {}
        self._browser: Browser | None = None
        self._starting, self._tasks = asyncio.Lock(), Tasks()
        self._outlet = Outlet(self._say, self._draw, self._keep, self._end)
        self._openers: dict[str, str] = {}
        """For each card that a page opened, that page's card."""

    @property
    def own_hosts(self) -> list[str]:
        """The only names that Yuu's servers answer to."""
        return [f"{host}:{port}" for port in sorted(self._own_ports()) for host in ("127.0.0.1", "localhost")]

    @property
    def pid(self) -> int | None:
        return self._browser.process.pid if self._browser else None

    async def run(self) -> None:
        self.running = True
        self._scene.listeners.append(self._note)
        try:
            await asyncio.Future()
        finally:
            self.running = False
            for id in list(self._pages):
                self.close(id)
            self._tasks.cancel()
            self.kept.drop_all_but(self._pictures_in_use())
            if self._browser:
                await self._browser.close()

    def state(self, id: str) -> PageState:
        return self._pages[id].state if id in self._pages else self._closed.get(id) or PageState(id)

    def open(self, id: str, address: str) -> None:
        address = checked(address, self.own_hosts)
        card = self._scene.find(id, "browser")
        if address != card.address:
            if id in self._pages or not card.address:
                self._scene.change("user", "durable", _emptied(card, address))
            else:
                # No page has the old address in its history, so only undo can bring it back.
                self._scene.edit([Put(card), *_emptied(card, address)])
        if id in self._pages and self._pages[id].spent:
            self.close(id)
        if id in self._pages:
            self._pages[id].go(address)
        elif self.running and id not in self._awaited:
            self._awaited[id] = request = object()
            self._say_closed(PageState(id, loading=True))
            self._tasks.start(self._open(id, request))

    def step(self, id: str, by: int) -> None:
        if page := self._pages.get(id):
            page.step(by)

    def can_reload(self, id: str) -> bool:
        return id in self._pages and not self._pages[id].spent

    def stop(self, id: str) -> None:
        if page := self._pages.get(id):
            page.stop()
        elif id in self._awaited:
            self.close(id)

    def close(self, id: str, problem: str = "") -> None:
        """The card stays, with its picture and its text."""
        self._keep(id, None, self._let_go(id, problem))

    def obey(self, message: Input) -> None:
        if page := self._pages.get(message.id):
            page.obey(message)

    def introduce(self, viewer: Viewer, id: str) -> None:
        """To a card that has just come into view."""
        viewer.say(self.state(id))
        if id in self._frames:
            viewer.draw(id, *self._frames[id])

    def look_again(self) -> None:
        for id, page in list(self._pages.items()):
            page.look(viewport := self._viewport(id))
            if viewport:
                self._pages[id] = self._pages.pop(id)

    def _viewport(self, id: str) -> Viewport | None:
        shown = [viewer.cards[id] for viewer in self.viewers if id in viewer.cards]
        return max(shown, key=lambda viewport: viewport.scale, default=None)

    def _let_go(self, id: str, problem: str = "") -> bytes | None:
        """Gives the page's last picture, if that has not been kept yet."""
        picture = page.close() if (page := self._pages.pop(id, None)) else None
        self._awaited.pop(id, None)
        self._frames.pop(id, None)
        self._openers.pop(id, None)
        self._say_closed(PageState(id, problem=problem))
        if self._browser and self.running:
            self._tasks.start(self._retire_browser())
        return picture

    async def _open(self, id: str, request: object) -> None:
        page, remark = None, ""
        try:
            if program := find_browser(self.setting):
                async with self._starting, asyncio.timeout(_STARTING):
                    browser = self._browser = self._browser or self._start(program)
                    target, session = await browser.open()
                    if self._awaited.get(id) is request:
                        page = self._admit_tab(id, browser, target, session)
                    else:
                        browser.devtools.tell("Target.closeTarget", targetId=target)
        except Problem as problem:
            return self.close(id, str(problem))
        except (OSError, Refused):
            remark = f"{Path(program or '').name} would not start, so this is the reader view. yuu.log has the details."
            await self._retire_browser()
        if self._awaited.get(id) is not request:
            return await self._retire_browser()
        del self._awaited[id]
        page = page or self._admit(Reader(id, self._outlet, self.own_hosts, self._log))
        page.go(self._scene.entities[id].address)
        return self._say(Remark(id, remark)) if remark else None

    def _start(self, program: str) -> "Browser":
        from yuu_shell.browsing.browser import Browser

        async def outlive() -> None:
            await browser.devtools.gone.wait()
            if self._browser is browser:
                for id in self._tabs():
                    self.close(id, "The browser that ran this page has stopped.")
                await self._retire_browser()

        browser = Browser(program, self._profile, self.own_hosts, self._log)
        browser.on_popup = lambda *targets: self._take_popup(browser, *targets)
        self._tasks.start(outlive())
        return browser

    async def _retire_browser(self) -> None:
        """With no page to run. The next one waits, since two cannot share a profile."""
        async with self._starting:
            if self._browser and not self._tabs():
                await self._browser.close()
                self._browser = None
                self.on_change()

    def _tabs(self) -> "dict[str, Tab]":
        from yuu_shell.browsing.tab import Tab

        return {id: page for id, page in self._pages.items() if isinstance(page, Tab)}

    def _admit_tab(self, id: str, browser: "Browser", target: str, session: str) -> OpenPage:
        from yuu_shell.browsing.tab import Tab

        card = self._scene.entities[id]
        size = Viewport(card.width - 2, card.height - _TOOLBAR - 2, 1)
        return self._admit(Tab(id, self._outlet, browser, target, session, self._viewport(id) or size))

    def _admit(self, page: OpenPage) -> OpenPage:
        if len(self._pages) >= MOST_OPEN:
            self.close(min(self._pages, key=lambda id: (self._pages[id].typed_in, bool(self._viewport(id)))))
        self._pages[id := page.state.id] = page
        self._closed.pop(id, None)
        page.look(self._viewport(id))
        self._say(page.state)
        return page

    def _take_popup(self, browser: "Browser", opener: str, target: str, session: str) -> None:
        """One card for one click or key, beside the page that had it."""
        tabs = [tab for tab in self._tabs().values() if opener in ("", tab.target)]
        tab = max(tabs, key=lambda tab: tab.touched, default=None)
        if not tab or time.monotonic() - tab.touched > _GESTURE:
            browser.devtools.tell("Target.closeTarget", targetId=target)
            return
        tab.touched, scene = 0, self._scene
        source = scene.entities[tab.state.id]
        box = scene.camera.to_world(source.box) if source.pinned else source.box
        beside = box._replace(x=box.x + box.width + GAP)
        spot = free_spot(scene, beside.grown(1), box.width, box.height)
        scene.edit([Put(card := Entity(new_id(), "browser", *spot, z=scene.top + 1))])
        self._openers[card.id] = source.id
        self._admit_tab(card.id, browser, target, session)
        self._view.make_room(spot)

    def _end(self, id: str, problem: str) -> None:
        """A new tab that came to nothing, such as a download's, leaves no empty card behind."""
        opener = self._openers.get(id)
        self.close(id, problem)
        if opener and not self._scene.entities[id].address:
            self._scene.change("yuu", "durable", [Remove(id)])
            if problem:
                self._say(Remark(opener, problem))

    def _note(self, change: Change, _: list[Operation]) -> None:
        """A card that is removed, or that undo puts back as it was, has no more to do with its page."""
        for operation in change.operations if self._pages or self._closed else ():
            if isinstance(operation, Remove | Put) and (
                (id := touched(operation)) in self._pages or id in self._closed
            ):
                self._let_go(id)

    def _say(self, message: ToCard) -> None:
        for viewer in self.viewers:
            viewer.say(message)
        if isinstance(message, PageState):
            self.on_change()

    def _say_closed(self, state: PageState) -> None:
        if state.loading or state.problem:
            self._closed[state.id] = state
        else:
            self._closed.pop(state.id, None)
        self._say(state)

    def _draw(self, id: str, picture: bytes, scale: float) -> None:
        self._frames[id] = picture, scale
        for viewer in self.viewers:
            viewer.draw(id, picture, scale)

    def _keep(self, id: str, reading: Reading | None, picture: bytes | None) -> None:
        """With an empty picture, the card has none any more."""
        if not (card := self._scene.entities.get(id)):
            return
        saved = card.saved if picture is None else picture and self.kept.keep(picture)
        operations: list[Operation] = [Edit(id, saved=saved or "")]
        if reading:
            named = Edit(id, address=reading.address, title=_title(card, reading.title), form=reading.title)
            operations += [named, rewrite(card, reading.text)]
        self._scene.change("yuu", "durable", operations)
        if card.saved and card.saved != saved and card.saved not in self._pictures_in_use():
            self.kept.drop(card.saved)

    def _pictures_in_use(self) -> set[str]:
        return {entity.saved for entity in self._scene.entities.values() if entity.kind == "browser"}


def _emptied(card: Entity, address: str) -> list[Operation]:
    return [Edit(card.id, address=address, saved="", title=_title(card, ""), form=""), rewrite(card, "")]


def _title(card: Entity, title: str) -> str:
    """A card is called what its page is, until the user renames it."""
    return title if card.title in ("", card.form) else card.title
