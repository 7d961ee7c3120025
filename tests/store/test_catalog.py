import time

import pytest

from yuu_shell.scene.entities import Entity, Turn
from yuu_shell.scene.scene import Contents
from yuu_shell.store.catalog import KEPT_UNUSED_FOR, Catalog


@pytest.fixture
def catalog(tmp_path):
    return Catalog(tmp_path / "canvas.db")


def card(**fields):
    return Entity("card", "file", 0, 0, 10, 10, **fields)


def sweep_a_month_apart(catalog, contents, monkeypatch, meanwhile=lambda: None):
    catalog.sweep(contents)
    meanwhile()
    later = time.time() + KEPT_UNUSED_FOR + 1
    monkeypatch.setattr(time, "time", lambda: later)
    catalog.sweep(contents)


def test_only_bytes_that_nothing_has_used_for_a_month_are_dropped(catalog, tmp_path, monkeypatch):
    shown, embedded, told, snapped, pasted, unused = (catalog.keep(bytes([n]) * 100_000) for n in range(6))
    catalog.save_snapshot("Once", Contents([card(blob=snapped)]))
    scene = Contents([card(blob=shown, embeds=(("a.png", embedded),))], [Turn("t", "card", 0, "", pictures=(told,))])

    def paste():
        assert catalog.read(unused)
        catalog.keep(catalog.read(pasted))

    sweep_a_month_apart(catalog, scene, monkeypatch, paste)

    assert all(map(catalog.read, (shown, embedded, told, snapped, pasted)))
    assert catalog.read(unused) is None
    assert (tmp_path / "canvas.db").stat().st_size < 600_000


def test_nothing_is_dropped_while_a_damaged_file_may_refer_to_it(catalog, tmp_path, monkeypatch):
    digest = catalog.keep(b"A picture")
    (tmp_path / "workspace-damaged-1").mkdir()

    sweep_a_month_apart(catalog, Contents(), monkeypatch)

    assert catalog.read(digest)
