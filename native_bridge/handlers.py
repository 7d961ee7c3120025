"""Chromium's callbacks. cefpython3 finds them by their names, and passes every argument by keyword."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, Callable
from urllib.parse import urldefrag, urlsplit

Say = Callable[..., None]


class Guard:
    """Holds a browser to its one page. This Chromium is old and has no sandbox."""

    def __init__(self, page: str, url: str, say: Say) -> None:
        self._page, self.url, self._say = page, url, say

    def OnBeforeBrowse(self, frame: Any, request: Any, **_: Any) -> bool:
        own = frame.IsMain() and urldefrag(request.GetUrl()).url == urldefrag(self.url).url
        # No page can go to a file. Chromium itself does, to one that is dropped on it, and only so is its path known.
        if frame.IsMain() and request.GetUrl().startswith("file:"):
            self._say(type="link", url=request.GetUrl())
            return True
        return self._refuse_unless(own, "navigation")

    def OnBeforeResourceLoad(self, request: Any, **_: Any) -> bool:
        return self._refuse_unless(urlsplit(request.GetUrl())[:2] == urlsplit(self.url)[:2], "request")

    def OnBeforePopup(self, target_url: str, user_gesture: bool, **_: Any) -> bool:
        clicked = user_gesture and urlsplit(target_url).scheme in ("http", "https", "mailto")
        if clicked:
            self._say(type="link", url=target_url)
        self._refuse_unless(clicked, "popup")
        return True

    def OnTitleChange(self, title: str, **_: Any) -> None:
        self._say(type="title", page=self._page, text=title)

    def OnRendererProcessTerminated(self, browser: Any, **_: Any) -> None:
        self._say(type="crashed", page=self._page)
        browser.Reload()

    def OnConsoleMessage(self, message: str, line: int, **_: Any) -> bool:
        with suppress(OSError):  # The log's disk may be full.
            print(f"{self._page} page, line {line}: {message!a}", flush=True)
        return True

    def _refuse_unless(self, allowed: bool, what: str) -> bool:
        if not allowed:
            self._say(type="refused", page=self._page, what=what)
        return not allowed


class Window:
    def __init__(self, say: Say) -> None:
        self._say = say

    def DoClose(self, **_: Any) -> bool:
        self._say(type="closed")
        return False


class Hidden:
    def GetViewRect(self, rect_out: list[int], **_: Any) -> bool:
        rect_out.extend([0, 0, 16, 16])
        return True

    def OnPaint(self, **_: Any) -> None:
        pass
