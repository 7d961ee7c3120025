"""Real pages in the real browser."""

import os
import signal
import time
from urllib.parse import urlencode

import psutil
import pytest

from tests.rig.surfer import PLAIN
from yuu_shell.browsing import opening, tab
from yuu_shell.browsing.messages import Answer, Insert, Viewport
from yuu_shell.browsing.page import LONGEST_TEXT
from yuu_shell.scene.changes import Edit, Remove
from yuu_shell.scene.undo import Undo


async def test_a_page_is_refused_what_is_not_the_web_and_the_user_is_told(surfer, sites):
    asks = urlencode(
        {
            "site": f"{sites.url}/second",
            "yuu": surfer.own.url,
            "alias": surfer.own.url.replace("127.0.0.1", "localhost"),
        }
    )
    id = surfer.open(f"/greedy?{asks}")
    denied = ["microphone denied", "camera denied", "geolocation denied", "recording refused", "pop-up refused"]
    await surfer.hears(*denied, "site granted", "yuu refused", "alias refused")
    family = [browser := psutil.Process(surfer.cards.pid), *browser.children(recursive=True)]
    assert not [
        c for process in family if process.is_running() for c in process.net_connections() if c.status == "LISTEN"
    ]

    await surfer.reads(surfer.open("/controls", id), "Controls")
    for band, words in {4: "download", 5: "Only http", 6: "your files", 9: "download"}.items():
        surfer.click(id, band)
        await surfer.is_told(words)
    assert [e.id for e in surfer.scene.entities.values() if e.kind == "browser"] == [id]
    surfer.click(id, 8)
    await surfer.fails(id, "Only http")
    assert surfer.scene.entities[id].title == "Controls"

    (secret := surfer.home / "secret.txt").write_text("mine")
    failures = {
        "/broken": "EMPTY_RESPONSE",
        "/redirect": "redirects without end",
        f"/redirect?to={secret.as_uri()}": "Only http",
        f"/redirect?to={surfer.own.url}": "not found",
    }
    for path, words in failures.items():
        await surfer.fails(surfer.open(path, id), words)
        assert not surfer.scene.entities[id].text
    assert not surfer.own.asked
    surfer.open("/password", id)
    await surfer.is_told("password")
    await surfer.fails(surfer.open("/download"), "download")

    await surfer.reads(surfer.open("/dead-link", id), "Dead link")
    surfer.click(id, 0)
    await surfer.fails(id, "EMPTY_RESPONSE")
    assert (surfer.scene.entities[id].address, surfer.scene.entities[id].text) == (f"{sites.url}/broken", "")
    surfer.do("web.back", id)
    assert (await surfer.reads(id, "Dead link")).text == "Gone"
    sites.broken.add("/dead-link")
    surfer.do("web.reload", id)
    await surfer.fails(id, "EMPTY_RESPONSE")
    assert surfer.scene.entities[id].text == "Gone"


async def test_slow_endless_and_odd_pages_leave_the_card_usable(surfer, sites):
    id = surfer.open("/endless")
    await surfer.until(lambda: "And so on" in surfer.scene.entities[id].text and id in surfer.frames)
    assert surfer.cards.state(id).loading
    surfer.do("web.stop", id)
    await surfer.reads(id, "Endless")

    slow = surfer.open("/slow")
    surfer.open("/redirect?to=/odd", id)
    odd = await surfer.reads(id, "<b>?" + "x" * 296)
    assert odd.address == f"{sites.url}/odd"
    await surfer.until(lambda: len(surfer.scene.entities[id].text) == LONGEST_TEXT)
    assert surfer.cards.state(slow).loading
    surfer.do("web.stop", slow)
    await surfer.until(lambda: not surfer.cards.state(slow).loading)
    surfer.do("web.reload", slow)
    surfer.scene.edit([Edit(slow, title="My name for it")])
    sites.release.set()
    await surfer.until(lambda: surfer.scene.entities[slow].text == "It took a while.")
    assert surfer.scene.entities[slow].title == "My name for it"

    await surfer.reads(surfer.open("/controls", id, Viewport(600, 400, 1.5)), "Controls")
    await surfer.until(lambda: surfer.frames[id].size == (900, 600))
    surfer.click(id, 3)
    assert (await surfer.until(lambda: surfer.cards.state(id).question)).text == "Your <b>name</b>?"
    surfer.cards.obey(Answer(id, False, ""))
    await surfer.hears("named null")
    surfer.click(id, 2)
    [opened] = await surfer.until(lambda: [e for e in surfer.scene.entities.values() if e.title == "Swarms"])
    assert not opened.box.overlaps(surfer.scene.entities[id])


