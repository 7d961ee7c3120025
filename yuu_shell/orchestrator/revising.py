"""Changes to a turn that has been sent. The model's history is made from the turns, and so follows."""

from dataclasses import dataclass

from msgspec.structs import replace

from yuu_shell.orchestrator.actions import action_in
from yuu_shell.orchestrator.agents import Agents
from yuu_shell.orchestrator.composing import compose
from yuu_shell.orchestrator.context import Sight
from yuu_shell.orchestrator.results import mark_of, title_of
from yuu_shell.orchestrator.router import Router
from yuu_shell.orchestrator.routing import Route
from yuu_shell.orchestrator.turns import Turns
from yuu_shell.problem import Problem
from yuu_shell.scene.changes import DropTurn, Operation, Put, PutTurn, Remove
from yuu_shell.scene.entities import Entity, Turn, new_id
from yuu_shell.scene.placement import new_entity
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import as_text
from yuu_shell.scene.view import View


@dataclass
class Revising:
    scene: Scene
    view: View
    agents: Agents
    router: Router
    turns: Turns

    def find(self, conversation: str, id: str | None) -> Turn:
        """With None, its last."""
        turns = self.scene.turns_of(self.scene.find(conversation, "conversation").id)
        if not (turn := turns.get(id) if id else self.scene.last_turn(conversation)):
            raise Problem("That conversation has no such turn.")
        return turn

    def ask_again(self, turn: Turn, thought: str | None = None) -> None:
        """In its place, with what is in view now. The turns after it stay. It is typed: only a call speaks."""
        thought = turn.thought if thought is None else as_text(thought).strip()
        if not thought and (turn.thought or not turn.joined):
            raise Problem("The thought is empty, so nothing was sent.")
        card = self.scene.entities[turn.conversation]
        if turn.state in ("failed", "stopped") and self._is_all_of(card) and not (card.pinned or card.parked):
            seen = self._sight([Remove(card.id)])
            if action_in(thought, seen.entities, seen.selected):
                self._act_again(turn, thought, card, seen)
                return
        self._ask(replace(turn, thought=thought), card, [])

    def move(self, turn: Turn, to: str, again: bool) -> str:
        """To the end of that conversation, or of a "new" one. A card that is left with nothing goes."""
        if to == turn.conversation:
            raise Problem("The turn is in that conversation already.")
        operations: list[Operation] = [DropTurn(turn)]
        if to == "new":
            card = new_entity(
                self.scene, self.view, "conversation", title=title_of(turn.thought), session=self.agents.take_session()
            )
            operations.append(Put(card))
        else:
            card = self.scene.find(to, "conversation")
        source = self.scene.entities[turn.conversation]
        if self._is_all_of(source):
            operations.append(Remove(source.id))
        self.turns.stop(turn.id)
        moved = replace(turn, id=new_id(), conversation=card.id, directions="", raw="", offers=(), joined="")
        if again or turn.unfinished:
            self._ask(moved, card, operations)
        else:
            self.scene.edit([*operations, PutTurn(moved)])
        if to == "new":
            self.view.reveal(card.box)
        return card.id

    def _is_all_of(self, card: Entity) -> bool:
        """Its one turn is all that the card has."""
        return len(self.scene.turns_of(card.id)) == 1 and not card.text and not self.scene.is_linked(card.id)

    def _act_again(self, turn: Turn, thought: str, card: Entity, seen: Sight) -> None:
        """The card was there only to show what went wrong, so the result takes its place."""
        route = Route(None, "", action=True)
        request, _ = compose(self.scene, self.agents.abilities, thought, route, seen, self.agents.take_session())
        request.spot = card.box.centre
        self.turns.start(request, [DropTurn(turn), Remove(card.id)])

    def _sight(self, operations: list[Operation]) -> Sight:
        """Without what they remove."""
        seen, gone = self.router.sight(), {op.id for op in operations if isinstance(op, Remove)}
        left = [entity for entity in seen.entities if entity.id not in gone]
        return seen._replace(entities=left, total=seen.total - len(seen.entities) + len(left))

    def _ask(self, turn: Turn, card: Entity, operations: list[Operation]) -> None:
        """The entities that its last reply made go, unless they have been edited since."""
        entities = self.scene.entities
        stale = {id for id, crc in turn.made if id in entities and mark_of(entities[id]) == (id, crc)}
        operations = [*operations, *map(Remove, stale)]
        seen = self._sight(operations)
        request, _ = compose(self.scene, self.agents.abilities, turn.thought, Route(card.id, ""), seen, card)
        request.turn = replace(request.turn, id=turn.id, joined="" if turn.thought else turn.joined)
        self.turns.start(request, operations)
