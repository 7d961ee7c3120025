"""Joins the parts that take a thought to its result."""

from collections.abc import Callable

from yuu_shell.notices import Notices
from yuu_shell.orchestrator.agents import Agents
from yuu_shell.orchestrator.answers import Answers
from yuu_shell.orchestrator.events import Events
from yuu_shell.orchestrator.microphone import Microphone
from yuu_shell.orchestrator.relevance import Relevance
from yuu_shell.orchestrator.results import Results
from yuu_shell.orchestrator.router import Router
from yuu_shell.orchestrator.speech import Speech
from yuu_shell.orchestrator.thoughts import Thoughts
from yuu_shell.orchestrator.turns import Turns
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.view import View
from yuu_shell.store.catalog import Catalog


def orchestrate(
    scene: Scene,
    view: View,
    microphone: Microphone,
    agents: Agents,
    relevance: Relevance,
    catalog: Catalog,
    notices: Notices,
    events: Events,
    changed: Callable[[], None],
) -> Thoughts:
    results = Results(scene, view, notices)
    answers = Answers(scene, agents, results, events)
    turns = Turns(scene, agents, results, answers, catalog, changed)
    router = Router(scene, view, relevance, turns.active.values)
    return Thoughts(scene, view, Speech(scene, view, microphone), router, agents, turns, results, answers, events)
