import stat

import keyring
import keyring.backend
import keyring.backends.fail
import pytest

from yuu_shell.credentials import Credential
from yuu_shell.folders import Home
from yuu_shell.problem import Problem
from yuu_shell.settings import AgentSettings

OPENAI, COPILOT = AgentSettings("openai", "m"), AgentSettings("copilot")
OWN_SERVER = AgentSettings("openai", "m", "https://llm.example/v1")


class Ring(keyring.backend.KeyringBackend):
    """The tests must not touch the keyring of whoever runs them."""

    priority = 0

    def __init__(self):
        self.held = {}

    def get_password(self, service, name):
        return self.held.get((service, name))

    def set_password(self, service, name, password):
        self.held[service, name] = password

    def delete_password(self, service, name):
        del self.held[service, name]


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    for name in ("OPENAI_API_KEY", "COPILOT_GITHUB_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    keyring.set_keyring(keyring.backends.fail.Keyring())


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path, tmp_path)


def test_a_key_goes_to_the_keyring_and_to_no_file(home):
    keyring.set_keyring(ring := Ring())
    Credential(home, OPENAI).save(" sk-one\n")

    assert (Credential(home, OPENAI).find(), list(ring.held.values())) == ("sk-one", ["sk-one"])
    assert "sk-one" not in home.keys.read_text()
    Credential(home, OPENAI).forget()
    assert (Credential(home, OPENAI).source(), ring.held) == ("", {})


def test_without_a_keyring_it_goes_to_a_private_file_and_to_its_own_server_alone(home, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-usual")
    assert Credential(home, OPENAI).find() == "sk-usual"
    Credential(home, OPENAI).save("sk-one")

    assert (Credential(home, OPENAI).find(), Credential(home, OWN_SERVER).find()) == ("sk-one", "")
    assert stat.S_IMODE(home.keys.stat().st_mode) == 0o600


@pytest.mark.parametrize("ring", [Ring, keyring.backends.fail.Keyring])
def test_dev_mode_shares_the_copilot_token_and_no_key(home, ring):
    keyring.set_keyring(ring())
    dev = Home(home.state, home.state, dev=True)
    Credential(home, COPILOT).save("gho_one")
    Credential(home, OWN_SERVER).save("sk-one")
    assert (Credential(dev, COPILOT).find(), Credential(dev, OWN_SERVER).find()) == ("gho_one", "")

    Credential(dev, OWN_SERVER).save("sk-dev")
    assert Credential(home, OWN_SERVER).find() == "sk-one"


def test_a_missing_or_mangled_key_is_named_and_not_quoted(home):
    with pytest.raises(Problem, match="Paste one in Settings, or set OPENAI_API_KEY"):
        Credential(home, OPENAI).find()
    with pytest.raises(Problem, match="NOT_SET_ANYWHERE holds no key"):
        Credential(home, AgentSettings("openai", "m", api_key_env="NOT_SET_ANYWHERE")).find()
    with pytest.raises(Problem, match="That is not a key") as refusal:
        Credential(home, OPENAI).save("sk-one\nsk-two")

    assert "sk-one" not in str(refusal.value)
    assert not home.keys.exists()
