"""Keeps one canvas page in step with the scene."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

import msgspec

from yuu_shell.coding.coders import Coders
from yuu_shell.commands.shortcuts import Shortcuts
from yuu_shell.commands.table import Commands, decoded
from yuu_shell.dictation.messages import Control
from yuu_shell.notices import Cue, Notice
from yuu_shell.problem import Problem, explanation
from yuu_shell.scene.changes import Change, DropTurn, Edit, Operation, PutLink, PutTurn, Select, touched
from yuu_shell.scene.entities import Entity
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import as_text, merge, rewrite
from yuu_shell.scene.view import Caret, View
from yuu_shell.window import messages, views
from yuu_shell.window.messages import Body, FromPage, Live, Result, Update
from yuu_shell.window.tabs import Tabs

_TURNS_AT_A_TIME = 20
MOST_AT_ONCE = 32
_messages = msgspec.json.Decoder[FromPage](FromPage)


@dataclass
class Canvas:
    """What every page shows and acts on."""

    scene: Scene
    view: View
    commands: Commands
    shortcuts: Shortcuts
    live: Callable[[], Live]
    drew: Callable[[], None]
    tabs: Tabs
    coders: Coders


class Page:
    """Notes only what has changed, so a slow page gets the latest state and never a backlog."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas, self._scene, self._view = canvas, canvas.scene, canvas.view
        self.stale = asyncio.Event()
        self.drawn = False
        self._next = Update(0)
        self._entities, self._links = dict.fromkeys(self._scene.entities), dict.fromkeys(self._scene.links)
        self._bodies: set[str] = set()
        self._turns: dict[str, str] = {}
        self._reselected = True
        self._caret = Caret()
        self._watched: dict[str, list[str]] = {}
        """Each entity that is shown up close, with the turns that the page has of it."""
        self._has = Update(0)
        self._slow: set[asyncio.Task[None]] = set()
        self._scene.listeners.append(self._note)
        self.stale.set()

    def close(self) -> None:
        self._scene.listeners.remove(self._note)
        self._canvas.tabs.close(self)

    def frame(self, url: str) -> None:
        """Has the page load the dictation page anew or, with no address, drop it."""
        self._next.frame, self._next.orders = url, []
        self.stale.set()

    def order(self, order: Control) -> None:
        self._next.orders.append(order)
        self.stale.set()

    def cue(self, cue: Cue | Notice) -> None:
        self._next.cues.append(cue) if isinstance(cue, Cue) else self._next.flashes.append(cue)
        self.stale.set()

    def obey(self, text: str) -> None:
        """A message that cannot be used is answered with the reason, and the next is heard as usual."""
        number = self._next.seen = self._next.seen + 1
        with self._answering(number):
            value = self._obey(message := decoded(text, _messages))
            if asyncio.iscoroutine(value):
                if len(self._slow) >= MOST_AT_ONCE:
                    value.close()
                    raise Problem(f"{MOST_AT_ONCE} imports, pastes and the like are under way. Try again after them.")
                self._slow.add(task := asyncio.create_task(self._answer_later(number, value)))
                task.add_done_callback(self._slow.discard)
            elif isinstance(message, messages.Run | messages.Earlier):
                self._next.results.append(Result(number, value, ""))

    def update(self) -> Update:
        self.stale.clear()
        scene, update, self._next = self._scene, self._next, Update(self._next.seen)
        entities, links = scene.entities, scene.links
        update.outlines = [views.outline(entities[id]) for id in self._entities if id in entities]
        update.removed = [id for id in self._entities if id not in entities]
        update.links = [views.link_view(links[id]) for id in self._links if id in links]
        update.unlinked = [id for id in self._links if id not in links]
        update.bodies = [self._body(entities[id]) for id in self._bodies if id in entities and id in self._watched]
        changed = ((scene.turns_of(card).get(id), card) for id, card in self._turns.items())
        update.turns = [views.turn_view(t) for t, card in changed if t and t.id in self._watched.get(card, ())]
        update.selection = list(scene.selection) if self._reselected else None
        for id in update.removed:
            self._watched.pop(id, None)
        self._entities, self._links, self._bodies, self._turns, self._reselected = {}, {}, set(), {}, False
        whole = {
            "camera": scene.camera,
            "theme": scene.theme,
            "live": self._canvas.live(),
            "shortcuts": self._canvas.shortcuts.current,
        }
        for name, value in whole.items():
            if getattr(self._has, name) != value:
                setattr(self._has, name, value)
                setattr(update, name, value)
        return update

    @contextmanager
    def _answering(self, number: int) -> Iterator[None]:
        try:
            yield
        except Exception as fault:
            self._next.results.append(Result(number, None, explanation(fault)))
        self.stale.set()

    async def _answer_later(self, number: int, work: Awaitable[object]) -> None:
        with self._answering(number):
            value = await work
            self._next.results.append(Result(number, value, ""))

    def _obey(self, message: FromPage) -> object:
        match message:
            case messages.Run(command, arguments):
                return self._canvas.commands.run(command, arguments)
            case messages.Drawn():
                self.drawn = True
                self._canvas.drew()
            case messages.Watch(ids):
                self._bodies.update(set(ids) - self._watched.keys())
                self._watched = {id: self._watched.get(id, []) for id in ids}
            case messages.Earlier(id, turn) if id in self._watched:
                turns, shown = list(self._scene.turns_of(id)), len(self._watched[id])
                wanted = len(turns) - turns.index(turn) if turn in turns else shown + _TURNS_AT_A_TIME
                self._show_turns(id, max(shown, wanted))
                self._bodies.add(id)
            case messages.Scrolled(id, scroll):
                self._scene.change("user", "durable", [Edit(id, scroll=scroll)])
            case messages.Grown(id, height):
                self._scene.change("user", "durable", [Edit(id, height=height)])
            case messages.Typed(id, before, after) if entity := self._scene.entities.get(id):
                self._bodies.add(id)
                self._scene.edit([rewrite(entity, merge(before, as_text(after, len(entity.text)), entity.text))])
            case messages.Looked(camera):
                self._view.look(camera)
                self._has.camera = camera
            case messages.Pointed(selection, link, caret):
                if caret:
                    self._caret = caret
                    if self._canvas.tabs.is_in_use(self):
                        self._view.caret = caret
                if selection is not None:
                    self._view.select(selection, link)
                    self._reselected = False
            case messages.Picked(id, command):
                self._canvas.coders.pick(id, command)
            case messages.Decided(permission, allow):
                self._canvas.coders.decide(permission, allow)
            case messages.Used():
                if self._canvas.tabs.use(self):
                    self._view.caret = self._caret
            case messages.Relayed(heard):
                self._canvas.tabs.hear(self, heard)
            case messages.Unreachable():
                self._canvas.tabs.cannot_reach(self)
        return None

    def _note(self, change: Change, inverse: list[Operation]) -> None:
        self.stale.set()
        if change.durability == "undoable" or (change.origin == "user" and len(inverse) > 1):
            self._next.edited = True
            self._next.flashes = [flash for flash in self._next.flashes if flash.command not in ("undo", "redo")]
        # Removing an entity takes links along, which only the inverse tells of.
        for link in [operation.link for operation in change.operations + inverse if isinstance(operation, PutLink)]:
            self._links[link.id] = None
            self._bodies.update((link.source, link.target))
        for operation in change.operations:
            match operation:
                case PutTurn(turn) if turn.id in self._watched.get(turn.conversation, ()):
                    self._turns[turn.id] = turn.conversation
                    self._bodies.update([turn.conversation] if change.origin != "agent" else ())
                case PutTurn(turn) | DropTurn(turn):
                    self._bodies.add(turn.conversation)
                case PutLink():
                    pass
                case Select():
                    self._reselected = True
                case _ if id := touched(operation):
                    self._entities[id] = None
                    self._bodies.add(id)

    def _body(self, entity: Entity) -> Body:
        shown = self._show_turns(entity.id, max(len(self._watched[entity.id]), _TURNS_AT_A_TIME))
        return views.body(self._scene, entity, shown, len(self._scene.turns_of(entity.id)) - len(shown))

    def _show_turns(self, id: str, count: int) -> list[str]:
        shown = list(islice(reversed(self._scene.turns_of(id)), count))[::-1]
        self._turns.update((turn, id) for turn in set(shown) - set(self._watched[id]))
        self._watched[id] = shown
        return shown
