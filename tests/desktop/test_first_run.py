import json

import watchfiles

from tests.desktop.layout import above
from tests.rig.desk import Desk
from tests.rig.portal import desktop_portal
from tests.rig.screen import virtual_screen


def remembered(desk, **wanted):
    file = desk.home / "window.json"
    for _, _ in zip(range(300), watchfiles.watch(desk.home, rust_timeout=200, yield_on_timeout=True), strict=False):
        if file.exists() and wanted.items() <= json.loads(file.read_text()).items():
            return True
    return False


def test_on_a_small_dark_desktop_it_fits_shows_its_keys_and_comes_back_where_it_was(tmp_path, model):
    with (
        virtual_screen(1024, 600) as screen,
        desktop_portal() as portal,
        Desk(tmp_path / "home", screen, DBUS_SESSION_BUS_ADDRESS=portal.address, GTK_THEME="") as desk,
    ):
        portal.set_dark(True)
        desk.use(model)
        desk.start()
        assert desk.sees("document.body.className") == "dark"
        assert screen.box()[3] <= 600
        assert desk.evaluate("innerWidth") <= 1024

        desk.press("question")
        desk.reads(".picker.keys li", "Ctrl+Shift+D")
        assert desk.sees("(list => [list.scrollHeight - list.clientHeight])($('.picker ul'))") == [0]
        desk.press("Escape")
        desk.type("Why?")
        desk.until(lambda: desk.scratchpad() == "Why?")

        desk.press("Return")
        talk = desk.answered()["id"]
        desk.press("ctrl+p")
        desk.sees(f"!$('#world.moving') && {above('.plan', '.scratchpad')}")

        with desk.stalled():
            desk.press("ctrl+shift+n")
            desk.type("Early\n")
        desk.sees(f"document.activeElement.closest('.text') && {above('.text', '.scratchpad')}")
        desk.type("Late")
        desk.until(lambda: desk.entities("text")[0]["text"] == "Early\nLate")
        desk.press("Escape")

        portal.set_dark(False)
        corner = "$('#minimap canvas').getContext('2d').getImageData(0, 0, 1, 1).data"
        desk.sees(f"document.body.className === 'light' && {corner}[0] === 255")
        desk.do("theme.toggle")
        screen.xdotool(
            "windowsize", "--sync", screen.window(), 700, 450, "windowmove", "--sync", screen.window(), 210, 90
        )
        desk.until(lambda: desk.scene()["camera"]["width"] == 700)
        desk.do("conversation.park", id=talk)
        desk.do("parking.show")
        desk.reads("#toolbar", "Leave the parking lot")
        desk.sees(above("#toolbar", "#notices"))
        desk.press("ctrl+shift+e")
        desk.sees("!$('#toolbar.in-the-lot')")
        box = screen.box()
        assert remembered(desk, place=list(box[:2]))
        assert "Icon (128 x 128)" in screen.run("xprop", "-id", screen.window(), "_NET_WM_ICON")
        states = {check["name"]: check["state"] for check in desk.json("doctor")["checks"]}
        assert states == states | {"display": "ok", "window": "ok", "ports": "ok", "microphone": "note"}
        desk.quit()

        desk.start()
        assert (screen.box(), desk.sees("document.body.className")) == (box, "dark")
        screen.run("wmctrl", "-ir", screen.window(), "-b", "add,maximized_vert,maximized_horz")
        assert remembered(desk, maximised=True)
        desk.kill()

        desk.start()
        assert "MAXIMIZED_HORZ" in screen.run("xprop", "-id", screen.window(), "_NET_WM_STATE")
        assert not desk.faults()
