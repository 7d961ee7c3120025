"""Web pages on the canvas, with real keys and a real mouse."""

import json
import sys
from contextlib import closing

import psutil
import pytest

from tests.rig.sites import Sites
from yuu_shell.browsing.launching import find_browser

LIVE = "$('.browser[data-loading=false] canvas:not([hidden])')"


@pytest.fixture
def sites(closed_desk, model):
    """The user's own browser reports the address that it is given. Yuu's can reach no other host."""
    with closing(Sites()) as served:
        report = f"import urllib.request as r; r.urlopen('{served.url}/heard?what=$1')"
        scripts = {
            "my-browser": f'exec {sys.executable} -c "{report}"',
            "enclosed": f'exec {find_browser("")} --proxy-server={served.url} "$@"',
        }
        for name, script in scripts.items():
            (closed_desk.home / name).write_text(f"#!/bin/sh\n{script}\n")
            (closed_desk.home / name).chmod(0o700)
        closed_desk.environment["BROWSER"] = str(closed_desk.home / "my-browser")
        closed_desk.use(model, f'[web]\nbrowser = "{closed_desk.home / "enclosed"}"')
        yield served
        assert not served.elsewhere


def paste(desk, address):
    desk.click(640, 340)
    desk.copy(address.encode())
    desk.press("ctrl+v")
    return desk.until(lambda: desk.entities("browser"))[0]["id"]


def test_a_pasted_address_is_a_page_to_use_to_ask_about_and_to_find_again(closed_desk, sites, model):
    desk = closed_desk.start()
    id = paste(desk, f"{sites.url}/controls")
    left, top = desk.sees(f"(box => [box.x, box.y])({LIVE}.getBoundingClientRect())")

    def click(band):
        desk.click(left + 30, top + 40 * band + 12)

    click(0)
    desk.type("bees?x")
    desk.copy(" и мёд".encode())
    desk.press("BackSpace", "ctrl+v", "Return")
    sites.hears("typed bees? и мёд")
    desk.copy(b"something else")
    desk.evaluate("addEventListener('copy', () => (window.copied = true), true)")
    desk.press("ctrl+a", "ctrl+x")
    desk.sees("window.copied")
    desk.type("cut: ")
    desk.press("ctrl+v", "Return")
    sites.hears("typed cut: bees? и мёд")
    click(7)
    desk.press("Down", "Return")
    sites.hears("chose two")
    click(3)
    desk.reads(".question", "Your <b>name</b>?")
    desk.type("Ada\n")
    sites.hears("named Ada")
    desk.sees("$('.browser.entered')")
    click(4)
    desk.reads(".remark", "download")

    camera = desk.scene()["camera"]
    desk.click(left + 500, top + 100, button=5)
    sites.hears("scrolled")
    desk.press("Escape", "Escape")
    desk.until(lambda: not desk.scene()["selection"])
    assert (desk.scene()["camera"], desk.scratchpad()) == (camera, "")
    # Whoever a turn of the wheel begins over keeps it for a moment.
    desk.sees("performance.now() > (window.waited = window.waited || performance.now() + 300)")
    desk.click(left + 500, top + 100, button=4)
    desk.until(lambda: desk.scene()["camera"]["y"] < camera["y"])
    desk.do("camera.set", x=camera["x"], y=camera["y"], zoom=1.25)
    desk.sees(f"(page => Math.abs(page.width - 1.25 * page.parentNode.offsetWidth) < 1)({LIVE})")
    desk.do("camera.set", x=camera["x"], y=camera["y"], zoom=1)
    desk.sees(f"(page => page.width === page.parentNode.offsetWidth)({LIVE})")

    desk.click(*desk.where(".browser .site"))
    desk.type(f"{sites.url}/\n")
    desk.reads(".browser h2", "Keeping bees")
    desk.press("alt+Left")
    desk.reads(".browser h2", "Controls")
    desk.click(*desk.where(".browser [title^=Forward]:enabled"))
    desk.reads(".browser h2", "Keeping bees")
    desk.click(*desk.where("[title='Open in my browser']"))
    sites.hears(f"{sites.url}/")

    model.scripts.append([f"![a hive]({sites.url}/beacon.png) {sites.url}/from-the-model"])
    desk.run("ask", "How much honey do they need?")
    sent = str(model.next_request())
    assert all(part in sent for part in (f"web-page {id}", sites.url, "Keeping bees", "twenty kilograms"))
    conversation = desk.answered()["id"]
    desk.do("link.create", **{"from": id, "to": conversation})
    desk.do("entity.move", ids=[id], dx=9000, dy=0)
    desk.run("ask", "--to", conversation, "And in spring?")
    assert "a resource of this conversation" in str(model.next_request())
    desk.reads(".conversation a", "a hive")
    desk.do("camera.fit", ids=[id])

    browser = desk.status()["pids"]["browser"]
    desk.quit()
    assert not psutil.pid_exists(browser)
    assert not {"/beacon.png", "/from-the-model"} & set(sites.asked)
    sites.asked.clear()
    desk.start(ready=False)
    desk.sees("$('.browser .kept img').naturalWidth > 300")
    assert (sites.asked, desk.status()["pids"].get("browser")) == ([], None)
    desk.click(*desk.where("[title='Load the page']"))
    desk.sees(LIVE)
    assert len(list((desk.home / "page-pictures").iterdir())) == 1


def test_an_imported_address_waits_for_a_click_and_the_reader_view_follows_links(closed_desk, sites, model):
    closed_desk.use(model, '[web]\nbrowser = "none"')
    desk = closed_desk.start(ready=False)
    box = {"type": "link", "y": 0, "width": 500, "height": 400}
    nodes = [{"id": "web", "x": 0, "url": f"{sites.url}/", **box}, {"id": "bad", "x": 520, "url": "file:///a", **box}]
    (file := desk.home / "links.canvas").write_text(json.dumps({"nodes": nodes}))
    desk.do("canvas.import", path=str(file))
    desk.sees("$('[data-id=bad]:not(.unfilled)') && !$('#world.moving')")
    desk.click(*desk.where("[data-id=bad] [title='Load the page']"))
    desk.reads("#notices", "Only http and https")
    own = json.dumps({"text": desk.status()["canvas_url"]})
    assert "Yuu's own" in desk.run("do", "entity.paste", own).stderr
    assert (len(desk.entities("browser")), sites.asked) == (2, [])
    stranger = "new WebSocket(`ws://${location.host}/web-pages`, 'guess')"
    assert (
        desk.evaluate(
            f"new Promise((end) => Object.assign({stranger}, {{onopen: end, onerror: end}})).then((e) => e.type)"
        )
        == "error"
    )

    desk.click(*desk.where("[data-id=web] [title='Load the page']"))
    desk.reads("[data-id=web] .prose", "twenty kilograms")
    desk.click(*desk.sees("(box => [box.x + 9, box.y + 9])($('[data-id=web] .prose a').getClientRects()[0])"))
    desk.reads("[data-id=web] .prose", "the old queen")
    assert desk.do("web.state", id="web")["back"]
    assert sites.asked == ["/", "/second"]


def test_page_down_scrolls_a_page_that_fills_the_window(closed_desk, sites):
    desk = closed_desk.start()
    paste(desk, f"{sites.url}/controls")
    desk.sees(LIVE)
    desk.press("ctrl+shift+f")
    desk.sees("document.activeElement.matches('.enlarged')")
    desk.press("Next")
    sites.hears("scrolled")
