"""Files as each version of each format wrote them. They are never rewritten: a new version adds its own."""

import shutil
from pathlib import Path

import pytest

from yuu_shell.scene.belonging import plan_of
from yuu_shell.scene.packing import unpacked
from yuu_shell.scene.plan_records import Revision
from yuu_shell.store.bindings import read_bindings
from yuu_shell.store.catalog import Catalog
from yuu_shell.store.recovery import recover


@pytest.fixture
def first(tmp_path):
    return Path(shutil.copytree(Path(__file__).with_name("samples") / "1", tmp_path / "1"))


def test_the_first_checkpoint_and_journal_open_whole(first):
    recovered = recover(first / "workspace.zmap")
    scene = recovered.scene

    assert (recovered.warning, len(scene.entities), len(scene.links), scene.theme) == ("", 9, 3, "dark")
    assert scene.last_turn("talk").thought == "What should we see?"
    assert (scene.find("talk").home.x, scene.find("talk").session, scene.find("costs").weight) == (680, "s1", 2)
    assert (scene.find("words").pinned, scene.find("brain").saved) == (True, "I like tea")
    assert (scene.find("scratchpad").text, list(scene.selection)) == ("Only in the journal", ["plan"])


def test_the_first_catalog_opens_whole(first):
    catalog = Catalog(first / "canvas.db")

    assert catalog.read(recover(first / "workspace.zmap").scene.find("file").blob) == b"Some bytes"
    assert len(catalog.snapshot("Tour").entities) == 6


def test_the_first_keys_open(first):
    assert read_bindings(first / "shortcuts.toml", {"undo": ["primary+z"]}) == {"undo": ["primary+u"]}


def test_the_second_checkpoint_and_journal_open_whole(tmp_path):
    folder = Path(shutil.copytree(Path(__file__).with_name("samples") / "2", tmp_path / "2"))
    recovered = recover(folder / "workspace.zmap")
    scene = recovered.scene
    plan, (spoken, built) = plan_of(scene, "talk"), scene.turns_of("talk").values()

    assert recovered.warning == ""
    assert [revision.author for revision in scene.records(plan.id, Revision).values()] == ["user", "agent", "user"]
    assert all(words in plan.text for words in ("by any word", "One index", "each kind of card"))
    assert (spoken.kind, spoken.cut, spoken.uses[0].result, built.steps[0].command) == (
        "spoken",
        True,
        "Done.",
        "pytest",
    )
    assert (scene.find("talk").questions[0].id, scene.find("page").form) == ("q1", "Example")


@pytest.mark.parametrize("name", ["2-contexts", "3"])
def test_each_turn_has_its_context_whether_it_was_kept_as_text_or_packed(tmp_path, name):
    folder = Path(shutil.copytree(Path(__file__).with_name("samples") / name, tmp_path / name))
    recovered = recover(folder / "workspace.zmap")

    assert recovered.warning == ""
    assert [unpacked(turn.context) for turn in recovered.scene.turns_of("talk").values()] == [
        '- text a: "Belém…"',
        '- text b: "ありがとう"',
    ]
