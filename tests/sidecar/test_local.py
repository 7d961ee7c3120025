import json

import psutil
import pytest

from tests.rig.sidecar import PROFILE, Sidecar
from yuu_shell.sidecar.backends.slots import Slot, best_slot
from yuu_shell.sidecar.messages import Compacted, Prefill, Prefilled, Ready, Token
from yuu_shell.sidecar.profiles import Exchange

QUESTION = "What is the capital of France?"
VIEW = "\n".join(f"- note: shelf {n} holds {n * 7} jars" for n in range(20))


@pytest.fixture
async def local(tmp_path):
    async with Sidecar(tmp_path, model="SmolLM2-360M", window=1024) as sidecar:
        yield sidecar


def llama_server():
    [server] = [p for p in psutil.Process().children() if p.cmdline()[-1].endswith("llama_server")]
    return server


async def test_what_was_prefilled_is_cached_for_the_ask_and_a_newer_prefill_keeps_the_work(local):
    abilities = await local.abilities()
    assert (abilities.local, abilities.decides, abilities.sees, abilities.window) == (True, False, False, 1024)
    assert abilities.prefill_rate > 0

    local.tell(Prefill(PROFILE, "dropped", [Exchange("Something else")]))
    local.tell(Prefill(PROFILE, "s", [Exchange("What is", VIEW)]))
    first = await local.hears(Prefilled, session="s")
    local.tell(Prefill(PROFILE, "t", [Exchange("What is the capital", VIEW)]))
    second = await local.hears(Prefilled, session="t")
    done = (await local.ask(Exchange(QUESTION, VIEW), session="u", schema={"enum": ["Paris"]})).outcome

    assert not local.heard(Prefilled, session="dropped")
    assert first.prompt_tokens - second.cached_tokens < 10
    assert done.prompt_tokens - done.cached_tokens < 12


async def test_an_ask_overtakes_a_prefill_which_then_carries_on(local):
    await local.abilities()
    local.tell(Prefill(PROFILE, "slow", [Exchange("What is", VIEW)]))

    assert json.loads((await local.ask(QUESTION, schema={"enum": ["Paris"]})).text) == "Paris"
    assert not local.heard(Prefilled)
    assert (await local.hears(Prefilled)).session == "slow"


async def test_a_long_history_is_compacted_and_a_thought_that_cannot_fit_is_refused(local):
    history = [Exchange("My cat is called Biscuit.", reply="Noted.")]
    history += [Exchange(f"Say {n}.", reply=f"{n}. " * 30) for n in range(12)]

    assert "Biscuit" in (await local.ask(*history, "What is my cat called? Only the name.")).text
    assert local.heard(Compacted)
    assert "longer than the model can read" in (await local.ask("many words " * 3000)).error


async def test_llama_cpp_killed_in_mid_reply_fails_that_turn_and_comes_back_unasked(local):
    request = local.begin("Write a long story about a lighthouse.")
    await local.hears(Token)
    assert {link.laddr.ip for link in llama_server().net_connections()} == {"127.0.0.1"}
    llama_server().kill()
    local.said[:] = local.heard(Token)

    assert "The local model broke off" in (await local.finish(request)).error
    await local.hears(Ready)
    assert "Paris" in (await local.ask(QUESTION)).text


def test_a_session_keeps_its_slot_unless_another_has_read_far_more_of_its_prompt():
    instructions, view = list(range(40)), list(range(100, 400))
    ours, other = Slot(0, [*instructions, 1], "a", used=2), Slot(1, instructions + view, "b", used=1)
    spare = Slot(2, used=3)

    assert best_slot([other, ours, spare], "a", [*instructions, 2]) is ours
    assert best_slot([other, ours, spare], "new", [*instructions, 2]) is spare
    assert best_slot([other, ours], "new", [*instructions, 2]) is other
    assert best_slot([other, ours, spare], "a", instructions + view) is other
    other.busy = True
    assert best_slot([other, ours, spare], "a", instructions + view) is ours
