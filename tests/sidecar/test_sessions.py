from msgspec.structs import replace

from tests.rig.sidecar import Sidecar, settings_for
from yuu_shell.sidecar.compaction import extract
from yuu_shell.sidecar.messages import Compacted, Started, Token, Warm
from yuu_shell.sidecar.profiles import Exchange

LONG_LOG = [Exchange(f"Fact {n} is {n * n}.", reply="Noted, at some length. " * 12) for n in range(40)]


def sent(model):
    """The text of each request since the last look."""
    return [str(model.next_request()) for _ in range(model.requests.qsize())]


async def test_ready_sessions_cost_nothing_and_run_side_by_side_each_in_order(hosted, model):
    sessions, gate = "abcd", model.gate()
    for session in sessions:
        hosted.tell(Warm(session))
    model.scripts += [["One", gate]] * 4
    firsts = [hosted.begin("First", session=session) for session in sessions]
    second = hosted.begin(Exchange("First", reply="One"), "Second", session="a")
    for request in firsts:
        await hosted.hears(Token, request=request)

    assert not hosted.heard(Started, request=second)
    gate.set()
    assert (await hosted.finish(second)).text == "You said: Second"
    assert len(sent(model)) == 5


async def test_the_log_is_the_truth_when_a_turn_was_edited(hosted, model):
    first = await hosted.ask("My cat is Biscuit")
    await hosted.ask(Exchange("My cat is Biscuit", reply=first.text), "Next")
    await hosted.ask(Exchange("My cat is Crumpet", reply="Good name"), "Next")

    last = sent(model)[-1]
    assert ("Crumpet" in last, "Good name" in last, "Biscuit" in last) == (True, True, False)


async def test_a_switch_of_model_or_backend_forgets_nothing(hosted, model):
    own, log = hosted.settings, []
    for n, settings in enumerate([own, own | {"model": "other"}, settings_for("anthropic", model), own]):
        hosted.configure(**settings)
        model.scripts.append([f"reply-{n}"])
        log.append(Exchange(f"thought-{n}", reply=(await hosted.ask(*log, f"thought-{n}")).text))

    requests = sent(model)
    assert "'model': 'other'" in requests[1]
    for n, request in enumerate(requests):
        assert [request.count(f"{part}-{k}") for k in range(n) for part in ("thought", "reply")] == [1] * 2 * n


async def test_a_long_history_is_summarised_once_and_that_outlives_a_restart(hosted, model):
    hosted.configure(**hosted.settings, window=4000)
    model.scripts += [["The facts are squares."], ["Yes"]]
    await hosted.ask(*LONG_LOG, "Got it?")
    summarising, answering = sent(model)
    await hosted.restart()
    await hosted.ask(*LONG_LOG, Exchange("Got it?", reply="Yes"), "Sure?")
    [later] = sent(model)

    assert "Fact 0 is 0." in summarising
    for request in (answering, later):
        assert ("are squares" in request, "Fact 39" in request, "Fact 0 " in request) == (True, True, False)


async def test_when_the_server_finds_it_too_long_and_no_summary_can_be_had_an_extract_stands_in(hosted, model):
    model.scripts += [(400, "This model's maximum context length is 10 tokens"), (500, "Oops")]

    assert (await hosted.ask(*LONG_LOG[:4], "Last")).text == "You said: Last"
    assert "I said: Fact 0 is 0." in sent(model)[-1]


async def test_a_summary_is_void_once_a_turn_behind_it_is_edited_or_the_window_grows(tmp_path, model):
    async with Sidecar(tmp_path, **settings_for("openai", model), window=4000) as sidecar:
        await sidecar.ask(*LONG_LOG, "Last")
        await sidecar.ask(replace(LONG_LOG[0], thought="Edited"), *LONG_LOG[1:], "Last")
        assert len(sidecar.heard(Compacted)) == 2

        sidecar.configure(**settings_for("openai", model))
        await sidecar.ask(*LONG_LOG, "Last")
        assert all(exchange.thought in sent_last for sent_last in sent(model)[-1:] for exchange in LONG_LOG)


def test_an_extract_keeps_both_ends_and_says_what_it_left_out():
    text = extract(LONG_LOG, 1200)

    assert ("Fact 0 is 0." in text, "Fact 39 is 1521." in text, "30 exchanges are left out" in text) == (True,) * 3
    assert len(text) < 1500
