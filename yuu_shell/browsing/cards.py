"""Keeps the scene's web pages, the open pages behind them and the windows that show them in step."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import IO

from yuu_shell.browsing.addresses import checked
from yuu_shell.browsing.messages import Input, PageState, Remark, ToCard, Viewport
from yuu_shell.browsing.opening import Cards, OpenPages
from yuu_shell.browsing.page import Outlet, Reading
from yuu_shell.browsing.pictures import KeptPictures
from yuu_shell.browsing.viewer import Viewer
from yuu_shell.scene.changes import Change, Edit, Operation, Put, Remove, touched
from yuu_shell.scene.entities import Entity, new_id
from yuu_shell.scene.placement import GAP, free_spot
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import rewrite
from yuu_shell.scene.view import View

_TOOLBAR = 40


class WebCards:
    """Nothing loads until `open` is called, and only the user's own act calls it."""

    def __init__(
        self, scene: Scene, view: View, profile: Path, pictures: Path, own_ports: Callable[[], set[int]], log: IO[bytes]
    ) -> None:
        self._scene, self._view, self._own_ports = scene, view, own_ports
        self.setting = ""
        """`browser` under `[web]`."""
        self.kept = KeptPictures(pictures)
        self.viewers: list[Viewer] = []
        self.on_change: Callable[[], None] = lambda: None
        self._frames: dict[str, tuple[bytes, float]] = {}
        self._openers: dict[str, str] = {}
        """For each card that a page opened, that page's card."""
        cards = Cards(
            lambda id: scene.entities[id].address,
            self._viewport,
            self._size,
            self._add_beside,
            lambda: self.on_change(),
        )
        outlet = Outlet(self._say, self._draw, self._keep, self._end)
        self._open = OpenPages(cards, outlet, profile, lambda: self.own_hosts, log)
        self._pages, self.close, self.look_again = self._open.pages, self._open.close, self._open.look_again

    @property
    def own_hosts(self) -> list[str]:
        """The only names that Yuu's servers answer to."""
        return [f"{host}:{port}" for port in sorted(self._own_ports()) for host in ("127.0.0.1", "localhost")]

    @property
    def pid(self) -> int | None:
        return self._open.browser.process.pid if self._open.browser else None

    async def run(self) -> None:
        self._open.running = True
        self._scene.listeners.append(self._note)
        try:
            await asyncio.Future()
        finally:
            self._open.close_all()
            self.kept.drop_all_but(self._pictures_in_use())
            if self._open.browser:
                await self._open.browser.close()

    def state(self, id: str) -> PageState:
        return self._pages[id].state if id in self._pages else self._open.closed.get(id) or PageState(id)

    def open(self, id: str, address: str) -> None:
        address = checked(address, self.own_hosts)
        card = self._scene.find(id, "browser")
        if address != card.address:
            if id in self._pages or not card.address:
                self._scene.change("user", "durable", _emptied(card, address))
            else:
                # No page has the old address in its history, so only undo can bring it back.
                self._scene.edit([Put(card), *_emptied(card, address)])
        self._open.open(id, self.setting)

    def step(self, id: str, by: int) -> None:
        if page := self._pages.get(id):
            page.step(by)

    def can_reload(self, id: str) -> bool:
        return id in self._pages and not self._pages[id].spent

    def stop(self, id: str) -> None:
        if page := self._pages.get(id):
            page.stop()
        elif id in self._open.awaited:
            self.close(id)

    def obey(self, message: Input) -> None:
        if page := self._pages.get(message.id):
            page.obey(message)

    def introduce(self, viewer: Viewer, id: str) -> None:
        """To a card that has just come into view."""
        viewer.say(self.state(id))
        if id in self._frames:
            viewer.draw(id, *self._frames[id])

    def _viewport(self, id: str) -> Viewport | None:
        shown = [viewer.cards[id] for viewer in self.viewers if id in viewer.cards]
        return max(shown, key=lambda viewport: viewport.scale, default=None)

    def _size(self, id: str) -> Viewport:
        card = self._scene.entities[id]
        return Viewport(card.width - 2, card.height - _TOOLBAR - 2, 1)

    def _add_beside(self, opener: str) -> str:
        scene, source = self._scene, self._scene.entities[opener]
        box = scene.camera.to_world(source.box) if source.pinned else source.box
        beside = box._replace(x=box.x + box.width + GAP)
        spot = free_spot(scene, beside.grown(1), box.width, box.height)
        scene.edit([Put(card := Entity(new_id(), "browser", *spot, z=scene.top + 1))])
        self._openers[card.id] = source.id
        self._view.make_room(spot)
        return card.id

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
        for operation in change.operations if self._pages or self._open.closed else ():
            if isinstance(operation, Remove | Put) and (
                (id := touched(operation)) in self._pages or id in self._open.closed
            ):
                self._open.let_go(id)

    def _say(self, message: ToCard) -> None:
        for viewer in self.viewers:
            viewer.say(message)
        if isinstance(message, PageState):
            if message.id not in self._pages:
                self._frames.pop(message.id, None)
                self._openers.pop(message.id, None)
            self.on_change()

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
