"""The orchestrator and the sidecar's sessions in the test's own process, with the test as the caller."""

import asyncio
import time
from collections import defaultdict

import msgspec

from tests.rig.orchestra import thoughts_on
from yuu_shell.calls.switchboard import Switchboard
from yuu_shell.folders import Home
from yuu_shell.orchestrator.history import ran_in
from yuu_shell.orchestrator.revising import Revising
from yuu_shell.orchestrator.routing import Route
from yuu_shell.plans.writing import Plans
from yuu_shell.scene.scene import Scene
from yuu_shell.settings import AgentSettings
from yuu_shell.sidecar.messages import Said, Told
from yuu_shell.sidecar.sessions import Sessions
from yuu_shell.tasks.assembly import put_on_tasks


def _piped(message, kind):
    return msgspec.json.decode(msgspec.json.encode(message), type=kind)


class Phone:
    def __init__(self, folder, scene=None, **settings):
        self.scene, self._settings, self._home = scene or Scene(), AgentSettings(**settings), Home(folder, folder)
        self.thoughts, _ = thoughts_on(self.scene)
        self.switchboard, self.toolbox = Switchboard(self.thoughts), self.thoughts.turns.toolbox
        self.plans = Plans(self.scene, self.thoughts.view, time.time)
        self.delegating, self.coders = put_on_tasks(self.thoughts, self.switchboard, self.plans, None)
        self.pieces, self.outcomes, self.goodbyes, self.dropped = defaultdict(list), {}, [], False
        self._news = asyncio.Event()
        self.scene.listeners.append(lambda *_: self._news.set())
        self.thoughts.events.listeners.append(lambda _: self._news.set())

    async def __aenter__(self):
        loop, agents = asyncio.get_running_loop(), self.thoughts.agents
        self._sessions = Sessions(lambda said: loop.call_soon_threadsafe(agents._hear, _piped(said, Said)), self._home)
        agents.child.send = lambda told: loop.call_soon(self._sessions.obey, _piped(told, Told))
        agents.configure(self._settings)
        await self.until(lambda: not agents.loading, 280)
        return self

    async def __aexit__(self, *_):
        self.thoughts.turns.stop(None)
        await asyncio.sleep(0)
        await self.coders.close()
        await self._sessions.close()

    def call(self, conversation=None):
        self.line = self.switchboard.open(conversation, self)
        return self.line

    def type(self, thought, conversation=None):
        return self.thoughts.send(thought, Route(conversation, ""))

    async def typed(self, thought, conversation="talk"):
        """Its turn, once that has ended."""
        request = self.type(thought, conversation)
        await self.until(lambda: request.ended)
        return request.turn

    def retry(self, turn):
        thoughts = self.thoughts
        Revising(self.scene, thoughts.view, thoughts.agents, thoughts.router, thoughts.turns).ask_again(turn)

    def turns(self):
        return list(self.scene.turns_of(self.line.conversation).values())

    def ran_in(self, id):
        return ran_in(self.scene.turns_of(self.line.conversation)[id])

    def spoken(self, id):
        return [piece.text for piece in self.pieces[id]]

    def events(self, type):
        return [event for event in self.thoughts.events.ring if event["type"] == type]

    async def until(self, condition, timeout=60):
        async with asyncio.timeout(timeout):
            while not (value := condition()):
                self._news.clear()
                await self._news.wait()
        return value

    async def answer(self, id):
        await self.until(lambda: id in self.outcomes)
        return self.spoken(id)

    async def idle(self):
        await self.until(lambda: not self.thoughts.turns.active)

    def say(self, id, piece):
        self.pieces[id].append(piece)
        self._news.set()

    def finished(self, id, state, error):
        self.outcomes[id] = state, error
        self._news.set()

    def goodbye(self, id):
        self.goodbyes.append(id)

    def lost(self):
        self.dropped = True
        self._news.set()
