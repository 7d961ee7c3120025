"""The canvas in the user's browser. The tab in use carries the dictation page, in a hidden frame."""

import asyncio
from collections.abc import Callable
from typing import Protocol
from urllib.parse import urlsplit

import msgspec

from yuu_shell.dictation.messages import Control, Heard, Status

_NO_TAB = "No page of the canvas is open, and so there is no microphone. Open the address that `yuu status` prints."
# A tab that the browser has frozen never hands in its last words.
_LAST_WORDS = 5.0
_RELOAD = 10.0


class Tab(Protocol):
    def frame(self, url: str) -> None: ...
    def order(self, order: Control) -> None: ...


class Tabs:
    """Carries any order down and any event up. In Yuu's own window it is given no address, and does nothing."""

    def __init__(self) -> None:
        self.on_heard: Callable[[Heard, str], None] = lambda *_: None
        self.on_deserted: Callable[[], None] = lambda: None
        """The last tab has closed, and was not just reloading."""
        self.busy: Callable[[], bool] = lambda: False
        """The microphone does not change tabs in mid-sentence."""
        self.settle: Callable[[Callable[[], None]], None] = lambda then: then()
        self._url = ""
        self._used: list[Tab] = []
        self._holder: Tab | None = None
        self._unreachable = False
        self._moving: asyncio.TimerHandle | None = None
        self._deserting: asyncio.TimerHandle | None = None

    def load(self, url: str) -> None:
        self._url = url
        self._hand_over()

    def tell(self, order: Control) -> None:
        if self._unreachable:
            self._hand_over()
        if self._holder:
            self._holder.order(order)

    def use(self, tab: Tab) -> bool:
        """True if another was in use until now."""
        switched = bool(self._used) and self._used[-1] is not tab
        self._used = [*(other for other in self._used if other is not tab), tab]
        self._follow_the_user()
        return switched

    def close(self, tab: Tab) -> None:
        self._used = [other for other in self._used if other is not tab]
        if tab is self._holder:
            self._hand_over()
            if not self._holder:
                self._deserting = asyncio.get_running_loop().call_later(_RELOAD, self.on_deserted)

    def is_in_use(self, tab: Tab) -> bool:
        """Until any has been used, all are."""
        return not self._used or self._used[-1] is tab

    def hear(self, tab: Tab, heard: object) -> None:
        if tab is self._holder:
            self._unreachable = False
            self.on_heard(msgspec.convert(heard, Heard), "postMessage")
            self._follow_the_user()

    def cannot_reach(self, tab: Tab) -> None:
        if tab is self._holder:
            port = urlsplit(self._url).port
            remedy = f"Over ssh, add `-L {port}:127.0.0.1:{port}`. Then turn dictation off and on."
            self.on_heard(Status("failed", f"This browser cannot reach dictation on port {port}. {remedy}"), "")
            self._unreachable = True

    def _follow_the_user(self) -> None:
        def settled() -> None:
            if self._moving is moving:
                self._hand_over()

        if not self._url or self._moving or self._holder is self._used[-1]:
            return
        if not self._holder:
            self._hand_over()
        elif not self.busy():
            self._moving = moving = asyncio.get_running_loop().call_later(_LAST_WORDS, settled)
            self.settle(settled)

    def _hand_over(self) -> None:
        for timer in (self._moving, self._deserting if self._used else None):
            if timer:
                timer.cancel()
        if self._holder:
            self._holder.frame("")
        self._holder, self._moving, self._unreachable = self._used[-1] if self._used else None, None, False
        if self._holder:
            self._holder.frame(self._url)
        self.on_heard(Status("starting") if self._holder else Status("failed", _NO_TAB), "")
