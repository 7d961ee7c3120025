"""The orchestrator on a scene, with no processes."""

from yuu_shell.notices import Notices
from yuu_shell.orchestrator.agents import Agents
from yuu_shell.orchestrator.assembly import orchestrate
from yuu_shell.orchestrator.events import Events
from yuu_shell.orchestrator.microphone import Microphone
from yuu_shell.orchestrator.relevance import Relevance
from yuu_shell.scene.entities import Entity, Turn
from yuu_shell.scene.scene import Contents, Scene
from yuu_shell.scene.view import View
from yuu_shell.settings import AgentSettings


def nothing(*_):
    pass


def thoughts_on(scene, relevance=None, tell=nothing):
    """With the abilities of the smallest local model."""
    notices, events = Notices(), Events()
    agents, microphone = Agents(AgentSettings(), notices, events, None, nothing), Microphone(tell, events, nothing)
    relevance = relevance or Relevance(notices, nothing)
    return orchestrate(scene, View(scene), microphone, agents, relevance, None, notices, events, nothing), microphone


def scene_for(conversations, weights=None, out_of_view=()):
    """From a scene of routing cases. None of them has answered more lately than another."""
    entities, turns = [], []
    for conversation in conversations:
        id, texts = conversation["id"], [turn["text"] for turn in conversation["turns"]]
        x, weight = 9000 if id in out_of_view else 0, (weights or {}).get(id, 0)
        entities.append(Entity(id, "conversation", x, 0, 480, 440, title=conversation["title"], weight=weight))
        pairs = zip(texts[::2], texts[1::2], strict=False)
        turns += [Turn(str(n), id, 0, thought, reply=reply, state="done") for n, (thought, reply) in enumerate(pairs)]
    return Scene(Contents(entities, turns))
