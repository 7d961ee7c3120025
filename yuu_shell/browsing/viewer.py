"""One window's end of the web pages: which cards it shows, and what it has yet to be sent."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator

from yuu_shell.browsing.messages import Frame, PageState, ToCard, Viewport

_MOST_UNSENT = 20


class Viewer:
    """Holds only the latest state and frame of each card, so a slow window never has a backlog."""

    def __init__(self) -> None:
        self.cards: dict[str, Viewport] = {}
        self._states: dict[str, PageState] = {}
        self._words: deque[ToCard] = deque(maxlen=_MOST_UNSENT)
        self._frames: dict[str, tuple[bytes, float]] = {}
        self._drawing: set[str] = set()
        self._stale = asyncio.Event()

    def say(self, message: ToCard) -> None:
        if message.id not in self.cards:
            return
        if isinstance(message, PageState):
            self._states[message.id] = message
        else:
            self._words.append(message)
        self._stale.set()

    def draw(self, id: str, picture: bytes, scale: float) -> None:
        if id in self.cards:
            self._frames[id] = picture, scale
            self._stale.set()

    def drew(self, id: str) -> None:
        self._drawing.discard(id)
        self._stale.set()

    async def outgoing(self) -> AsyncIterator[ToCard | bytes]:
        while await self._stale.wait():
            self._stale.clear()
            while self._states:
                yield self._states.popitem()[1]
            while self._words:
                yield self._words.popleft()
            for id in self._frames.keys() - self._drawing:
                picture, scale = self._frames.pop(id)
                self._drawing.add(id)
                yield Frame(id, scale)
                yield picture
