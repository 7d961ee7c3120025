"""The reader view, for a machine with no Chromium-family browser: a page's text, with no script run."""

import asyncio
from collections.abc import Collection
from typing import IO

import msgspec

from yuu_shell.browsing.addresses import site
from yuu_shell.browsing.messages import PageState
from yuu_shell.browsing.page import OpenPage, Outlet, Reading
from yuu_shell.children import Child, python_module
from yuu_shell.problem import Problem

SECONDS = 20.0


class Wanted(msgspec.Struct):
    address: str
    own_hosts: list[str]


class Outcome(msgspec.Struct):
    reading: Reading | None
    problem: str = ""


async def read(address: str, own_hosts: Collection[str], log: IO[bytes] | None, seconds: float = SECONDS) -> Reading:
    """In a process of its own, so that the limit holds for a page that is slow to parse as for one slow to come."""
    said: list[Outcome] = []
    child = Child(python_module("yuu_shell.browsing.extracting"), msgspec.json.Decoder(Outcome), said.append, log)
    try:
        async with asyncio.timeout(seconds):
            await child.run(lambda: child.send(Wanted(address, list(own_hosts))))
    except TimeoutError:
        raise Problem(f"{site(address)} took more than {seconds:g} seconds. Try again, or use your browser.") from None
    if not said or not said[0].reading:
        raise Problem(said[0].problem if said else f"{site(address)} could not be read. yuu.log has the details.")
    return said[0].reading


class Reader(OpenPage):
    def __init__(self, id: str, outlet: Outlet, own_hosts: Collection[str], log: IO[bytes]) -> None:
        super().__init__(PageState(id, "reader"), outlet)
        self._own_hosts, self._log = own_hosts, log
        self._history: list[str] = []
        self._at = -1

    def go(self, address: str) -> None:
        self._history[self._at + 1 :] = [address]
        self.step(1)

    def step(self, by: int) -> None:
        if 0 <= self._at + by < len(self._history):
            self._at += by
            self._tasks.cancel()
            self._show(loading=True, problem="", back=self._at > 0, forward=self._at + 1 < len(self._history))
            self._tasks.start(self._load(self._history[self._at]))

    def stop(self) -> None:
        self._tasks.cancel()
        self._show(loading=False)

    async def _load(self, address: str) -> None:
        try:
            self._outlet.keep(self.state.id, await read(address, self._own_hosts, self._log), b"")
        except Problem as problem:
            self._show(problem=str(problem))
        self._show(loading=False)
