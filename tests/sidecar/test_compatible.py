"""What only the `openai` backend has to cope with: servers that take less than OpenAI's does."""

import pytest

from tests.rig.sidecar import PROFILE, Sidecar
from yuu_shell.sidecar.messages import Prefill, Tool, Warm
from yuu_shell.sidecar.profiles import Exchange, Picture


@pytest.fixture
async def sidecar(tmp_path, model, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "private")
    async with Sidecar(tmp_path, backend="openai", model="fake", base_url=model.url) as sidecar:
        yield sidecar


async def test_an_openai_account_is_not_sent_to_another_server(sidecar, model):
    await sidecar.ask("Hello")

    assert "private" not in str(model.next_request()["headers"])


async def test_nothing_is_sent_ahead_of_the_ask(sidecar, model):
    sidecar.tell(Warm("s"))
    sidecar.tell(Prefill(PROFILE, "s", [Exchange("Half a tho")]))
    await sidecar.ask("Hello")

    assert model.visits == 1


@pytest.mark.parametrize(
    ("field", "complaint"),
    [
        ("response_format", "response_format is not supported"),
        ("image_url", "This model does not support image input"),
        ("'tools'", "llama2 does not support tools"),
    ],
)
async def test_what_a_server_rejects_is_left_out_then_and_later(sidecar, model, field, complaint):
    model.scripts.append((400, complaint))
    thought = Exchange("Hello", pictures=(Picture("image/png", b"png"),))
    for _ in range(2):
        answered = await sidecar.ask(thought, schema={"type": "object"}, tools=(Tool("t", "", {}),))
        assert answered.text == "You said: Hello"

    assert [field in str(model.next_request()) for _ in range(3)] == [True, False, False]
    assert (await sidecar.abilities()).sees == (field != "image_url")


async def test_a_schema_that_is_rejected_in_other_words_is_left_out_once(sidecar, model):
    model.scripts.append((422, "Invalid request"))
    for _ in range(2):
        assert (await sidecar.ask("Hello", schema={"type": "object"})).text

    assert ["response_format" in model.next_request() for _ in range(3)] == [True, False, True]


async def test_a_model_that_answers_only_on_responses_is_asked_there_from_then_on(sidecar, model):
    model.only_responses = True
    for _ in range(2):
        assert (await sidecar.ask("Hello")).text == "You said: Hello"

    assert model.visits == 3
    assert model.next_request()["store"] is False
