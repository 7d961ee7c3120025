"""The shell's end, with the real sidecar at the other."""

import asyncio
import shlex
import sys
from contextlib import asynccontextmanager

import pytest

from tests.rig.dialects import CACHED_TOKENS, Call
from tests.rig.sidecar import KEY, PROFILE, settings_for
from yuu_shell.notices import Notices
from yuu_shell.orchestrator.agents import Agents
from yuu_shell.orchestrator.events import Events
from yuu_shell.settings import AgentSettings
from yuu_shell.sidecar.messages import Ask, Called, Done, Failed, Token, Tool
from yuu_shell.sidecar.profiles import Exchange

SPOILER = """import sys
for line in sys.stdin.buffer:
    sys.stdout.buffer.write({spoilt} + b"\\n" if all(word in line for word in {words}) else line)
    sys.stdout.flush()"""


class Shell:
    def __init__(self, model):
        self.events = Events()
        self.agents = Agents(AgentSettings(**settings_for("openai", model)), Notices(), self.events, None, lambda: None)

    @asynccontextmanager
    async def running(self):
        task = asyncio.create_task(self.agents.run())
        try:
            yield
        finally:
            task.cancel()
            await asyncio.wait([task])

    def ask(self, request, **options):
        heard = asyncio.Queue()
        ask = Ask(request, PROFILE, self.agents.take_session(), [Exchange("Hello")], conversation="card", **options)
        self.agents.ask(ask, heard.put_nowait)
        return heard

    def recorded(self, type):
        return [event for event in self.events.ring if event["type"] == type]


async def first(heard, kind):
    while not isinstance(answer := await heard.get(), kind):
        pass
    return answer


@pytest.fixture
def shell(model, tmp_path, monkeypatch):
    monkeypatch.setenv("YUU_HOME", str(tmp_path))
    return Shell(model)


async def test_four_sessions_stay_ready_and_each_turn_is_recorded_without_its_key(shell, model):
    model.scripts += [["Hi"], [Call("bell", {})], (401, f"Bad key {KEY}")]
    warmed = []
    async with shell.running():
        await first(shell.ask("good"), Done)
        shell.events.listeners.append(warmed.append)
        ready = [event["session"] for event in shell.recorded("sidecar.warm")]
        heard = shell.ask("bad", tools=(Tool("bell", "", {}),))
        shell.agents.answer_call(await first(heard, Called), "It rang.")
        await first(heard, Failed)
        shell.agents.prefill(PROFILE, "s", [Exchange("Half a tho")])

    [done], [failed] = shell.recorded("sidecar.done"), shell.recorded("sidecar.failed")
    assert (done["request"], done["conversation"], done["cached_tokens"]) == ("good", "card", CACHED_TOKENS)
    assert 0 < done["first_token_seconds"] <= done["total_seconds"]
    assert (failed["conversation"], failed["first_token_seconds"]) == ("card", None)
    assert failed["session"] in ready
    assert len(set(ready)) == 4
    assert [event["session"] in ready for event in warmed if event["type"] == "sidecar.warm"] == [False]
    assert ["It rang." in str(model.next_request()) for _ in range(3)] == [False, False, True]
    assert KEY not in str(shell.events.ring)


@pytest.mark.parametrize(
    ("lost", "spoilt"), [(b"token", 'b"\\xff{garbage"'), (b"done", 'b"[]"'), (b"done", 'b"x" * (70 << 20)')]
)
async def test_a_garbage_or_huge_line_fails_only_the_request_that_it_belonged_to(shell, model, lost, spoilt):
    spoiler = [sys.executable, "-c", SPOILER.format(spoilt=spoilt, words=[b'"%b"' % lost, b"victim"])]
    shell.agents.child.command = ["sh", "-c", f"{shlex.join(shell.agents.child.command)} | {shlex.join(spoiler)}"]
    gate = model.gate()
    model.scripts.append(["Slow", gate])
    async with shell.running():
        bystander = shell.ask("bystander")
        await first(bystander, Token)

        assert "garbled" in (await first(shell.ask("victim"), Done | Failed)).error
        gate.set()
        assert isinstance(await first(bystander, Done | Failed), Done)
