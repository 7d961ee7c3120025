"""Commands that a board is reorganised with, on the whole shell."""

import base64

from tests.rig.files import picture
from tests.rig.shell import shell
from yuu_shell.scene import arranging
from yuu_shell.scene.view import View


async def test_a_group_is_reached_from_a_card_and_keeps_its_cards_when_they_are_tidied():
    async with shell() as yuu:
        run = yuu.app.commands.run
        pile = [run("entity.create", {"text": "Idea", "x": 9000 + 8 * n, "y": 9000}) for n in range(4)]
        inner = run("entity.group", {"ids": pile})
        run("entity.select", {"ids": pile[:1]})
        run("select.group", {})
        run("entity.tidy", {})

        assert list(yuu.scene.selection) == [inner]
        assert {card.id for card in arranging.members(yuu.scene, yuu.scene.find(inner))} == set(pile)
        assert "in a group" in await yuu.do("select.group")
        outer = run("entity.group", {})
        run("entity.select", {"ids": [inner]})
        run("select.group", {})
        assert list(yuu.scene.selection) == [outer]


async def test_an_imported_file_is_shown_whole():
    async with shell() as yuu:
        yuu.app.commands.run("camera.set", {"x": 9000, "y": 9000, "zoom": 1})
        for _ in range(4):
            await yuu.do("canvas.add", name="map.png", data=base64.b64encode(picture(size=(480, 320))).decode())

            [card] = yuu.scene.chosen(None)
            assert yuu.scene.camera.to_world(View(yuu.scene).clear_area()).grown(1).holds(card)
