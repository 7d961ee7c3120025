"""The canvas's address and the pages that are open at it. The server that answers there comes a moment later."""

import secrets

from yuu_shell.notices import Cue, Notice
from yuu_shell.ports import HOST, listen
from yuu_shell.window.page import Page
from yuu_shell.window.tabs import Tabs


class Pages:
    def __init__(self, port: int = 0) -> None:
        self.secret = secrets.token_hex(24)
        self.listener = listen(port)
        self.port: int = self.listener.getsockname()[1]
        # A browser keeps the fragment to itself.
        self.url = f"http://{HOST}:{self.port}/#{self.secret}"
        self.open: list[Page] = []
        self.tabs = Tabs()

    def cue(self, cue: Cue | Notice) -> None:
        """Every page shows a notice and reloads. Any other cue is carried out once, by the page in use."""
        for page in self.open:
            if isinstance(cue, Notice) or cue.command == "page.reload" or self.tabs.is_in_use(page):
                page.cue(cue)

    def refresh(self) -> None:
        for page in self.open:
            page.stale.set()
