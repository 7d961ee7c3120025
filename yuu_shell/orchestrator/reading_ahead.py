"""Has a local model read the prompt while the user is still saying the thought."""

import asyncio
from functools import partial

from yuu_shell.background import in_background
from yuu_shell.orchestrator import history
from yuu_shell.orchestrator.agents import Agents
from yuu_shell.orchestrator.microphone import Microphone
from yuu_shell.orchestrator.thoughts import Thoughts
from yuu_shell.orchestrator.turns import PROFILE
from yuu_shell.scene.entities import SCRATCHPAD
from yuu_shell.store.catalog import Catalog

_PACE = 0.2


async def read_ahead(
    stale: asyncio.Event, thoughts: Thoughts, microphone: Microphone, agents: Agents, catalog: Catalog
) -> None:
    """Never any other model: nothing leaves the machine before Enter."""
    scene, read = thoughts.scene, None
    while await stale.wait():
        stale.clear()
        editor = scene.entities[thoughts.view.caret.id]
        source = editor.id if editor.kind == "conversation" and not editor.parked else SCRATCHPAD
        thinking = microphone.state == "listening" or scene.entities[source].text
        if agents.abilities.local and not agents.loading and thinking and not thoughts.turns.on_a_call:
            request = thoughts.foreseen(source)
            if not any(other.card == request.card for other in thoughts.turns.active.values()):
                turn, standing = thoughts.turns.brief(request)
                turns = history.leading_to(scene, turn)
                exchanges = await in_background(partial(history.exchanges, turns, catalog))
                prompt = request.session, exchanges, *thoughts.turns.toolbox.offer(request.card, "typed"), standing
                if prompt != read:
                    agents.prefill(PROFILE, *(read := prompt))
            await asyncio.sleep(_PACE)
