import pytest

from tests.rig.calling import Phone
from tests.rig.sidecar import KEY, settings_for


@pytest.fixture
async def phone(request, tmp_path, model, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    async with Phone(tmp_path, **settings_for(getattr(request, "param", "openai"), model)) as phone:
        yield phone
