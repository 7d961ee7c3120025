import shutil
from pathlib import Path

import pytest
from PIL import ImageChops

from tests.rig.desk import PROBED, Desk
from tests.rig.files import picture
from tests.rig.program import Program
from tests.rig.screen import virtual_screen

ROOT = Path(__file__).parents[2]


def look(desk):
    """All but the scratchpad, whose caret blinks."""
    desk.sees("$('.image img').complete && $('.image img').naturalWidth && $('#minimap .view').style.width")
    desk.at_rest()
    desk.point(1270, 400)
    return desk.screen.picture().crop((0, 0, 1280, 650))


def test_after_a_kill_it_reopens_as_it_was_to_the_pixel(desk, tmp_path):
    (tmp_path / "a.png").write_bytes(picture())
    desk.type("Hello\n")
    desk.answered()
    desk.run("import", tmp_path / "a.png")
    long = desk.do("entity.create", text="line\n\n" * 60, x=-560, y=-200)
    pinned = desk.do("entity.create", text="Pinned", x=400, y=-300)
    desk.do("camera.set", x=13.3, y=-7.7, zoom=0.77)
    desk.do("entity.pin", ids=[pinned])
    desk.do("entity.weight", id=long, weight=2)
    desk.do("camera.set", x=-20.4, zoom=0.91)
    desk.sees("$('.zoom').innerText === '91%'")
    desk.at_rest()
    desk.click(*desk.where(f"[data-id='{long}']"), button=5)
    desk.type("Not sent yet")
    desk.until(lambda: desk.entity(long)["scroll"] and desk.scratchpad() == "Not sent yet")
    scene, before = desk.scene(), look(desk)

    desk.kill()
    desk.start()

    assert desk.scene() == scene
    if desk.transport == "title":
        left, top, right, bottom = ImageChops.difference(look(desk), before).getbbox() or (0, 0, 0, 0)
        # Now and then Chromium draws a sliver of the badge differently. The smallest icon is larger than this.
        assert (right - left) * (bottom - top) < 100
    else:  # Today's Chromium smooths edges by what it has drawn before.
        assert ImageChops.difference(look(desk).reduce(8), before.reduce(8)).convert("L").getextrema()[1] < 32


def test_at_200_percent_every_pixel_is_used(new_desk, tmp_path, model):
    with virtual_screen(2700, 1760) as screen, new_desk(tmp_path / "home", screen) as desk:
        screen.run("xprop", "-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi: 192")
        desk.use(model)
        desk.start().do("entity.create", text="Sharp text", x=-100, y=-100)
        desk.reads(".text", "Sharp")

        assert desk.evaluate("[devicePixelRatio, innerWidth, paper.width]") == [2, 1280, 2560]
        words = screen.picture().crop((1100, 620, 1300, 680)).convert("L")
        assert words.getextrema()[0] < 40
        assert ImageChops.difference(words, words.reduce(2).resize(words.size, 0)).getextrema()[1] > 80


@pytest.mark.window
def test_dev_mode_runs_beside_production_touches_nothing_of_it_and_follows_the_source(desk, tmp_path, screen, model):
    def production():
        return {f.name: f.read_bytes() for f in desk.home.iterdir() if "dev" not in f.name and f.suffix != ".log"}

    assert desk.evaluate("document.querySelector('#developer')") is None
    desk.do("snapshot.save")
    desk.quit()
    with Program(desk.home) as headless:
        headless.start("--headless")
        before, source = production(), tmp_path / "source"
        for folder in ("yuu_shell", "web/canvas", "web/dictation", "native_bridge"):
            shutil.copytree(ROOT / folder, source / folder)
        with Desk(desk.home, screen, command=[*PROBED, "--dev"], PYTHONPATH=str(source)) as dev:
            dev.use(model)
            dev.start().click(*dev.where("#developer [title*=Tour]"))
            dev.sees("$('#developer .readout').value.includes('Lisbon')")
            dev.do("snapshot.save")
            assert dev.status()["dictation_url"] == "http://127.0.0.1:8091/"

            page = source / "web/canvas/index.html"
            page.write_text(page.read_text().replace("Think aloud", "Reloaded"))
            dev.until(lambda: len(dev.events("canvas.drawn")) == 2)
            dev.sees("$('h1').textContent === 'Reloaded'")
            with dev.restarting():
                (source / "yuu_shell/scene/samples.py").touch()
            assert dev.entity("talk")["turns"]

        assert production() == before
        assert {"dev-workspace.zmap", "canvas-dev.db", "dev-shortcuts.toml"} < {f.name for f in desk.home.iterdir()}
