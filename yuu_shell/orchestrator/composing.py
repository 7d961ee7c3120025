"""Puts together all that goes with a thought."""

from yuu_shell.orchestrator import context, replies
from yuu_shell.orchestrator.actions import Action, action_in, asked_form
from yuu_shell.orchestrator.context import Sight
from yuu_shell.orchestrator.requests import Request
from yuu_shell.orchestrator.routing import Route
from yuu_shell.orchestrator.wording import Wording
from yuu_shell.scene.clock import turn_time
from yuu_shell.scene.entities import SCRATCHPAD, WRITTEN, Entity, Turn, new_id
from yuu_shell.scene.packing import packed
from yuu_shell.scene.scene import Scene
from yuu_shell.sidecar.abilities import Abilities


def compose(
    scene: Scene, abilities: Abilities, thought: str, route: Route, seen: Sight, home: Entity | str, source: str = ""
) -> tuple[Request, Action | None]:
    """`home` is its card, or else a fresh session. Gives the action too, if that needs no model.

    It changes nothing, so it also serves to look ahead.
    """
    card = home if isinstance(home, Entity) else None
    action = action_in(thought, seen.entities, seen.selected) if route.action else None
    if action and not abilities.decides:
        # A weak model fills an entity with whatever it is shown, so it is shown only what the user has pointed out.
        pointed_out = [
            entity
            for entity in seen.entities
            if entity.weight or entity.id in seen.selected or entity.id == action.piece.id
        ]
        seen = Sight(pointed_out, len(pointed_out), seen.selected)
    told = context.describe(scene, seen, abilities, card.id if card else None, source)
    editable = any(entity.kind in WRITTEN and entity.id in seen.selected for entity in told.told.values())
    may_show = bool(action) or (abilities.decides and (editable or Wording(thought).asks_for_entity()))
    decides, schema, directions = abilities.decides and not card, None, ""
    if abilities.decides:
        directions = replies.directions(decides, may_show, route.offers if route.by == "model" else ())
    elif action and (schema := action.schema):
        directions = replies.FILL_IN[action.piece.kind]
    turn = Turn(
        *(new_id(), card.id if card else SCRATCHPAD, turn_time(scene), thought.strip(), packed(told.text)),
        memory=told.memory,
        pictures=told.pictures,
        directions=directions,
        offers=route.offers,
    )
    ids = (home.id, home.session) if isinstance(home, Entity) else (new_id(), home)
    by_code = action and action.filled and (action.sure or not abilities.decides)
    lifts = "" if abilities.decides or schema else asked_form(thought)
    request = Request(turn, *ids, route, seen, told, decides, may_show or bool(lifts), schema, lifts, source=source)
    return request, action if by_code else None


def compose_spoken(scene: Scene, abilities: Abilities, words: str, seen: Sight, card: Entity) -> Request:
    """No decision comes before its reply, and no form is asked for, so that the first clause can be spoken at once."""
    told = context.describe(scene, seen, abilities, card.id)
    turn = Turn(
        *(new_id(), card.id, turn_time(scene), words, packed(told.text)),
        kind="spoken",
        memory=told.memory,
        pictures=told.pictures,
    )
    return Request(turn, card.id, card.session, Route(card.id, "you are on a call with it"), seen, told)
