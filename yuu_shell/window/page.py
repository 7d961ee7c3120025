"""Keeps one canvas page in step with the scene."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from yuu_shell.commands.shortcuts import BINDINGS
from yuu_shell.commands.table import Commands
from yuu_shell.problem import Problem
from yuu_shell.scene.changes import Change, DropTurn, Look, Operation, Put, PutTurn, SetTheme
from yuu_shell.scene.entities import Entity, Turn
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import as_text, headline, merge, rewrite
from yuu_shell.scene.view import View
from yuu_shell.window import markdown
from yuu_shell.window.messages import (
    Body,
    Earlier,
    FromPage,
    Live,
    Looked,
    Outline,
    Pointed,
    Result,
    Run,
    TurnView,
    Typed,
    Update,
    Watch,
)

_TURNS_AT_A_TIME = 20
_log = logging.getLogger(__name__)


@dataclass
class Canvas:
    """What every page shows and acts on."""

    scene: Scene
    view: View
    commands: Commands
    live: Callable[[], Live]


class Page:
    """Notes only what has changed, so a slow page gets the latest state and never a backlog."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas, self._scene, self._view = canvas, canvas.scene, canvas.view
        self.stale = asyncio.Event()
        self._seen = 0
        self._entities = set(self._scene.entities)
        self._bodies: set[str] = set()
        self._turns: dict[str, str] = {}
        self._results: list[Result] = []
        self._watched: dict[str, list[str]] = {}
        """Each entity that is shown up close, with the turns that the page has of it."""
        self._has = Update(0)
        self._scene.listeners.append(self._note)
        self._view.listeners.append(self.stale.set)
        self.stale.set()

    @property
    def drawn(self) -> bool:
        return bool(self._watched)

    def close(self) -> None:
        self._scene.listeners.remove(self._note)
        self._view.listeners.remove(self.stale.set)

    def obey(self, message: FromPage) -> None:
        self._seen += 1
        self.stale.set()
        try:
            value, error = self._obey(message), ""
        except Problem as problem:
            value, error = None, str(problem)
        except Exception as fault:
            _log.exception("The page's %s failed", type(message).__name__)
            value, error = None, f"That failed inside Yuu ({type(fault).__name__}). yuu.log has the details."
        if error or isinstance(message, Run):
            self._results.append(Result(self._seen, value, error))

    def update(self) -> Update:
        self.stale.clear()
        entities = self._scene.entities
        update = Update(
            self._seen,
            outlines=[_outline(entities[id]) for id in self._entities if id in entities],
            removed=[id for id in self._entities if id not in entities],
            bodies=[self._body(entities[id]) for id in self._bodies if id in entities and id in self._watched],
            results=self._results,
        )
        changed = ((self._scene.turns_of(card).get(id), card) for id, card in self._turns.items())
        update.turns = [_turn_view(t) for t, card in changed if t and t.id in self._watched.get(card, ())]
        for id in update.removed:
            self._watched.pop(id, None)
        self._entities, self._bodies, self._turns, self._results = set(), set(), {}, []
        whole = {
            "camera": self._scene.camera,
            "theme": self._scene.theme,
            "selection": self._view.selection,
            "live": self._canvas.live(),
            "bindings": BINDINGS,
        }
        for name, value in whole.items():
            if getattr(self._has, name) != value:
                setattr(self._has, name, value)
                setattr(update, name, value)
        return update

    def _obey(self, message: FromPage) -> object:
        match message:
            case Run(command, arguments):
                return self._canvas.commands.run(command, arguments)
            case Watch(ids):
                self._bodies.update(set(ids) - self._watched.keys())
                self._watched = {id: self._watched.get(id, []) for id in ids}
            case Earlier(id) if id in self._watched:
                self._show_turns(id, len(self._watched[id]) + _TURNS_AT_A_TIME)
                self._bodies.add(id)
            case Typed(id, before, after) if entity := self._scene.entities.get(id):
                self._bodies.add(id)
                splice = rewrite(entity, merge(before, as_text(after), entity.text))
                self._scene.change("user", "undoable" if entity.kind == "text" else "durable", [splice])
            case Looked(camera):
                self._view.look(camera)
                self._has.camera = camera
            case Pointed(selection, caret):
                self._view.point(selection, caret)
                self._has.selection = self._has.selection if selection is None else selection
        return None

    def _note(self, change: Change, _: list[Operation]) -> None:
        self.stale.set()
        for operation in change.operations:
            match operation:
                case PutTurn(turn) if turn.id in self._watched.get(turn.conversation, ()):
                    self._turns[turn.id] = turn.conversation
                case PutTurn(turn) | DropTurn(turn):
                    self._bodies.add(turn.conversation)
                case Look() | SetTheme():
                    pass
                case _:
                    id = operation.entity.id if isinstance(operation, Put) else operation.id
                    self._entities.add(id)
                    self._bodies.add(id)

    def _body(self, entity: Entity) -> Body:
        shown = self._show_turns(entity.id, max(len(self._watched[entity.id]), _TURNS_AT_A_TIME))
        html = markdown.render(entity.text) if entity.kind == "text" else ""
        return Body(entity.id, entity.text, html, shown, len(self._scene.turns_of(entity.id)) - len(shown))

    def _show_turns(self, id: str, count: int) -> list[str]:
        shown = list(islice(reversed(self._scene.turns_of(id)), count))[::-1]
        self._turns.update((turn, id) for turn in set(shown) - set(self._watched[id]))
        self._watched[id] = shown
        return shown


def _outline(e: Entity) -> Outline:
    return Outline(e.id, e.kind, e.x, e.y, e.width, e.height, e.z, e.pinned, e.title or headline(e.text))


def _turn_view(t: Turn) -> TurnView:
    return TurnView(t.id, t.conversation, t.thought, markdown.render(t.reply), t.state, t.error, t.model)
