from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.rig import enclosure
from tests.rig.enclosure import ENCLOSED, copilot_runtime
from tests.rig.sidecar import KEY, Sidecar, settings_for

HOSTED = ["openai", "responses", "anthropic", pytest.param("copilot", marks=pytest.mark.copilot)]
HERE = Path(__file__).parent


def awaits_enclosed_run(item):
    return item.name == "test_every_copilot_test_passes_where_loopback_is_the_only_network"


@pytest.fixture(scope="session", autouse=True)
def enclosed_run(request):
    """It mostly waits, so it runs beside the other tests here, and the last of them reads its outcome."""
    with ThreadPoolExecutor(1) as beside:
        wanted = not ENCLOSED and any(map(awaits_enclosed_run, request.session.items))
        yield beside.submit(enclosure.pytest_enclosed, "-m", "copilot", HERE) if wanted else None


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
    here = [item for item in items if item.path.parent == HERE]
    for item in filter(awaits_enclosed_run, here):
        items.insert(items.index(here[-1]), items.pop(items.index(item)))
