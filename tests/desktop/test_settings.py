from contextlib import closing

import pytest

from tests.rig.fake_model import FakeModel
from yuu_shell import folders
from yuu_shell.runtimes import chat

NO_KEYRING = {"PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}


def test_a_key_is_pasted_and_tested_and_a_model_is_picked(closed_desk, model):
    closed_desk.environment |= NO_KEYRING
    desk, model.key = closed_desk.start(), "sk-pasted"
    desk.press("ctrl+comma")
    desk.click(*desk.where(".settings footer button"))
    desk.reads(".settings .status.bad", "Check the key")

    desk.copy(b"sk-pasted")
    desk.click(*desk.where(".settings [name=key]"))
    desk.press("ctrl+v")
    desk.sees("$('.settings [name=key]').value")
    desk.click(*desk.where(".settings footer button"))
    desk.click(*desk.where(".settings .models .option:last-child"))
    desk.click(*desk.where(".settings .primary"))
    desk.sees("!$('.settings').open && !$('.settings [name=key]')")
    desk.type("Hello\n")

    desk.reads(".conversation .model", "fake-large")
    assert model.next_request()["headers"]["Authorization"] == "Bearer sk-pasted"


def test_an_ollama_server_takes_one_click(desk):
    try:
        ollama = FakeModel(port=11434)
    except OSError:
        pytest.skip("Something else has Ollama's port.")
    with closing(ollama):
        desk.press("ctrl+comma")
        desk.click(*desk.where("[title='Use Ollama']"))
        desk.sees("!$('.settings').open")
        desk.type("Hello\n")

        assert ollama.next_request()["model"] == "fake"


def test_the_scratchpad_says_when_a_thought_would_leave_the_machine(desk):
    desk.sees("$('.whereabouts').title.includes('runs on this machine')")
    desk.configure('[agent]\nbackend = "openai"\nmodel = "m"\nbase_url = "https://llm.test/v1"\n')

    desk.reads(".whereabouts", "Goes to llm.test")


def test_a_first_run_offers_a_choice_before_it_downloads_and_answers_one_who_ignores_it(new_desk, tmp_path, screen):
    smallest, cache = chat.RANKED[-1], tmp_path / "cache/yuu"
    weights = smallest.install(lambda _: None).parent
    cache.mkdir(parents=True)
    for folder in folders.downloads().iterdir():
        if folder.is_dir() and not any(folder.name.startswith(model.source.folder_name) for model in chat.RANKED):
            (cache / folder.name).symlink_to(folder)

    with new_desk(tmp_path / "home", screen, XDG_CACHE_HOME=str(cache.parent)) as desk:
        desk.start().reads(".notice.offer", "GitHub Copilot")
        desk.click(*desk.where(".notice.offer .says button"))
        desk.reads(".settings .primary", " GB and use")
        desk.press("Escape")
        assert not [model for model in chat.RANKED if list(cache.glob(f"{model.source.folder_name}*"))]

        (cache / weights.name).symlink_to(weights)  # So that the test need not download it again.
        desk.sees("!$('.settings').open")
        desk.type("What is the capital of France?\n")

        assert "Paris" in desk.answered()["turns"][1]["text"]
        assert not any("Copilot" in notice for notice in desk.status()["notices"])
        assert not desk.faults()