async def test_pages_out_of_view_sleep_and_only_so_many_stay_open(surfer, monkeypatch):
    monkeypatch.setattr(opening, "MOST_OPEN", 2)
    first = surfer.open("/")
    await surfer.reads(moving := surfer.open("/moving"), "Moving")
    await surfer.until(lambda: moving in surfer.frames)
    surfer.look(moving, None)
    await surfer.hears("freeze")
    del surfer.frames[moving]
    surfer.look(moving, PLAIN)
    await surfer.hears("resume")
    await surfer.until(lambda: moving in surfer.frames and surfer.scene.entities[first].saved)

    surfer.look(moving, None)
    await surfer.reads(third := surfer.open("/second"), "Swarms")
    assert [surfer.cards.state(id).mode for id in (first, moving, third)] == ["live", "kept", "live"]
    assert surfer.cards.kept.read(surfer.scene.entities[moving].saved)

    surfer.cards.obey(Insert(first, "half a letter"))
    surfer.look(first, None)
    surfer.cards.setting = "none"
    surfer.open("/slow", moving)
    await surfer.until(lambda: surfer.cards.state(moving).mode == "reader")
    assert [surfer.cards.state(id).mode for id in (first, third)] == ["live", "kept"]
    surfer.scene.edit([Remove(first)])
    await surfer.until(lambda: not surfer.cards.pid)


async def test_a_page_stopped_on_its_way_stays_away_and_undo_brings_back_a_replaced_one(surfer, sites):
    undo, scene = Undo(surfer.scene, time.monotonic), surfer.scene
    surfer.do("web.stop", stopped := surfer.open("/controls"))
    surfer.do("web.close", id := surfer.open("/"))
    await surfer.reads(surfer.open("/", id), "Keeping bees")
    await surfer.until(lambda: scene.entities[id].saved)
    assert surfer.cards.state(stopped).mode == "kept"
    assert (sites.asked.count("/"), sites.asked.count("/controls")) == (1, 0)

    surfer.do("web.close", id)
    before = scene.entities[id]
    await surfer.reads(surfer.open("/second", id), "Swarms")
    undo.undo()
    await surfer.until(lambda: not surfer.cards.pid)
    assert scene.entities[id] == before
    assert surfer.cards.kept.read(before.saved)


async def test_a_stuck_page_a_crashed_one_and_a_crashed_browser_all_load_again(surfer, sites, monkeypatch):
    monkeypatch.setattr(tab, "_PATIENCE", 1)
    id = surfer.open("/busy")
    await surfer.until(lambda: id in surfer.frames)
    await surfer.reads(id, "Busy")
    surfer.click(id, 0)
    await surfer.fails(id, "stopped answering")
    sites.release.set()
    await surfer.until(lambda: not surfer.cards.state(id).problem)

    await surfer.reads(surfer.open("/stuck", id), "Stuck")
    surfer.click(id, 0)
    await surfer.fails(id, "stopped answering")
    await surfer.reads(surfer.open("/second", id), "Swarms")

    for process in psutil.Process(surfer.cards.pid).children(recursive=True):
        if "--type=renderer" in " ".join(process.cmdline()):
            process.kill()
    await surfer.fails(id, "crashed")
    await surfer.reads(surfer.open("/", id), "Keeping bees")

    os.kill(surfer.cards.pid, signal.SIGKILL)
    await surfer.fails(id, "has stopped")
    assert "twenty kilograms" in surfer.scene.entities[id].text
    await surfer.reads(surfer.open("/second", id), "Swarms")


@pytest.mark.parametrize("program", ["none", "false"])
async def test_without_a_browser_that_starts_the_card_is_a_reader_view(surfer, sites, program):
    surfer.cards.setting = program
    card = await surfer.reads(id := surfer.open("/"), "Keeping bees")
    assert surfer.cards.state(id).mode == "reader"
    assert f"[Read about swarms]({sites.url}/second)" in card.text
    assert "newsletter" not in card.text
    assert sites.asked == ["/"]
    assert bool(surfer.remarks) == (program == "false")
