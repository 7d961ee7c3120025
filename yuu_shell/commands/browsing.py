"""Commands for web pages on the canvas."""

import threading
import webbrowser
from collections.abc import Callable
from typing import Any

import msgspec

from yuu_shell.browsing.addresses import checked
from yuu_shell.browsing.cards import WebCards
from yuu_shell.commands.table import Commands
from yuu_shell.notices import Cue
from yuu_shell.problem import Problem
from yuu_shell.scene.changes import Edit, Put
from yuu_shell.scene.entities import Entity
from yuu_shell.scene.placement import SIZES, new_entity
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.view import View

_LOWEST = 160


def add_browsing_commands(
    commands: Commands, scene: Scene, view: View, cards: WebCards, cue: Callable[[Cue], None]
) -> None:
    def card(id: str | None) -> Entity:
        if id is not None:
            return scene.find(id, "browser")
        if len(pages := [entity for entity in scene.chosen(None) if entity.kind == "browser"]) != 1:
            raise Problem("Select one web page first. To get one, paste its address on the canvas.")
        return pages[0]

    def add(address: str) -> Entity:
        scene.edit([Put(new := new_entity(scene, view, "browser", address=address))])
        view.reveal(new.box)
        view.select([new.id])
        return new

    @commands.add("web.check")
    def check(address: str) -> str:
        """Gives an address as a card would open it, or says why none would. Loads nothing."""
        return checked(address, cards.own_hosts)

    @commands.add("web.open")
    def open_page(address: str | None = None, id: str | None = None) -> str:
        """Loads an address in a new card, or in that one, and gives its id. With no address, the card's own."""
        page = add(check(address)) if address is not None and id is None else card(id)
        cards.open(page.id, page.address if address is None else address)
        if page.height < _LOWEST and not page.pinned:
            scene.edit([Edit(page.id, width=max(page.width, SIZES["browser"][0]), height=SIZES["browser"][1])])
        return page.id

    @commands.add("web.new", "New web page", "primary+shift+l", needs_app=True)
    def new_page() -> None:
        """Adds a card, and puts the caret where its address goes."""
        cue(Cue("web.enter", add("").id))

    @commands.add("web.enter", "Web page: type in it", needs_app=True)
    def enter(id: str | None = None) -> None:
        """Gives the keys to a web page, by default the selected one, until Escape."""
        cue(Cue("web.enter", card(id).id))

    @commands.add("web.back", "Web page: back", needs_app=True)
    def back(id: str | None = None) -> None:
        cards.step(card(id).id, -1)

    @commands.add("web.forward", "Web page: forward", needs_app=True)
    def forward(id: str | None = None) -> None:
        cards.step(card(id).id, 1)

    @commands.add("web.reload", "Web page: load or reload", "f5", needs_app=True)
    def reload(id: str | None = None) -> None:
        if cards.can_reload(id := card(id).id):
            cards.step(id, 0)
        else:
            open_page(id=id)

    @commands.add("web.stop", "Web page: stop loading", needs_app=True)
    def stop(id: str | None = None) -> None:
        cards.stop(card(id).id)

    @commands.add("web.close", "Web page: keep only its picture", needs_app=True)
    def close(id: str | None = None) -> None:
        cards.close(card(id).id)

    @commands.add("web.external", "Web page: open in my browser")
    def open_outside(id: str | None = None) -> None:
        threading.Thread(target=webbrowser.open, args=[checked(card(id).address, ())], daemon=True).start()

    @commands.add("web.state", needs_app=True)
    def state(id: str | None = None) -> dict[str, Any]:
        """Says whether a web page is live, a reader view or a kept picture, and how its loading went."""
        fields = msgspec.to_builtins(cards.state(card(id).id))
        return {name: fields[name] for name in ("mode", "loading", "back", "forward", "question", "problem")}
