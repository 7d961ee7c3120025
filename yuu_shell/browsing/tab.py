"""One live page in the browser."""

import asyncio
import re
import time
from contextlib import suppress
from importlib import resources
from typing import Any

from yuu_shell.browsing import messages
from yuu_shell.browsing.addresses import LONGEST, ONLY_THE_WEB, is_web
from yuu_shell.browsing.browser import Browser
from yuu_shell.browsing.devtools import Fields, Refused
from yuu_shell.browsing.failures import explained
from yuu_shell.browsing.messages import Input, PageQuestion, PageState, Remark, Viewport
from yuu_shell.browsing.page import A_DOWNLOAD, LONGEST_TEXT, OpenPage, Outlet, Reading, happens_within, plain
from yuu_shell.browsing.screencast import Screencast
from yuu_shell.scene.text import MAX_TEXT

_WORLD = "yuu"
_SOONEST_READING, _LATEST_READING = 0.25, 30.0
_PATIENCE, _UNSEEN_LOADING = 5.0, 10.0
_STUCK = "The page has stopped answering."


class Tab(OpenPage):
    def __init__(self, id: str, outlet: Outlet, browser: Browser, target: str, session: str, size: Viewport) -> None:
        super().__init__(PageState(id, "live", loading=True), outlet)
        self._browser, self.target, self._session = browser, target, session
        self.touched = 0.0
        """When the user last clicked or typed in it."""
        self._screencast = Screencast(self._tell, size, self._draw)
        self._seen = self._failed = self._pointing = self._used = False
        self._address, self._loading_until = "", time.monotonic() + _UNSEEN_LOADING
        self._last_read = ""
        self._picture: bytes | None = None
        self._changed, self._urgent = asyncio.Event(), asyncio.Event()
        browser.listeners[session] = browser.listeners[target] = self._hear
        script = (resources.files(__package__) / "in_page.js").read_text()
        self._tell("Page.enable")
        self._tell("Inspector.enable")
        self._tell("Page.addScriptToEvaluateOnNewDocument", source=script, worldName=_WORLD, runImmediately=True)
        self._tell("Page.setInterceptFileChooserDialog", enabled=True)
        self._wake()
        self._tell("Runtime.runIfWaitingForDebugger")
        self._tasks.start(self._screencast.run())
        self._tasks.start(self._attend())

    @property
    def spent(self) -> bool:
        return self.state.problem == _STUCK or not (self._address or self.state.loading)

    def go(self, address: str) -> None:
        async def navigate() -> None:
            if not self._used:
                # A blank page that leaves while it is still being set up can crash, or lose our script.
                await self._call("Runtime.evaluate", expression="0")
            self._used = True
            self._tell("Page.navigate", url=address)

        self._begin()
        self._tasks.start(navigate())

    def step(self, by: int) -> None:
        async def walk() -> None:
            if entry := (await self._history()).get(by):
                self._begin()
                self._tell("Page.navigateToHistoryEntry", entryId=entry) if by else self._tell("Page.reload")

        self._tasks.start(walk())

    def stop(self) -> None:
        self._tell("Page.stopLoading")

    def look(self, viewport: Viewport | None) -> None:
        was_seen, self._seen = self._seen, bool(viewport)
        if viewport:
            self._wake(viewport)
        elif was_seen:
            self._urge()

    def obey(self, message: Input) -> None:
        match message:
            case messages.Answer(_, accept, text):
                self._tell("Page.handleJavaScriptDialog", accept=accept, promptText=text)
            case _ if self.state.question or self.state.problem:
                return
            case messages.Mouse():
                self._point(message)
            case messages.Key(_, down, key, code, number, modifiers, text):
                kind = "keyUp" if not down else "keyDown" if text else "rawKeyDown"
                names = {"key": key, "code": code, "windowsVirtualKeyCode": number}
                self._tell("Input.dispatchKeyEvent", type=kind, modifiers=modifiers, text=text, **names)
                self.typed_in |= bool(text.strip())
            case messages.Insert(_, text):
                self._tell("Input.insertText", text=text[:MAX_TEXT])
                self.typed_in = True
            case messages.Copy(_, cut):
                self._tasks.start(self._copy(cut))
        if not isinstance(message, messages.Mouse) or message.action != "mouseMoved":
            self.touched = time.monotonic()
            self._urge()

    def close(self) -> bytes | None:
        super().close()
        del self._browser.listeners[self._session], self._browser.listeners[self.target]
        self._browser.devtools.tell("Target.closeTarget", targetId=self.target)
        return self._picture

    def _tell(self, method: str, **parameters: object) -> None:
        self._browser.devtools.tell(method, self._session, **parameters)

    async def _call(self, method: str, **parameters: object) -> Fields:
        return await self._browser.devtools.call(method, self._session, **parameters)

    async def _ask(self, expression: str) -> Any:
        """Of `in_page.js`."""
        world = await self._call("Page.createIsolatedWorld", frameId=self.target, worldName=_WORLD)
        answer = await self._call(
            "Runtime.evaluate", expression=expression, contextId=world["executionContextId"], returnByValue=True
        )
        if "value" not in answer["result"]:
            raise Refused(expression)
        return answer["result"]["value"]

    def _hear(self, event: str, fields: Fields) -> None:
        main = fields.get("frameId") == self.target
        match event:
            case "Page.screencastFrame":
                self._screencast.take(fields)
            case "Page.frameStartedLoading" if main:
                self._show(loading=True)
            case "Page.frameStoppedLoading" if main:
                self._show(loading=False)
                # Frames from before it had an address were dropped, and a still page sends no more.
                self._screencast.redraw()
                self._urge()
            case "Page.frameNavigated" if (frame := fields["frame"])["id"] == self.target:
                self._failed, self.typed_in = "unreachableUrl" in frame, False
                self._arrive(frame.get("unreachableUrl") or frame["url"] + frame.get("urlFragment", ""))
            case "Page.navigatedWithinDocument" if main:
                self._arrive(fields["url"])
            case "Page.javascriptDialogOpening":
                text = "Leave this page? What you typed in it may be lost." * (fields["type"] == "beforeunload")
                words = (plain(words[:2000]) for words in (text or fields["message"], fields.get("defaultPrompt", "")))
                self._show(question=PageQuestion(fields["type"], *words))
            case "Page.javascriptDialogClosed":
                self._show(question=None)
                self._urge()
            case "Page.downloadWillBegin":
                self._refuse(A_DOWNLOAD)
            case "Page.fileChooserOpened":
                self._refuse("A page in Yuu cannot have your files. Open it in your browser to upload one.")
            case "Fetch.authRequired":
                self._outlet.say(Remark(self.state.id, "The site asks for a password. Open it in your browser."))
            case "Inspector.targetCrashed":
                self._outlet.end(self.state.id, "The page crashed.")
            case "Target.detachedFromTarget":
                self._outlet.end(self.state.id, "")

    def _begin(self) -> None:
        self._loading_until = time.monotonic() + _UNSEEN_LOADING
        self._show(loading=True)
        self._wake()
        self._urge()

    def _arrive(self, address: str) -> None:
        self._address = plain(address) if address != "about:blank" else ""
        if not self._failed:
            self._show(problem="")
        self._urge()

    def _refuse(self, why: str) -> None:
        if self._address:
            self._outlet.say(Remark(self.state.id, why))
        else:
            self._outlet.end(self.state.id, why)

    def _draw(self, picture: bytes, scale: float) -> None:
        if self._address and not self._failed:
            self._picture = picture
            self._outlet.draw(self.state.id, picture, scale)
            self._changed.set()

    def _point(self, mouse: messages.Mouse) -> None:
        scale, pressing = self._screencast.viewport.scale, mouse.action in ("mousePressed", "mouseReleased")
        self._tell(
            "Input.dispatchMouseEvent",
            type=mouse.action,
            x=mouse.x * scale,
            y=mouse.y * scale,
            modifiers=mouse.modifiers,
            button="left" if pressing or mouse.held else "none",
            buttons=int(mouse.held),
            clickCount=mouse.clicks,
            deltaX=mouse.dx,
            deltaY=mouse.dy,
        )
        if not self._pointing and not mouse.held:
            self._pointing = True
            self._tasks.start(self._follow_cursor())

    async def _follow_cursor(self) -> None:
        await asyncio.sleep(0.06)
        self._pointing = False
        cursor = str(await self._ask("yuu.cursor()"))
        self._show(cursor=cursor if re.fullmatch("[a-z-]+", cursor) and cursor not in ("auto", "none") else "default")

    async def _copy(self, cut: bool) -> None:
        if text := plain(await self._ask(f"yuu.selection({MAX_TEXT})")):
            self._outlet.say(messages.Copied(self.state.id, text))
            if cut:
                self._tell("Input.dispatchKeyEvent", type="rawKeyDown", commands=["cut"])

    async def _history(self) -> dict[int, int]:
        """The ids of its entries, by how far each is from the present one."""
        history = await self._call("Page.getNavigationHistory")
        entries = enumerate(history["entries"], -history["currentIndex"])
        return {by: entry["id"] for by, entry in entries if entry["url"] != "about:blank"}

    def _urge(self) -> None:
        self._changed.set()
        self._urgent.set()

    async def _attend(self) -> None:
        """Reads the page soon after the user acts, and ever more seldom while it only changes by itself."""
        pause = _SOONEST_READING
        while await self._changed.wait():
            await asyncio.sleep(_SOONEST_READING)
            pause = _SOONEST_READING if self._urgent.is_set() else min(2 * pause, _LATEST_READING)
            self._changed.clear()
            self._urgent.clear()
            if self._screencast.running:
                self._settle(await self._answers())
            await happens_within(self._urgent, pause)

    async def _answers(self) -> bool:
        # A page that waits on the user runs nothing, our script included.
        try:
            async with asyncio.timeout(_PATIENCE):
                with suppress(Refused):
                    await self._read() if not self.state.question else None
        except TimeoutError:
            return bool(self.state.question)
        return True

    def _settle(self, answers: bool) -> None:
        """Out of view it is frozen, once it has had its time to load. One that does not answer would not freeze."""
        loading = self.state.loading and (self._seen or time.monotonic() < self._loading_until)
        if loading and not (answers and self._seen):
            self._urge()
        elif not answers and self._seen:
            self._show(problem=_STUCK)
            # It may only be busy, and come back without drawing anything new.
            self._changed.set()
        elif not answers:
            self._outlet.end(self.state.id, "")
        elif not self._seen and not self._urgent.is_set():
            self._freeze()

    async def _read(self) -> None:
        history = await self._history()
        self._show(back=-1 in history, forward=1 in history)
        address, said = self._address, await self._ask(f"yuu.read({LONGEST_TEXT})")
        if address != self._address:
            return
        if is_web(address) and len(address) <= LONGEST:
            self._keep(Reading(address, plain(said["title"]), plain(said["text"])))
        self._show(problem=explained(address, plain(said["error"])[:60].strip()) if self._failed else "")
        if said["refused"]:
            self._refuse(ONLY_THE_WEB)

    def _keep(self, reading: Reading) -> None:
        """A page that fails to load again keeps what it had. A link that fails has nothing of the page it was in."""
        if not self._failed:
            self._last_read, picture, self._picture = reading.address, self._picture, None
            self._outlet.keep(self.state.id, reading, picture)
        elif self._last_read not in ("", reading.address):
            self._last_read, self._picture = "", None
            self._outlet.keep(self.state.id, Reading(reading.address, "", ""), b"")

    def _wake(self, viewport: Viewport | None = None) -> None:
        if not self._screencast.running:
            self._tell("Page.setWebLifecycleState", state="active")
            self._tell("Emulation.setFocusEmulationEnabled", enabled=True)
        self._screencast.start(viewport)

    def _freeze(self) -> None:
        self._screencast.stop()
        self._tell("Emulation.setFocusEmulationEnabled", enabled=False)
        self._tell("Page.setWebLifecycleState", state="frozen")
