"""Opens and closes pages, and the browser that runs them."""

import asyncio
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from yuu_shell.browsing.devtools import Refused
from yuu_shell.browsing.launching import find_browser
from yuu_shell.browsing.messages import PageState, Remark, Viewport
from yuu_shell.browsing.page import OpenPage, Outlet, Tasks
from yuu_shell.browsing.reader import Reader
from yuu_shell.problem import Problem

if TYPE_CHECKING:
    from yuu_shell.browsing.browser import Browser
    from yuu_shell.browsing.tab import Tab

MOST_OPEN = 8
_STARTING, _GESTURE = 30.0, 5.0


class Cards(NamedTuple):
    """What opening needs of the cards, each by its id."""

    address: Callable[[str], str]
    shown: Callable[[str], Viewport | None]
    size: Callable[[str], Viewport]
    add_beside: Callable[[str], str]
    changed: Callable[[], None]


class OpenPages:
    def __init__(
        self, cards: Cards, outlet: Outlet, profile: Path, own_hosts: Callable[[], list[str]], log: IO[bytes]
    ) -> None:
        self._cards, self._outlet, self._profile, self._own_hosts, self._log = cards, outlet, profile, own_hosts, log
        self.running = False
        self.pages: dict[str, OpenPage] = {}
        """The one that was seen longest ago comes first."""
        self.closed: dict[str, PageState] = {}
        """What there is to say of cards with no page: that one is on its way, or why there is none."""
        self.awaited: dict[str, object] = {}
        """For each card whose page is on its way, the one request that may still open it."""
        self.browser: Browser | None = None
        self._starting, self._tasks = asyncio.Lock(), Tasks()

    def open(self, id: str, setting: str) -> None:
        if id in self.pages and self.pages[id].spent:
            self.close(id)
        if id in self.pages:
            self.pages[id].go(self._cards.address(id))
        elif self.running and id not in self.awaited:
            self.awaited[id] = request = object()
            self._say_closed(PageState(id, loading=True))
            self._tasks.start(self._open(id, request, setting))

    def close(self, id: str, problem: str = "") -> None:
        """The card stays, with its picture and its text."""
        self._outlet.keep(id, None, self.let_go(id, problem))

    def close_all(self) -> None:
        self.running = False
        for id in list(self.pages):
            self.close(id)
        self._tasks.cancel()

    def look_again(self) -> None:
        for id, page in list(self.pages.items()):
            page.look(viewport := self._cards.shown(id))
            if viewport:
                self.pages[id] = self.pages.pop(id)

    def let_go(self, id: str, problem: str = "") -> bytes | None:
        """Gives the page's last picture, if that has not been kept yet."""
        picture = page.close() if (page := self.pages.pop(id, None)) else None
        self.awaited.pop(id, None)
        self._say_closed(PageState(id, problem=problem))
        if self.browser and self.running:
            self._tasks.start(self._retire_browser())
        return picture

    async def _open(self, id: str, request: object, setting: str) -> None:
        page, remark = None, ""
        try:
            if program := find_browser(setting):
                async with self._starting, asyncio.timeout(_STARTING):
                    browser = self.browser = self.browser or self._start(program)
                    target, session = await browser.open()
                    if self.awaited.get(id) is request:
                        page = self._admit_tab(id, browser, target, session)
                    else:
                        browser.devtools.tell("Target.closeTarget", targetId=target)
        except Problem as problem:
            return self.close(id, str(problem))
        except OSError, Refused:
            remark = f"{Path(program or '').name} would not start, so this is the reader view. yuu.log has the details."
            await self._retire_browser()
        if self.awaited.get(id) is not request:
            return await self._retire_browser()
        del self.awaited[id]
        page = page or self._admit(Reader(id, self._outlet, self._own_hosts(), self._log))
        page.go(self._cards.address(id))
        return self._outlet.say(Remark(id, remark)) if remark else None

    def _start(self, program: str) -> Browser:
        from yuu_shell.browsing.browser import Browser

        async def outlive() -> None:
            await browser.devtools.gone.wait()
            if self.browser is browser:
                for id in self._tabs():
                    self.close(id, "The browser that ran this page has stopped.")
                await self._retire_browser()

        browser = Browser(program, self._profile, self._own_hosts(), self._log)
        browser.on_popup = lambda *targets: self._take_popup(browser, *targets)
        self._tasks.start(outlive())
        return browser

    async def _retire_browser(self) -> None:
        """With no page to run. The next one waits, since two cannot share a profile."""
        async with self._starting:
            if self.browser and not self._tabs():
                await self.browser.close()
                self.browser = None
                self._cards.changed()

    def _tabs(self) -> dict[str, Tab]:
        from yuu_shell.browsing.tab import Tab

        return {id: page for id, page in self.pages.items() if isinstance(page, Tab)}

    def _admit_tab(self, id: str, browser: Browser, target: str, session: str) -> OpenPage:
        from yuu_shell.browsing.tab import Tab

        return self._admit(
            Tab(id, self._outlet, browser, target, session, self._cards.shown(id) or self._cards.size(id))
        )

    def _admit(self, page: OpenPage) -> OpenPage:
        if len(self.pages) >= MOST_OPEN:
            self.close(min(self.pages, key=lambda id: (self.pages[id].typed_in, bool(self._cards.shown(id)))))
        self.pages[id := page.state.id] = page
        self.closed.pop(id, None)
        page.look(self._cards.shown(id))
        self._outlet.say(page.state)
        return page

    def _take_popup(self, browser: Browser, opener: str, target: str, session: str) -> None:
        """One card for one click or key, beside the page that had it."""
        tabs = [tab for tab in self._tabs().values() if opener in ("", tab.target)]
        tab = max(tabs, key=lambda tab: tab.touched, default=None)
        if not tab or time.monotonic() - tab.touched > _GESTURE:
            browser.devtools.tell("Target.closeTarget", targetId=target)
            return
        tab.touched = 0
        self._admit_tab(self._cards.add_beside(tab.state.id), browser, target, session)

    def _say_closed(self, state: PageState) -> None:
        if state.loading or state.problem:
            self.closed[state.id] = state
        else:
            self.closed.pop(state.id, None)
        self._outlet.say(state)
