"""Choosing the model, by command and by editing config.toml."""

import json

import pytest

from tests.rig.sidecar import KEY
from yuu_shell.problem import Problem
from yuu_shell.settings import AgentSettings, read_settings


def attempt(app, command, **arguments):
    return app.run("do", command, json.dumps(arguments))


def test_a_key_is_tested_saved_and_used_and_the_conversation_carries_on(yuu, model):
    yuu.use(model, 'api_key_env = "MY_KEY" # for the first server\n\n[speech] # mine\nlanguage = "en"\n')
    app = yuu.start("--headless")
    card = app.json("ask", "My cat is Biscuit")["conversation"]
    model.key, server = "sk-other", {"backend": "anthropic", "base_url": model.url.replace("127.0.0.1", "localhost")}

    assert "error 401" in attempt(app, "model.check", **server, key="sk-wrong").stderr
    assert [listed["name"] for listed in app.do("model.check", **server, key="sk-other")] == ["fake", "fake-large"]
    app.do("model.use", **server, model="fake-large", key="sk-other")
    app.json("ask", "--to", card, "Its name?")

    first, second = model.next_request(), model.next_request()
    assert (KEY in str(first["headers"]), KEY in str(second["headers"])) == (True, False)
    assert (second["headers"]["Authorization"], second["model"]) == ("Bearer sk-other", "fake-large")
    assert "Biscuit" in str(second["messages"])
    assert "[speech] # mine" in (app.home / "config.toml").read_text()
    holders = [file.name for file in app.home.rglob("*") if file.is_file() and b"sk-other" in file.read_bytes()]
    assert holders == ["keys.json"]
    assert "sk-" not in app.run("events").stdout

    app.do("key.forget", **server)
    assert app.do("key.source", **server) == ""


def test_a_bad_choice_is_refused_and_changes_nothing(app, model):
    config = app.home / "config.toml"
    before = config.read_text()
    for choice, words in [
        ({"backend": "local", "model": "Nonesuch"}, 'no local model "Nonesuch"'),
        ({"backend": "openai", "model": "m", "base_url": "localhost"}, "`base_url` must be an address"),
        ({"backend": "openai", "base_url": model.url}, "needs a `model`"),
        ({"backend": "openai", "base_url": model.url, "model": "m", "key": "two words"}, "not a key"),
    ]:
        assert words in attempt(app, "model.use", **choice).stderr

    assert config.read_text() == before
    assert not (app.home / "keys.json").exists()


def test_doctor_names_a_wrong_key_and_a_model_that_is_not_there(yuu, model):
    def agent():
        return next(c for c in json.loads(yuu.run("doctor", "--json").stdout)["checks"] if c["name"] == "agent")

    yuu.configure(f'[agent]\nbackend = "openai"\nmodel = "fake-larg"\nbase_url = "{model.url}"\n')
    assert "Did you mean fake-large?" in agent()["detail"]
    model.key = "sk-other"
    assert "Check the key" in agent()["detail"]


@pytest.mark.parametrize(
    ("text", "line", "key"),
    [
        ('[speech]\nmodel = "a"\n[agent]\n# A comment\nmodel = 4\n', 5, "agent.model"),
        ('[agent]\nmodel = "a"\nmodle = "b"\n', 3, "modle"),
        ('[agent]\nbackend = "openai"\nmodel = "a"\nbase_url = "http://me:pw@host"\n', 4, "base_url"),
        ('\nagent.backend = "anthropic"\n', 2, "backend"),
        ('[speech]\nvocabulary = [\n  "a",\n  4,\n]\n', 2, "speech.vocabulary"),
        ("[agent]\n\n[agnet]\n", 3, "agnet"),
        ("[agent]\nmodel = \n", 2, "Invalid value"),
    ],
)
def test_a_bad_value_is_named_with_its_line(tmp_path, text, line, key):
    (tmp_path / "config.toml").write_text(text)

    with pytest.raises(Problem, match=rf"line {line}\b") as refusal:
        read_settings(tmp_path / "config.toml")
    assert key in str(refusal.value)


def test_only_a_server_off_this_machine_counts_as_leaving_it():
    own = [AgentSettings(), AgentSettings("openai", "m", "http://localhost:11434/v1")]
    away = [AgentSettings("copilot"), AgentSettings("anthropic", "m"), AgentSettings("openai", "m", "http://llm.test")]

    assert [s.leaves_to for s in own + away] == ["", "", "GitHub Copilot", "api.anthropic.com", "llm.test"]
