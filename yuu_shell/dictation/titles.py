"""Reads the messages that `web/dictation/titles.js` writes into the page's title.

A title is `yuu:PAGE:NUMBER:MORE:PIECE`. Chromium cuts a title at 4,096 characters, collapses its whitespace,
can report it twice, and reports the page's address as one. So a message is percent-encoded and split into
pieces, and the pieces of each load of the page are numbered. MORE is 1 on every piece but a message's last.
"""

import re
from urllib.parse import unquote

_TITLE = re.compile(r"yuu:(\w+):(\d{1,15}):([01]):(\S*)", re.ASCII)


class TitleReader:
    def __init__(self) -> None:
        self._page, self._last = "", -1
        self._pieces: list[str] = []

    def read(self, title: str) -> str | None:
        """The message that this title completes."""
        match = _TITLE.fullmatch(title)
        if not match:
            return None
        page, number, more, piece = match.groups()
        if page != self._page:
            self._page, self._last, self._pieces = page, -1, []
        if int(number) <= self._last:
            return None
        self._last = int(number)
        self._pieces.append(piece)
        if more == "1":
            return None
        pieces, self._pieces = self._pieces, []
        return unquote("".join(pieces))
