import asyncio
import resource
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.scene.strategies import changes
from yuu_shell.problem import Problem
from yuu_shell.scene.changes import Put, Splice
from yuu_shell.scene.entities import Entity
from yuu_shell.store.formats import VERSION, Damaged, decode_checkpoint, decode_journal
from yuu_shell.store.recovery import recover
from yuu_shell.store.workspace import Workspace


@pytest.fixture
def path(tmp_path):
    return tmp_path / "workspace.zmap"


def add(workspace, id):
    workspace.scene.change("user", "undoable", [Put(Entity(id, "text", 0, 0, 100, 100))])


def notes(scene):
    return [entity.id for entity in scene.entities.values() if entity.kind == "text"]


def files(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}


async def save_in_turn(path, *ids):
    workspace = Workspace(path, print)
    for id in ids:
        add(workspace, id)
        await workspace.save()
    await workspace.close()


@contextmanager
def disk_with_room_for(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@settings(max_examples=40)
@given(changes, st.sets(st.integers(0, 15)))
def test_a_kill_after_any_change_loses_nothing(steps, checkpoints):
    async def work(path):
        workspace = Workspace(path, print)
        for number, operations in enumerate(steps):
            workspace.scene.change("user", "undoable", operations)
            if number in checkpoints:
                await workspace.save()
            assert recover(path).scene.contents() == workspace.scene.contents()
        await workspace.close()

    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(work(Path(folder) / "workspace.zmap"))


async def test_a_journal_cut_anywhere_gives_the_changes_before_the_cut(path, tmp_path_factory):
    workspace = Workspace(path, print)
    for id in "abc":
        add(workspace, id)
    [(name, journal)] = files(path.parent).items()
    await workspace.close()
    copy = tmp_path_factory.mktemp("cut")

    for cut in range(len(journal) + 1):
        (copy / name).write_bytes(journal[:cut])
        recovered = recover(copy / path.name)
        assert notes(recovered.scene) == list("abc"[: max(0, journal[:cut].count(b"\n") - 1)])
        assert not recovered.warning


def test_a_journal_that_a_power_cut_has_zeroed_is_called_damaged(path):
    path.with_suffix(".0.journal").write_bytes(bytes(300))
    assert "workspace.0.journal was damaged" in recover(path).warning


async def test_an_unchanged_scene_and_a_transient_change_write_nothing(path):
    await save_in_turn(path, "a")
    before = files(path.parent)

    workspace = Workspace(path, print)
    workspace.scene.change("agent", "transient", [Splice("a", 0, 0, "half a reply")])
    await workspace.close()

    assert files(path.parent) == before


async def test_only_the_last_two_checkpoints_and_their_journal_are_kept(path):
    await save_in_turn(path, *"abcde")
    assert sorted(files(path.parent)) == ["workspace.4.journal", "workspace.previous.zmap", "workspace.zmap"]


@pytest.mark.parametrize("saves", ["a", "abc"])
async def test_a_damaged_workspace_is_set_aside_and_rebuilt_whole(path, saves):
    await save_in_turn(path, *saves)
    path.write_bytes(broken := path.read_bytes()[:-9])

    workspace = Workspace(path, print)
    await workspace.close()

    assert notes(workspace.scene) == notes(recover(path).scene) == list(saves)
    assert "rebuilt from its journal" in workspace.warning
    assert [file.read_bytes() for file in path.parent.glob("*-damaged-*/workspace.zmap")] == [broken]


async def test_when_something_is_beyond_repair_the_message_does_not_say_otherwise(path):
    await save_in_turn(path, *"abc")
    for checkpoint in path.parent.glob("*.zmap"):
        checkpoint.write_bytes(b"noise")

    recovered = recover(path)

    assert notes(recovered.scene) == ["c"]
    assert "all that it could read" in recovered.warning


async def test_a_newer_format_is_refused_untouched(path):
    await save_in_turn(path, "a")
    path.write_bytes(path.read_bytes().replace(b"workspace %d" % VERSION, b"workspace %d" % (VERSION + 1)))
    before = files(path.parent)

    with pytest.raises(Problem, match="newer Yuu"):
        recover(path)
    assert files(path.parent) == before


async def test_a_full_disk_is_reported_and_saving_resumes(path):
    reports = []
    workspace = Workspace(path, reports.append)
    with disk_with_room_for(40):
        add(workspace, "a")
        await workspace.save()
    assert "cannot save" in reports[-1]

    await workspace.close()

    assert reports[-1] == ""
    assert notes(recover(path).scene) == ["a"]


@given(st.sampled_from([b"", b"yuu workspace 1\n", b"yuu journal 1\n"]), st.binary())
def test_noise_is_called_damaged(header, noise):
    assert not any(decode_journal(header + noise))
    with pytest.raises(Damaged):
        decode_checkpoint(header + noise)
