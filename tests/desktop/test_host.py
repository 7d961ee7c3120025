import psutil
import pytest

from tests.rig.processes import playing
from yuu_shell.window import gl_probe

pytestmark = pytest.mark.window
ASK_FOR = "navigator.mediaDevices.getUserMedia({{{}: true}}).then(() => 'granted')"


def test_only_the_dictation_page_has_the_microphone(desk):
    assert desk.evaluate(ASK_FOR.format("audio"), page="dictation") == "granted"
    assert desk.evaluate(ASK_FOR.format("audio")) == "NotAllowedError"
    assert desk.evaluate("location.href", page="dictation") == desk.status()["dictation_url"] + "?canvas=1"


@pytest.mark.parametrize("page", ["canvas", "dictation"])
def test_no_other_address_can_be_navigated_to_framed_fetched_or_popped_up(desk, model, page):
    own = desk.evaluate("location.href", page)
    other_page = desk.status()["dictation_url" if page == "canvas" else "canvas_url"]

    for count, target in enumerate([model.url, other_page, own.partition("#")[0] + "main.js"], 1):
        desk.evaluate(f"(window.mark = 1, location.href = '{target}')", page)
        assert desk.evaluate(f"open('{target}') === null", page)
        desk.until(lambda count=count: len(desk.events("window.refused")) == 2 * count)
        framed = f"document.body.append(Object.assign(document.createElement('iframe'), {{src: '{target}'}}))"
        blocked = "addEventListener('securitypolicyviolation', (event) => done(event.effectiveDirective))"
        assert desk.evaluate(f"new Promise((done) => ({blocked}, {framed}))", page) == "frame-src"

    assert desk.evaluate(f"fetch('{model.url}', {{mode: 'no-cors'}})", page) == "TypeError"
    assert desk.evaluate("[location.href, window.mark]", page) == [own, 1]
    assert model.visits == 0


def test_the_host_listens_on_no_port_and_yuu_only_on_loopback(desk):
    host = psutil.Process(desk.status()["pids"]["host"])
    chromium = [host, *host.children(recursive=True)]
    ours = [psutil.Process(desk.process.pid), *(p for p in desk.descendants() if p not in chromium)]

    def links(processes):
        """From one listing of the whole machine, since the graphics probe may end at any moment."""
        return [link for link in psutil.net_connections() if link.pid in {process.pid for process in processes}]

    assert [link for link in links(chromium) if link.status == "LISTEN"] == []
    assert {link.laddr.ip for link in links(ours)} == {"127.0.0.1"}


def test_the_window_is_called_yuu_resizes_and_reopens_at_its_size(desk):
    assert desk.screen.xdotool("getwindowname", desk.screen.window()) == "Yuu"

    desk.screen.xdotool("windowsize", desk.screen.window(), 900, 600)
    desk.until(lambda: desk.scene()["camera"]["width"] == 900)
    desk.quit()

    assert desk.start().evaluate("[innerWidth, innerHeight]") == [900, 600]


def test_a_second_start_raises_the_first(desk):
    window = desk.screen.window()
    desk.screen.xdotool("windowminimize", "--sync", window)

    assert desk.run().returncode == 0
    assert desk.screen.window() == window


def test_a_crashed_renderer_comes_back(desk):
    desk.type("Still here")
    desk.until(lambda: desk.scratchpad() == "Still here")
    renderers = playing(desk, "renderer")
    assert len(renderers) == 2
    for renderer in renderers:
        renderer.kill()

    desk.until(lambda: len(desk.events("window.crash")) == 2 and desk.status()["ready"])
    assert desk.sees("$('.scratchpad textarea').value") == "Still here"


async def test_the_gl_probe_reads_the_renderer_and_may_crash(screen, monkeypatch):
    monkeypatch.setenv("DISPLAY", screen.display)
    renderer = await gl_probe.read_renderer()
    assert "llvmpipe" in renderer
    assert not gl_probe.is_hardware(renderer)
    assert gl_probe.is_hardware("AMD Radeon RX 6600 (navi23, LLVM 15.0.6)")

    monkeypatch.delenv("DISPLAY")
    assert await gl_probe.read_renderer() == ""
