import pytest

from tests.rig.calling import Phone
from tests.rig.sidecar import KEY, settings_for
from yuu_shell.scene.changes import Put
from yuu_shell.scene.entities import Entity


@pytest.fixture
async def phone(request, tmp_path, model, monkeypatch):
    """With the conversation "talk", whose plan is `phone.plan`."""
    monkeypatch.setenv("MY_KEY", KEY)
    async with Phone(tmp_path, **settings_for("openai", model), **getattr(request, "param", {})) as phone:
        phone.scene.edit([Put(Entity("talk", "conversation", -560, -300, 480, 440, title="Search", session="s"))])
        phone.plan = phone.plans.create("talk").id
        yield phone
