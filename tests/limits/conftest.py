import pytest

from yuu_shell.commands import models
from yuu_shell.orchestrator.relevance import Relevance
from yuu_shell.problem import Problem


@pytest.fixture(scope="module")
def shut_in(tmp_path_factory):
    """Whatever command is run, it opens no browser, clipboard, keyring or connection, and writes only here."""

    async def no_errand(*_):
        raise Problem("There is no server.")

    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("shut-in"))
        patch.setenv("HOME", str(folder))
        patch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
        patch.setattr("webbrowser.open", lambda _: None)
        patch.setattr("pyperclip.copy", lambda _: None)
        patch.setattr("yuu_shell.commands.dictation._PAGE_ANSWERS_WITHIN", 0)
        patch.setattr(models, "run_errand", no_errand)
        patch.setattr(Relevance, "load", lambda _: None)
        yield folder
