"""What each turn is told of its task, and the record of that."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from msgspec.structs import replace

from yuu_shell.orchestrator import context, history
from yuu_shell.orchestrator.requests import Request
from yuu_shell.orchestrator.thoughts import Thoughts
from yuu_shell.plans import standing
from yuu_shell.plans.handed import Handed, after
from yuu_shell.plans.writing import Plans
from yuu_shell.scene.belonging import delegator_of, plan_of
from yuu_shell.scene.entities import Entity, Turn
from yuu_shell.scene.packing import packed
from yuu_shell.scene.text import quoted, shorten
from yuu_shell.scene.transcripts import plain_text


class Briefing:
    def __init__(self, thoughts: Thoughts, plans: Plans) -> None:
        self._thoughts, self._scene, self._clock = thoughts, thoughts.scene, plans.clock

    @property
    def room(self) -> int:
        """In characters: about a quarter of the window, and less of a small one, which the tools half fill."""
        window = self._thoughts.agents.abilities.window
        return window if window > 8192 else window // 2

    def brief(self, request: Request) -> tuple[Turn, str]:
        """As the turn is put to the model, which may be long after it was sent."""
        scene, card = self._scene, self._scene.entities.get(request.card)
        if card and not card.coder and (plan := plan_of(scene, card.id)):
            return self._on_a_task(request, plan)
        if card and (parent := delegator_of(scene, card.id)) and (plan := plan_of(scene, parent.id)):
            return self._delegated(request, card, plan)
        return request.turn, ""

    def standing(self, plan: Entity, handed: Handed) -> str:
        now = datetime.fromtimestamp(self._clock()).astimezone()
        return standing.standing_context(self._scene, plan.id, now, handed, self.room)

    @contextmanager
    def handed(self, request: Request) -> Iterator[Handed]:
        """For a tool. What it shows the agent, if only in a refusal, is kept with the turn."""
        *earlier, turn = history.leading_to(self._scene, request.turn)
        handed = _known([*earlier, turn])
        try:
            yield handed
        finally:
            self._thoughts.results.put(request, "transient", handed=handed.since(_known(earlier)))

    def _on_a_task(self, request: Request, plan: Entity) -> tuple[Turn, str]:
        scene, earlier = self._scene, history.leading_to(self._scene, request.turn)[:-1]
        previous = next((turn.started for turn in reversed(earlier) if turn.started), None)
        task, handed = f"{plan.id} {request.session}", _known(earlier)
        if replaced := not handed.has("task", task):
            handed = Handed()
            handed.give("task", task)
        gets_it = request.spoken or (replaced and previous) or standing.typed_turn_needs_it(scene, plan.id, previous)
        text = self.standing(plan, handed) if gets_it else ""
        turn = replace(request.turn, started=self._clock(), standing=text)
        if request.seen:
            covered = standing.covered(scene, plan.id, None if gets_it else handed)
            abilities = self._thoughts.agents.abilities
            told = context.describe(scene, request.seen, abilities, request.card, request.source, covered)
            turn = replace(turn, context=packed(told.text), memory=told.memory, pictures=told.pictures)
            request.context = told
            if plan.id in told.whole and told.told[plan.id].text == plan.text:
                standing.seen_in_view(scene, plan.id, handed)
        return replace(turn, handed=handed.since(_known(earlier))), self.standing(plan, Handed())

    def _delegated(self, request: Request, card: Entity, plan: Entity) -> tuple[Turn, str]:
        """The plan is a task's brief, and is given again when it has changed."""
        earlier, text = history.leading_to(self._scene, request.turn)[:-1], plain_text(plan, ())
        brief = f"The plan that this work belongs to:\n\n{text if card.coder else quoted(shorten(text, self.room))}"
        handed = _known(earlier)
        news = brief if handed.give("brief", text) else ""
        return replace(request.turn, standing=news, handed=handed.since(_known(earlier))), brief


def _known(turns: list[Turn]) -> Handed:
    return after(turn.handed for turn in turns)
