"""A tab's pictures, at the size at which its card is shown."""

import asyncio
import base64
from collections.abc import Callable

from yuu_shell.browsing.devtools import Fields
from yuu_shell.browsing.messages import Viewport
from yuu_shell.browsing.page import happens_within
from yuu_shell.browsing.pictures import affordable, encoded_anew

_BETWEEN_FRAMES, _AT_REST = 1 / 30, 0.15


class Screencast:
    def __init__(self, tell: Callable[..., None], viewport: Viewport, draw: Callable[[bytes, float], None]) -> None:
        self._tell, self._draw = tell, draw
        self.viewport, self.running = affordable(viewport), False
        self._frames: list[Fields] = []
        self._arrived, self._last = asyncio.Event(), ""

    def start(self, viewport: Viewport | None = None) -> None:
        viewport = affordable(viewport) if viewport else self.viewport
        if self.running and viewport == self.viewport:
            return
        self.viewport, self.running = viewport, True
        size, scale = {"width": viewport.width, "height": viewport.height}, viewport.scale
        # A screencast ignores the device's scale. So the page is magnified, in a view that much larger.
        metrics = {"deviceScaleFactor": max(1, scale), "scale": scale, "mobile": False, "dontSetVisibleSize": True}
        self._tell("Emulation.setDeviceMetricsOverride", **size, **metrics)
        self._tell("Emulation.setVisibleSize", **{name: round(side * scale) for name, side in size.items()})
        self._ask_afresh()

    def stop(self) -> None:
        self.running = False
        self._tell("Page.stopScreencast")

    def redraw(self) -> None:
        """Even if it looks as it did."""
        self._last = ""
        if self.running:
            self._ask_afresh()

    def take(self, frame: Fields) -> None:
        self._frames.append(frame)
        self._arrived.set()

    async def run(self) -> None:
        """The browser sends only a few frames ahead of our thanks, so their pace is set here."""
        clock = asyncio.get_running_loop().time
        while await self._arrived.wait():
            self._arrived.clear()
            frames, self._frames, began = self._frames, [], clock()
            if (data := frames[-1]["data"]) != self._last:
                self._last = data
                if picture := await asyncio.to_thread(encoded_anew, base64.b64decode(data)):
                    self._draw(picture, self.viewport.scale)
            await asyncio.sleep(_BETWEEN_FRAMES - (clock() - began))
            for frame in frames:
                self._tell("Page.screencastFrameAck", sessionId=frame["sessionId"])
            # It drops frames while it waits for us, and the last one of a movement may be among them.
            if len(frames) > 1 and not await happens_within(self._arrived, _AT_REST) and self.running:
                self._ask_afresh()

    def _ask_afresh(self) -> None:
        self._tell("Page.stopScreencast")
        self._tell("Page.startScreencast", format="jpeg", quality=90)
