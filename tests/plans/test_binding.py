import asyncio
import shutil

import pytest

from yuu_shell.problem import Problem
from yuu_shell.scene.plan_records import Thread


@pytest.fixture
def file(task, tmp_path):
    task.user(goal="Fast", approach="- An index\n- A cache\n- A log")
    (tmp_path / "docs").mkdir()
    task.bindings.bind(task.id, path := tmp_path / "docs/plan.md")
    return path


def change(file, old, new):
    file.write_text(file.read_text().replace(old, new))


async def test_changes_go_both_ways_also_after_the_folder_was_replaced(task, file, monkeypatch):
    monkeypatch.setattr("yuu_shell.plans.binding._LOOK_AGAIN", 200)
    changed, ending = asyncio.Event(), asyncio.Event()
    task.scene.listeners.append(lambda *_: changed.set())
    following = asyncio.create_task(task.bindings.follow(ending))

    async def until(condition):
        while not condition():
            changed.clear()
            await asyncio.wait_for(changed.wait(), 30)

    task.agent(("add", "testing", "A benchmark"))
    assert file.read_text().endswith("- A log\n\n## Testing\n\nA benchmark\n")
    for old, new in (("Fast", "Faster"), ("Faster", "Fastest")):
        change(file, old, new)
        await until(lambda new=new: task.saved("goal") == new)
    text = file.read_text()
    shutil.rmtree(file.parent)
    await until(lambda: "is gone" in task.plan.trouble)
    file.parent.mkdir()
    file.write_text(text.replace("# Plan: Search", "# Finding"))
    await until(lambda: task.plan.title == "Finding" and not task.plan.trouble)

    ending.set()
    await following
    assert task.authors() == ["user", "agent", "other", "other"]


def test_changes_to_different_lines_merge(task, file):
    change(file, "A log", "A journal")
    task.user(approach="- Two indexes\n- A cache\n- A log")

    assert task.saved("approach") == "- Two indexes\n- A cache\n- A journal"
    assert task.saved("approach") in file.read_text()
    assert not task.scene.records(task.id, Thread)


def test_a_conflict_keeps_both_and_says_so(task, file):
    change(file, "Fast", "Under 50 ms")
    task.user(goal="Under 20 ms")

    assert task.saved("goal") == "Under 20 ms\nUnder 50 ms"
    assert task.saved("goal") in file.read_text()
    assert [task.passage(thread) for thread in task.scene.records(task.id, Thread)] == ["Under 50 ms"]


def test_an_outside_change_leaves_a_draft_whole_and_out_of_the_file(task, file):
    task.types("goal", "Fast and sm")
    change(file, "Fast", "Quick")
    task.bindings.sync(task.id)

    assert (task.shown("goal"), task.saved("goal")) == ("Fast and sm\nQuick", "Quick")
    assert "and sm" not in file.read_text()


def test_a_file_keeps_its_own_form_until_the_plan_changes_and_then_its_line_ends_and_mode(task, tmp_path):
    data = "\ufeff# Search\r\n## GOAL:\r\nCafé\r\n".encode()
    (file := tmp_path / "plan.md").write_bytes(data)
    file.chmod(0o664)

    task.bindings.bind(task.id, file)
    assert (task.saved("goal"), file.read_bytes()) == ("Café", data)

    task.user(goal="Tea")
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"# Search\r\n\r\n## Goal\r\n\r\nTea\r\n", 0o664)


@pytest.mark.parametrize(
    ("data", "cause"), [("é".encode("latin-1") * 3, "UTF-8"), (b"x" * 500_000, "too long")], ids=["latin", "long"]
)
def test_a_file_that_cannot_be_read_is_left_alone(task, file, data, cause):
    file.write_bytes(data)
    task.user(goal="Small")

    assert cause in task.plan.trouble
    assert (file.read_bytes(), task.saved("goal")) == (data, "Small")


def test_a_file_that_becomes_a_link_is_not_followed(task, file, tmp_path):
    (private := tmp_path / "private.md").write_text("secret")
    file.unlink()
    file.symlink_to(private)

    task.user(goal="Small")

    assert "has become a link" in task.plan.trouble
    assert ("secret" in task.plan.text, private.read_text()) == (False, "secret")


@pytest.mark.parametrize("name", ["main.py", "nowhere/plan.md"])
def test_a_bad_place_binds_nothing(task, tmp_path, name):
    with pytest.raises(Problem, match=r"not a Markdown file|Could not write"):
        task.bindings.bind(task.id, tmp_path / name)
    assert not task.plan.address
