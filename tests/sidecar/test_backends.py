import asyncio
import socket

import psutil
import pytest

from tests.rig.fake_model import CUT
from yuu_shell.settings import AgentSettings
from yuu_shell.sidecar.messages import Ask, Configure, Done, Failed, Token
from yuu_shell.sidecar.profiles import Exchange
from yuu_shell.sidecar.sessions import Sessions


class Sidecar:
    def __init__(self, **settings):
        self._said = asyncio.Queue()
        loop = asyncio.get_running_loop()
        self._sessions = Sessions(lambda said: loop.call_soon_threadsafe(self._said.put_nowait, said))
        self._sessions.obey(Configure(AgentSettings(**settings)))

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self._sessions._backend.close()

    async def ask(self, *exchanges):
        self._sessions.obey(Ask("r", "canvas_orchestrator", "s", list(exchanges)))
        text = ""
        while not isinstance(said := await self._said.get(), Done | Failed):
            text += said.text if isinstance(said, Token) else ""
        return text, said


def hosted(model, **settings):
    return Sidecar(**{"backend": "openai", "model": "m", "base_url": model.url, **settings})


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ((401, "Bad key sk-secret"), "error 401: Bad key …. Check the key"),
        ((404, "No such model"), "Check `model`"),
        ((429, "Slow down"), "Wait a moment"),
        ((500, "Oops"), "error 500: Oops"),
        ([], "empty reply"),
        (["Half", CUT], "broke off"),
    ],
)
async def test_a_failure_names_its_cause_and_is_not_repeated(model, monkeypatch, script, words):
    monkeypatch.setenv("MY_KEY", "sk-secret")
    model.scripts.append(script)
    async with hosted(model, api_key_env="MY_KEY") as sidecar:
        _, outcome = await sidecar.ask(Exchange("Hello"))

    assert words in outcome.error
    assert model.next_request()["headers"]["Authorization"] == "Bearer sk-secret"
    assert model.requests.empty()


async def test_a_server_that_is_down_and_a_key_that_is_missing_are_named(model):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        async with hosted(model, base_url=f"http://127.0.0.1:{unused.getsockname()[1]}") as sidecar:
            assert "could not be reached" in (await sidecar.ask(Exchange("Hello")))[1].error
    async with hosted(model, api_key_env="NOT_SET_ANYWHERE") as sidecar:
        assert "NOT_SET_ANYWHERE holds no key" in (await sidecar.ask(Exchange("Hello")))[1].error


async def test_an_openai_account_is_not_sent_to_another_server(model, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "private")
    async with hosted(model) as sidecar:
        await sidecar.ask(Exchange("Hello"))

    assert "private" not in str(model.next_request())


async def test_a_history_that_does_not_fit_loses_its_older_half(model):
    model.scripts.append((400, "This model's maximum context length is 10 tokens"))
    history = [Exchange(f"thought {n}", "- note", "reply") for n in range(4)]
    async with hosted(model) as sidecar:
        text, _ = await sidecar.ask(*history, Exchange("last", "- note"))

    _, shorter = model.next_request(), model.next_request()["messages"]
    assert text == "You said: last"
    assert "- note" in shorter[1]["content"]
    assert shorter[1]["content"].endswith("thought 2")


async def test_the_local_model_answers_refuses_what_cannot_fit_and_outlives_a_kill():
    question = Exchange("What is the capital of France?")
    async with Sidecar(model="SmolLM2-360M") as sidecar:
        assert "Paris" in (await sidecar.ask(question))[0]
        assert (await sidecar.ask(question))[1].cached_tokens > 0
        assert "longer than the model can read" in (await sidecar.ask(Exchange("many words " * 3000)))[1].error

        [server] = [p for p in psutil.Process().children() if p.cmdline()[-1].endswith("llama_server")]
        assert {link.laddr.ip for link in server.net_connections()} == {"127.0.0.1"}
        server.kill()
        await asyncio.wait([sidecar._sessions._backend._process])

        assert "Paris" in (await sidecar.ask(question))[0]
