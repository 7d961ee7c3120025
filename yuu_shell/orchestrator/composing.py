"""Puts together all that goes with a thought."""

import time

from yuu_shell.orchestrator import context, replies
from yuu_shell.orchestrator.actions import Action, action_in
from yuu_shell.orchestrator.context import Sight
from yuu_shell.orchestrator.requests import Request
from yuu_shell.orchestrator.routing import Route
from yuu_shell.orchestrator.wording import Wording
from yuu_shell.scene.entities import SCRATCHPAD, WRITTEN, Turn, new_id
from yuu_shell.scene.scene import Scene
from yuu_shell.sidecar.abilities import Abilities


def compose(
    scene: Scene, abilities: Abilities, thought: str, route: Route, seen: Sight, fresh_session: str, source: str = ""
) -> tuple[Request, Action | None]:
    """With the action, if that needs no model. It changes nothing, so it also serves to look ahead."""
    card = scene.entities.get(route.conversation or "")
    told = context.describe(scene, seen, abilities, card.id if card else None, source)
    action = action_in(thought, seen.entities, seen.selected) if route.action else None
    editable = any(entity.kind in WRITTEN and entity.id in seen.selected for entity in told.told.values())
    may_show = bool(action) or (abilities.decides and (editable or Wording(thought).asks_for_entity()))
    decides, schema, directions = abilities.decides and not card, None, ""
    if abilities.decides:
        directions = replies.directions(decides, may_show, route.offers if route.by == "model" else ())
    elif action and (schema := action.schema):
        directions = replies.FILL_IN.format(action.piece.kind)
    turn = Turn(
        *(new_id(), card.id if card else SCRATCHPAD, time.time(), thought.strip(), told.text),
        memory=told.memory,
        pictures=told.pictures,
        directions=directions,
        offers=route.offers,
    )
    home = (card.id, card.session) if card else (new_id(), fresh_session)
    by_code = action and action.filled and (action.sure or not abilities.decides)
    return Request(turn, *home, route, seen, told, decides, may_show, schema), action if by_code else None
