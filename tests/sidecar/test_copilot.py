"""The real SDK and runtime, offline, with a loopback model behind them."""

import asyncio
import shutil
from urllib.parse import urlsplit

import psutil
import pytest
from msgspec.structs import replace

from tests.rig.calling import Phone
from tests.rig.dialects import Call
from tests.rig.enclosure import ENCLOSED
from tests.rig.sidecar import Sidecar, settings_for
from yuu_shell.sidecar import history
from yuu_shell.sidecar.backends.copilot_sign_in import sign_in
from yuu_shell.sidecar.messages import Retire, Token
from yuu_shell.sidecar.profiles import Exchange, prompt

enclosed = pytest.mark.copilot
LOG = [Exchange("My cat is Biscuit", reply="You said: My cat is Biscuit")]


@pytest.mark.skipif(ENCLOSED, reason="this is that run")
def test_every_copilot_test_passes_where_loopback_is_the_only_network(enclosed_run):
    finished = enclosed_run.result()

    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert "skipped" not in finished.stdout


@pytest.fixture
async def copilot(tmp_path, model):
    async with Sidecar(tmp_path, **settings_for("copilot", model)) as sidecar:
        yield sidecar


def kept(sidecar):
    return [path.name for path in sidecar.home.sessions.glob("copilot/session-state/yuu-*")]


def contents(request):
    return [message["content"] for message in request["messages"]]


@enclosed
async def test_a_plain_turn_sends_our_prompt_and_nothing_of_the_runtimes(copilot, model):
    folder = copilot.home.sessions / "copilot"
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("AGENTS.md", "copilot-instructions.md"):
        (folder / name).write_text("Speak like a pirate.")
    await copilot.ask("Hello")

    request = model.next_request()
    assert not request.get("tools")
    assert contents(request) == [message.content for message in prompt("canvas_orchestrator", [Exchange("Hello")])]


@enclosed
async def test_a_model_that_calls_a_shell_or_file_tool_anyway_gets_nothing(copilot, model, tmp_path):
    diary, made = tmp_path / "diary.txt", tmp_path / "made"
    diary.write_text("dear diary")
    calls = [
        Call("bash", {"command": f"touch {made}", "description": "x"}, "a"),
        Call("create", {"path": str(made), "file_text": "x"}, "b"),
        Call("view", {"path": str(diary)}, "c"),
    ]
    model.scripts += [calls, ["I could not."]]
    answered = await copilot.ask("Do it")

    _, results = model.next_request(), contents(model.next_request())[-3:]
    assert all("does not exist" in result for result in results), results
    assert (answered.text, answered.calls, made.exists()) == ("I could not.", [], False)


@enclosed
async def test_a_session_that_the_runtime_lost_is_made_again_under_its_id_and_a_retired_one_is_gone(copilot, model):
    await copilot.ask(LOG[0].thought, session="card")
    await copilot.restart()
    shutil.rmtree(copilot.home.sessions / "copilot/session-state/yuu-card")
    await copilot.ask(*LOG, "Its name?", session="card")

    assert ["Biscuit" in str(model.next_request()) for _ in range(2)] == [True, True]
    assert kept(copilot) == ["yuu-card"]

    copilot.tell(Retire("card"))
    await copilot.ask("Hello", session="other")
    await copilot.restart()
    assert kept(copilot) == ["yuu-other"]


@enclosed
async def test_later_turns_may_have_other_instructions(copilot, model, monkeypatch):
    def other(*arguments):
        system, *rest = prompt(*arguments)
        return [replace(system, content="Other words."), *rest]

    await copilot.ask(LOG[0].thought)
    monkeypatch.setattr(history, "prompt", other)
    await copilot.ask(*LOG, "Next")

    _, request = model.next_request(), model.next_request()
    assert contents(request) == ["Other words.", LOG[0].thought, LOG[0].reply, "Next"]


@enclosed
async def test_a_runtime_killed_in_mid_reply_fails_that_turn_and_is_started_again(copilot, model):
    model.scripts.append(["Half", model.gate()])
    request = copilot.begin("Hello")
    await copilot.hears(Token)
    [runtime] = [child for child in psutil.Process().children() if "--headless" in child.cmdline()]
    runtime.kill()

    assert "Copilot's runtime stopped" in (await copilot.finish(request)).error
    assert (await copilot.ask("Hello")).text == "You said: Hello"


@enclosed
async def test_without_a_sign_in_or_a_way_to_github_the_remedy_is_named(tmp_path, monkeypatch):
    monkeypatch.delenv("COPILOT_GITHUB_TOKEN", raising=False)
    async with Sidecar(tmp_path, backend="copilot") as sidecar:
        assert "not signed in" in (await sidecar.ask("Hello")).error
        monkeypatch.setenv("COPILOT_GITHUB_TOKEN", "github_pat_made_up")
        assert "sign in again" in (await sidecar.ask("Hello")).error


@enclosed
async def test_signing_in_sends_the_user_to_github_and_can_be_given_up():
    address = asyncio.get_running_loop().create_future()
    signing_in = asyncio.create_task(sign_in(address.set_result))
    await asyncio.wait([address, signing_in], return_when=asyncio.FIRST_COMPLETED)
    signing_in.cancel()

    with pytest.raises(asyncio.CancelledError):
        await signing_in
    assert urlsplit(address.result())[:3] == ("https", "github.com", "/login/oauth/authorize")
    assert not [child for child in psutil.Process().children() if "--headless" in child.cmdline()]


@enclosed
async def test_a_spoken_ask_runs_after_the_typed_turn_in_the_same_session_and_may_end_with_a_tool(tmp_path, model):
    gate = model.gate()
    model.scripts += [["Typed ", gate, "reply"], ["Goodbye.", Call("end_call", {})], []]
    async with Phone(tmp_path, **settings_for("copilot", model)) as phone:
        typed = phone.type("First")
        await phone.until(lambda: typed.turn.reply)
        id = phone.call(typed.card).ask("That is all")
        gate.set()

        assert await phone.answer(id) == ["Goodbye."]
        assert (phone.ran_in(id), phone.goodbyes, phone.outcomes[id]) == (id, [id], ("done", ""))
    first, second = contents(model.next_request()), contents(model.next_request())
    assert ["voice call" in sent[0] for sent in (first, second)] == [False, True]
    assert second[1:] == [first[1], "Typed reply", "That is all"]


@enclosed
async def test_a_session_that_is_replaced_is_handed_the_task_whole_and_one_that_is_kept_is_not(copilot, model):
    reply = (await copilot.ask(*LOG, "And now?", standing="The whole task")).text
    assert "The whole task" in contents(model.next_request())[-1]

    await copilot.ask(*LOG, Exchange("And now?", reply=reply), "And then?", standing="The whole task")
    assert contents(model.next_request())[-1] == "And then?"
