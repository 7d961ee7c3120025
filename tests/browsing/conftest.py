import asyncio
import os
from contextlib import closing

import pytest

from tests.rig.sites import Sites
from tests.rig.surfer import Surfer


@pytest.fixture
def sites(monkeypatch):
    with closing(Sites()) as served:
        for name, value in served.as_proxy.items():
            monkeypatch.setenv(name, value)
        yield served
        assert not served.elsewhere


@pytest.fixture
async def surfer(tmp_path, sites, monkeypatch, caplog):
    (programs := tmp_path / "bin").mkdir()
    for name in ("xdg-open", "xdg-email"):
        (programs / name).write_text(f"#!/bin/sh\necho $@ >> {tmp_path}/launched\n")
        (programs / name).chmod(0o700)
    monkeypatch.setenv("PATH", f"{programs}:{os.environ['PATH']}")
    monkeypatch.setenv("HOME", str(tmp_path))
    with closing(Sites()) as own, (tmp_path / "log").open("wb") as log:
        surfer = Surfer(tmp_path, sites, own, log)
        tasks = [asyncio.create_task(work) for work in (surfer.cards.run(), surfer.watch())]
        await asyncio.sleep(0)
        yield surfer
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
    assert not (tmp_path / "launched").exists()
    assert not list(tmp_path.rglob("a.zip*"))
    assert not [record for record in caplog.get_records("call") if record.levelname == "ERROR"]
