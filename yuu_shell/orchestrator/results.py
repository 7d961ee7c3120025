"""What a reply does to the canvas: the card that it gets, and the entities that it makes or changes."""

import re
import zlib
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from yuu_shell.notices import Notice, Notices
from yuu_shell.orchestrator import showcase
from yuu_shell.orchestrator.requests import Request
from yuu_shell.orchestrator.showcase import Piece
from yuu_shell.orchestrator.wording import Wording
from yuu_shell.scene import parts
from yuu_shell.scene.changes import DropTurn, Durability, Operation, Put, PutLink, PutTurn
from yuu_shell.scene.entities import WRITTEN, Box, Entity, Point, Turn
from yuu_shell.scene.placement import SIZES, free_spot, spot_in_view
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import MAX_TEXT, headline, merge, rewrite
from yuu_shell.scene.view import View

_LEGIBLE = 0.5


class Results:
    def __init__(self, scene: Scene, view: View, notices: Notices) -> None:
        self._scene, self._view, self._notices = scene, view, notices

    def put(self, request: Request, durability: Durability, **fields: Any) -> None:
        request.turn = replace(request.turn, **fields)
        self._scene.change("agent", durability, [PutTurn(request.turn)])
        request.changed.set()

    def rehome(self, request: Request, conversation: str, *first: Operation, **fields: Any) -> None:
        old, request.turn = request.turn, replace(request.turn, conversation=conversation, **fields)
        self._scene.change("agent", "durable", [DropTurn(old), *first, PutTurn(request.turn)], request.step)

    def give_card(self, request: Request) -> None:
        """Where its indicator is."""
        if not request.homeless:
            return
        if request.card in self._scene.entities:
            self.rehome(request, request.card)
            return
        title = headline(request.decision.title if request.decision else "") or title_of(request.turn.thought)
        box = self.landing(request, *SIZES["conversation"])
        card = Entity(request.card, "conversation", *box, self._scene.top + 1, title, session=request.session)
        self.rehome(request, card.id, Put(card))
        request.created = True
        # Or a follow-up would go to the conversation that was selected before, and not to this one.
        selected = self._scene.selection
        if request.seen and len(selected) == 1 and request.seen.selected == selected.keys():
            self._view.select([e.id for e in self._scene.chosen(None) if e.kind != "conversation"])
        self._show(request, box)

    def drop(self, request: Request) -> None:
        """An action leaves no turn behind."""
        self._scene.change("agent", "durable", [DropTurn(request.turn)], request.step)

    def notify(self, words: str) -> None:
        self._notices.show(Notice("answer", "flash", words))

    def tell_if_parked(self, request: Request) -> None:
        if card := self._scene.parked.get(request.card):
            self._notices.point_out(f"“{card.title}” has its answer, in the parking lot.", "parking.show")

    def tell_if_unseen(self, request: Request, what: str) -> None:
        card, camera = self._scene.entities[request.card], self._scene.camera
        if not card.pinned and not (camera.box.holds(card) and camera.zoom >= _LEGIBLE):
            self._notices.point_out(f"“{card.title}” {what}.", "task.show")

    def landing(self, request: Request, width: float, height: float) -> Box:
        area, card = self._scene.camera.to_world(self._view.clear_area()), self._scene.entities.get(request.card)
        if near := request.spot or request.expected:
            area = area if area.holds(Box(*near, 0, 0)) else Box(*near, 0, 0).grown(max(width, height))
        else:
            near = card.box.centre if card and not card.pinned and area.overlaps(card) else area.centre
        return free_spot(self._scene, area, width, height, near)

    def indicator(self, request: Request) -> Point | None:
        """None where it belongs on its card."""
        return request.spot or (request.expected if request.homeless else None)

    def expect(self, request: Request, others: Iterable[Request]) -> None:
        """Chooses where a thought with no card is to land, clear of the others that are on their way."""
        width, height = SIZES["checklist" if request.route.action else "conversation"]
        spots = (spot for other in others if other.homeless and (spot := self.indicator(other)))
        taken = [Box(x - width / 2, y - height / 2, width, height) for x, y in spots]
        box = spot_in_view(self._scene, self._view, width, height, taken)
        request.expected, request.moves = box.centre, self._view.moves

    def place(self, request: Request, pieces: Sequence[Piece]) -> list[Piece]:
        """Gives back those that it would not: an edit is obeyed only for an entity that the model was shown."""
        return [piece for piece in pieces if not (self._edit if piece.id else self._add)(request, piece)]

    def _add(self, request: Request, piece: Piece) -> bool:
        part = showcase.contents_of(piece)
        if not part.entities:
            return False
        box = parts.extent(part)
        at = self.landing(request, box.width, box.height)
        entities = [
            replace(e, x=e.x + at.x - box.x, y=e.y + at.y - box.y, z=self._scene.top + 1) for e in part.entities
        ]
        self._scene.change("agent", "undoable", [*map(Put, entities), *map(PutLink, part.links)], request.step)
        request.entities += [entity.id for entity in entities]
        self.put(request, "transient", made=(*request.turn.made, *map(mark_of, entities)))
        self._show(request, at)
        return True

    def _edit(self, request: Request, piece: Piece) -> bool:
        """What the user has typed in it meanwhile stays. A text that was sent shortened cannot be replaced."""
        sent, now = request.context and request.context.told.get(piece.id), self._scene.entities.get(piece.id)
        if not request.context or not sent or not now or now.kind not in WRITTEN:
            return False
        if piece.text and piece.id not in request.context.whole:
            return False
        base = sent.text if piece.text else now.text
        text = merge(base, showcase.edited(piece, base, now.kind), now.text)[:MAX_TEXT]
        self._scene.change(
            "agent", "undoable", [rewrite(now, text), *showcase.grown(now, text, self._scene)], request.step
        )
        request.entities.append(now.id)
        return True

    def _show(self, request: Request, box: Box) -> None:
        """Where the view had no room for it. Not if the user has put it there, or has gone elsewhere since."""
        if not request.spot and request.moves in (None, self._view.moves):
            self._view.make_room(box)


def title_of(thought: str) -> str:
    """Without an opening such as "New topic:", which says only where it should go."""
    opening = re.match(r"([^:,.\n]{3,32})[:,.]\s+(\S)", thought)
    if opening and (wording := Wording(opening[1])).sets_apart and len(wording.words) <= 4:
        return headline(opening[2].upper() + thought[opening.end() :])
    return headline(thought)


def withdrawn(turn: Turn) -> Turn:
    """A request for permission never outlives its prompt."""
    steps = (replace(step, state="begun", permission="") if step.permission else step for step in turn.steps)
    return replace(turn, steps=tuple(steps))


def mark_of(entity: Entity) -> tuple[str, int]:
    return entity.id, zlib.crc32(entity.text.encode())
