"""Which plan is a conversation's, which board is a plan's, and which tasks a conversation has delegated."""

from collections.abc import Iterable

from yuu_shell.scene.arranging import with_members
from yuu_shell.scene.entities import Entity
from yuu_shell.scene.scene import Scene


def plan_of(scene: Scene, conversation: str) -> Entity | None:
    """The one that was made for it, or else one that is linked to it and has no conversation of its own."""
    if not (card := scene.entities.get(conversation)) or card.kind != "conversation":
        return None
    free = (entity for entity in scene.resources_of(card) if entity.owner not in scene.entities)
    return next((entity for entity in (*scene.owned_by(card.id), *free) if entity.kind == "plan"), None)


def conversation_of(scene: Scene, plan: Entity) -> Entity | None:
    near = [plan.owner, *(end for link in scene.links_of(plan.id) for end in (link.source, link.target))]
    return next((scene.entities[id] for id in near if (its := plan_of(scene, id)) and its.id == plan.id), None)


def board_of(scene: Scene, plan: str) -> Entity | None:
    return next((entity for entity in scene.owned_by(plan) if entity.kind == "group"), None)


def with_belongings(scene: Scene, cards: Iterable[Entity]) -> list[Entity]:
    """A conversation, its plan, its board and what is on that go together."""
    found: list[Entity] = []
    for card in cards:
        plan = card if card.kind == "plan" else plan_of(scene, card.id)
        found += filter(None, [conversation_of(scene, plan), plan, board_of(scene, plan.id)] if plan else [card])
    return with_members(scene, found)


def delegator_of(scene: Scene, conversation: str) -> Entity | None:
    """The conversation whose task this one is."""
    card = scene.entities.get(conversation)
    owner = card and scene.entities.get(card.owner)
    return owner if owner and owner.kind == "conversation" else None


def tasks_of(scene: Scene, conversation: str) -> list[Entity]:
    return [entity for entity in scene.owned_by(conversation) if entity.kind == "conversation"]
