"""Each fault of a server, on each backend that has one."""

import os
import signal
import socket
from contextlib import closing
from email.utils import formatdate

import pytest

from tests.rig.asking import asking
from tests.rig.dialects import Call
from tests.rig.fake_model import CUT, REFUSE, RUN_OUT, FakeModel
from tests.rig.sidecar import KEY
from yuu_shell.sidecar.backends.transport import MAX_LINE
from yuu_shell.sidecar.faults import Faults
from yuu_shell.sidecar.messages import Retrying, Token, Tool
from yuu_shell.sidecar.reply import MAX_STEPS

BELL = Tool("bell", "Rings.", {"type": "object", "properties": {}})
FAULTS = [
    ((401, f"Bad key {KEY}", {}), "error 401: Bad key …. Check the key"),
    ((404, "No such model", {}), "No such model. Check the model"),
    ((429, "Slow down", {"Retry-After": "3600"}), "Slow down. It asks for a wait of 3600 s"),
    ((500, "Oops"), "error 500: Oops"),
    ([], "empty reply"),
    ([REFUSE], "refused to answer"),
    (["Half", CUT], "broke off"),
]


async def test_each_fault_names_its_cause_is_not_repeated_and_harms_no_other_turn(hosted, model, caplog):
    gate = model.gate()
    model.scripts.append(["Slow", gate, " and steady"])
    bystander = hosted.begin("Hello", session="other")
    await hosted.hears(Token)

    for script, words in FAULTS:
        model.scripts.append(script)
        assert words in (await hosted.ask("Hello")).error
    gate.set()

    assert (await hosted.finish(bystander)).text == "Slow and steady"
    assert (await hosted.ask("Hello")).text == "You said: Hello"
    assert model.requests.qsize() == len(FAULTS) + 2
    assert KEY in str(model.next_request()["headers"])
    assert KEY not in str(hosted.said) + caplog.text


@pytest.mark.parametrize("hosted", ["openai", "responses", "anthropic"], indirect=True)
async def test_a_line_without_end_is_given_up(hosted, model):
    model.scripts.append(["Half", "x" * (MAX_LINE + 500_000)])

    assert "passed the limit" in (await hosted.ask("Hello")).error


async def test_a_redirect_does_not_carry_the_key_to_another_server(hosted, model):
    with closing(FakeModel()) as other:
        model.scripts.append((307, "Moved", {"Location": f"{other.url}/messages"}))
        await hosted.ask("Hello")

        assert KEY not in str([str(request["headers"]) for request in other.requests.queue])


async def test_a_passing_fault_is_tried_three_times_in_all_after_the_wait_that_is_asked_for(hosted, model):
    model.scripts += [(429, "Slow down", {"Retry-After": "0.1"}), ["Here"]]
    assert (await hosted.ask("Hello")).text == "Here"
    assert [retry.wait for retry in hosted.heard(Retrying)] == [0.1]

    model.scripts += [(503, "Busy", {"Retry-After": "0.01"})] * 4
    assert "error 503: Busy" in (await hosted.ask("Hello")).error
    assert len(model.scripts) == 1


async def test_a_turn_that_has_run_a_tool_is_never_repeated(hosted, model):
    model.scripts += [[Call("bell", {})], (503, "Busy", {})]
    answered = await hosted.ask("Ring", tools=(BELL,))

    assert "error 503" in answered.error
    assert (len(answered.calls), model.requests.qsize()) == (1, 2)


async def test_a_model_that_never_stops_calling_tools_is_stopped(hosted, model):
    model.scripts += [[Call("bell", {}, f"call_{n}")] for n in range(MAX_STEPS + 1)]

    assert "without finishing" in (await hosted.ask("Ring", tools=(BELL,))).error
    assert model.scripts


async def test_a_reply_that_runs_out_of_tokens_is_kept_and_marked(hosted, model):
    model.scripts.append(["So far", RUN_OUT])

    assert (await hosted.ask("Hello")).text == "So far […]"
    assert model.requests.qsize() == 1


async def test_a_stream_that_stalls_is_given_up(hosted, model):
    hosted.configure(**hosted.settings, timeout=1)
    model.scripts.append(["Half", model.gate()])

    assert "sent nothing for 1 s" in (await hosted.ask("Hello")).error


async def test_a_server_that_is_down_is_named(hosted):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        hosted.configure(**hosted.settings | {"base_url": f"http://{address}"})

        assert f"{address} could not be reached" in (await hosted.ask("Hello")).error


def test_the_card_keeps_the_thought_names_the_cause_and_retries_even_if_the_sidecar_is_killed(app, model):
    def thoughts():
        return [turn for turn in app.entity(card)["turns"] if turn["role"] == "user"]

    card = app.json("ask", "Hello")["conversation"]
    for script, words in FAULTS[1:]:
        model.scripts.append(script)
        assert words in app.run("ask", "--to", card, "Again").stderr
        assert (thoughts()[-1]["text"], thoughts()[-1]["state"]) == ("Again", "failed")

    model.scripts.append(["Half a reply", model.gate()])
    with asking(app, "--to", card, "Last") as asked:
        app.until(lambda: "Half a reply" in str(app.entity(card)))
        os.kill(app.status()["pids"]["sidecar"], signal.SIGKILL)
    assert "process stopped" in asked.result().stderr
    assert app.status()["active_requests"] == 0

    app.do("turn.retry", id=card)
    app.until(lambda: thoughts()[-1]["state"] == "done")
    assert app.entity(card)["turns"][-1]["text"] == "You said: Last"


def test_retry_after_may_be_a_date_or_nonsense(monkeypatch):
    monkeypatch.setattr("time.time", lambda: 1000)

    def wait(value):
        return Faults("server").answered(429, "", {"retry-after": value}).wait

    assert [wait(formatdate(1012, usegmt=True)), wait("soon"), wait("-4")] == pytest.approx([12, 0, 0])


def test_switching_away_and_back_keeps_a_server_s_setup_and_no_gateway_header_leaves(yuu, model):
    yuu.environment |= {"TEAM_KEY": "team-secret", "OPENAI_CUSTOM_HEADERS": "X-Gateway: private"}
    yuu.use(model, 'api_key_env = "TEAM_KEY"\nwindow = 9000')
    yuu.start("--headless").do("model.use", backend="openai", model="other", base_url=f"{model.url}/other")
    yuu.do("model.use", backend="openai", model="fake", base_url=model.url)

    yuu.json("ask", "Hello")

    headers = model.next_request()["headers"]
    assert (headers["Authorization"], headers["X-Gateway"]) == ("Bearer team-secret", None)
    assert "window = 9000" in (yuu.home / "config.toml").read_text()


def test_a_thought_that_can_never_fit_costs_none_of_the_history(app, model):
    card = app.json("ask", "My word is plum")["conversation"]
    too_long = 400, "This model's maximum context length is 10 tokens"
    model.scripts += [too_long] * 4
    assert "longer than the model can read" in app.run("ask", "--to", card, "word " * 99).stderr
    model.scripts.clear()

    app.json("ask", "--to", card, "And now?")

    assert list(model.requests.queue)[-1]["messages"][2]["content"] == "You said: My word is plum"
