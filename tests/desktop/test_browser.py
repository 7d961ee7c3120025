import json
import re
import subprocess
from urllib.parse import urlsplit

import pytest

from tests.rig.desk import Desk
from tests.rig.firefox import firefox
from yuu_shell.dictation.peers import network_addresses

pytestmark = pytest.mark.browser


def holders(desk):
    return [tab for tab in desk.browser.pages if tab.query_selector("iframe")]


def recordings(desk):
    return desk.microphone.run("pactl", "list", "source-outputs", stdout=subprocess.PIPE, text=True).stdout.count(
        'application.process.binary = "chromium"'
    )


def says(desk, sentence, word):
    desk.until(lambda: desk.status()["dictation"] == "listening")
    desk.speak(sentence)
    desk.until(lambda: word in desk.scratchpad())


def test_two_tabs_stay_in_step_and_the_microphone_follows_the_user(desk):
    assert recordings(desk) == 0, "nobody has asked for dictation"
    first = desk.tab
    desk.listen()
    says(desk, "Remember the milk.", "milk")

    second = desk.open_tab()
    desk.sees("$('iframe')")
    says(desk, "Bring a camera.", "camera")
    assert (holders(desk), recordings(desk)) == ([second], 1)
    desk.do("palette.open")
    desk.sees("$('.picker[open]')")
    assert not first.query_selector(".picker[open]")
    for tab in (first, second):
        tab.wait_for_selector(".scratchpad[data-dictation=listening]")
        assert tab.input_value(".scratchpad textarea") == desk.scratchpad()

    second.close()
    desk.turn_to(first)
    desk.sees("$('iframe')")
    says(desk, "Good morning to you.", "morning")
    assert re.findall("milk|camera|morning", desk.scratchpad()) == ["milk", "camera", "morning"]
    assert {event["transport"] for event in desk.events("dictation.partial", "dictation.final")} == {"postMessage"}

    first.goto("about:blank")
    desk.until(lambda: "No page of the canvas is open" in str(desk.status()["notices"]))


def test_neither_end_hears_anyone_but_the_other_and_a_link_leads_nothing_back(desk):
    url = desk.status()["dictation_url"]
    final, order = {"heard": {"type": "final", "text": "forged"}}, {"order": {"type": "listen", "on": True}}
    desk.evaluate("(window.obeyed = [], yuu.obey = (order) => obeyed.push(order.type))", page="dictation")

    # The right origin from the wrong window, and the right window with the wrong origin.
    for page, data, origin, source in [
        ("canvas", final, repr(url.rstrip("/")), "window"),
        ("canvas", final, "location.origin", "frames[0]"),
        ("dictation", order, "location.hash.slice(1)", "window"),
        ("dictation", order, "location.origin", "parent"),
    ]:
        event = f"{{data: {json.dumps(data)}, origin: {origin}, source: {source}}}"
        desk.evaluate(f"dispatchEvent(new MessageEvent('message', {event}))", page)
    desk.evaluate("frames[0].postMessage({order: {type: 'any kind'}}, '*')")
    desk.evaluate("yuu.say({type: 'final', text: 'true'})", page="dictation")

    assert desk.until(desk.scratchpad).lower() == "true"
    desk.tab.frames[1].wait_for_function("() => obeyed.includes('any kind')")
    assert "listen" not in desk.evaluate("obeyed", page="dictation")
    assert desk.address.secret not in desk.evaluate("location.href + document.referrer", page="dictation")
    policy = desk.browser.request.get(url).headers["content-security-policy"]
    assert policy.endswith(f"ancestors http://127.0.0.1:{desk.address.port} http://localhost:{desk.address.port}")

    desk.do("entity.create", text=f"[the docs]({url}titles.js)")
    with desk.browser.expect_page() as opened:
        desk.click(*desk.where(".text a"))
    opened.value.wait_for_url(f"{url}titles.js")
    assert opened.value.evaluate("[opener, document.referrer]") == [None, ""]


def test_a_key_that_the_browser_keeps_has_another_which_the_palette_shows(desk):
    desk.press("ctrl+comma")
    desk.click(*desk.where(".settings .primary"))
    desk.sees("!$('.settings').open")
    desk.type("After a dialog")
    desk.until(lambda: desk.scratchpad() == "After a dialog")

    desk.press("ctrl+k")
    for key in ("Alt+W", "Alt+Shift+N", "Alt+Shift+P", "Alt+Q", "Ctrl+Shift+I"):
        desk.reads(".picker", key)
    assert "Ctrl+W" not in desk.sees("$('.picker').innerText")
    desk.press("ctrl+f", "ctrl+shift+d", "Escape", "alt+shift+n")  # The first two must not reach the browser.
    desk.sees("document.activeElement.closest('.text')")

    (desk.home / "shortcuts.toml").write_text(
        'theme.toggle = "Ctrl+T"\nsearch.open = "Alt+T"\nmemory.open = "Ctrl+Shift+J"'
    )
    desk.sees("$('[title*=\"Ctrl+Alt+T\"]')")
    desk.press("ctrl+alt+t", "ctrl+shift+j")

    desk.sees("document.body.className === 'dark' && $('.brain.open')")

    # The browser's own dark mode is followed.
    desk.press("ctrl+alt+t")
    desk.sees("document.body.className === 'light'")
    for scheme in ("dark", "light"):
        desk.tab.emulate_media(color_scheme=scheme)
        desk.sees(f"document.body.className === '{scheme}'")


def test_headless_dictates_through_the_ports_of_its_ssh_line_and_names_one_that_is_missing(closed_desk):
    def without_udp(route):
        route.fulfill(body=re.sub(r"a=(candidate|end-of-candidates).*\n", "", route.fetch().text()))

    desk = closed_desk.start("--headless")
    ports = desk.address.port, urlsplit(desk.status()["dictation_url"]).port
    assert "ssh " + " ".join(f"-L {port}:127.0.0.1:{port}" for port in ports) in desk.output.read_text()
    desk.browser.route("**/offer", without_udp)
    desk.browser.route("**/?canvas=1", lambda route: route.abort(), times=1)
    desk.tab.reload()
    desk.tab.wait_for_selector("iframe", state="attached")
    desk.press("ctrl+shift+d")
    desk.reads(".problem", f"-L {ports[1]}:127.0.0.1:{ports[1]}")

    desk.press("ctrl+shift+d", "ctrl+shift+d")
    desk.sees("$('.scratchpad').dataset.dictation === 'listening'")
    says(desk, "Good morning to you.", "morning")


@pytest.mark.skipif(not network_addresses(), reason="With no network, Firefox has no WebRTC.")
def test_firefox_dictates_too(tmp_path, screen, microphone, model):
    with Desk(tmp_path / "home", screen, microphone, BROWSER="true") as desk:
        desk.use(model)
        with firefox(desk.launch("--browser"), tmp_path / "firefox"):
            desk.listen()
            desk.speak("We should visit the museum")
            desk.press("Return")

            assert "museum" in desk.answered()["turns"][0]["text"]
            assert desk.events("dictation.final")[0]["transport"] == "postMessage"
        assert not desk.faults()
