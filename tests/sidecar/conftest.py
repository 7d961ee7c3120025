import pytest

from tests.rig.enclosure import ENCLOSED, copilot_runtime
from tests.rig.sidecar import KEY, Sidecar, settings_for

HOSTED = ["openai", "responses", "anthropic", pytest.param("copilot", marks=pytest.mark.copilot)]


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    monkeypatch.setenv("COPILOT_CLI_PATH", copilot_runtime())
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")


@pytest.fixture(params=[*HOSTED, "local"])
async def backend(request, tmp_path, model):
    """The local one runs a real model, which takes no notice of the fake one's scripts."""
    async with Sidecar(tmp_path, **settings_for(request.param, model)) as sidecar:
        yield sidecar


@pytest.fixture(params=HOSTED)
async def hosted(request, tmp_path, model):
    async with Sidecar(tmp_path, **settings_for(request.param, model)) as sidecar:
        yield sidecar


def pytest_collection_modifyitems(items):
    """Outside a network namespace, `test_copilot.py` runs these inside one."""
    items[:] = [item for item in items if ENCLOSED or not item.get_closest_marker("copilot")]
