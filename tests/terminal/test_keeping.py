"""Work that is put away, sent out or brought in is never lost."""

import json
import sqlite3
from contextlib import closing

from tests.rig.asking import asking
from tests.rig.files import node, picture


def ids(app):
    return {entity["id"] for entity in app.scene()["entities"]}


def test_clear_spares_parked_cards_and_is_undone_or_restored_after_a_kill(app):
    card = app.json("ask", "Hello")["conversation"]
    spot = app.entity(card)
    app.do("conversation.park", id=card)
    fixtures = ids(app)
    a, b = app.do("entity.create", text="A"), app.do("entity.create", text="B")
    app.do("link.create", **{"from": a, "to": b, "label": "then"})
    app.do("parking.show")
    assert app.json("ask", "--dry-run", "More")["route"] == "create"
    before = app.scene()

    app.do("canvas.clear")
    assert (ids(app), app.scene()["links"]) == (fixtures, [])
    app.do("undo")
    assert app.scene()["links"] == before["links"]
    app.do("canvas.clear")
    app.do("conversation.restore", id=card)
    assert app.entity(card) == spot
    app.kill()
    app.start("--headless").do("snapshot.restore", name=app.do("snapshot.list")[0]["name"])

    assert {e["id"]: e for e in app.scene()["entities"]} == {e["id"]: e for e in before["entities"]}
    assert app.do("snapshot.list")[0]["name"].startswith("Before restoring")
    assert [app.do("snapshot.save", name="Mine") for _ in range(2)] == ["Mine", "Mine (2)"]


def test_a_send_and_its_whole_reply_are_one_step(app, model):
    app.do("entity.write", id="scratchpad", text="Hello")
    app.do("scratchpad.send")
    card = app.answered()
    app.do("undo")
    assert (app.entities("conversation"), app.scratchpad()) == ([], "Hello")
    app.do("redo")
    assert (app.entities("conversation"), app.scratchpad()) == ([card], "")

    model.scripts.append(["So far", model.gate()])
    with asking(app, "--to", card["id"], "More"):
        app.until(lambda: "So far" in str(app.scene()))
        app.do("undo")
    assert (app.entities("conversation"), app.status()["active_requests"]) == ([card], 0)


def test_a_scene_goes_out_with_its_pictures_and_conversations_and_comes_back_beside_itself(yuu, tmp_path):
    (tmp_path / "red.png").write_bytes(picture())
    (tmp_path / "note.md").write_text("# Title\r\nBody")
    card = yuu.json("ask", "Hello")["conversation"]
    yuu.run("do", "entity.weight", json.dumps({"id": card, "weight": 2}))
    assert yuu.run("import", tmp_path / "red.png", tmp_path / "note.md").returncode == 0
    (tmp_path / "out").mkdir()
    (tmp_path / "out/a.canvas").write_text("precious")

    yuu.json("export", tmp_path / "out/a.canvas")
    yuu.json("export", tmp_path / "out/talk.md")
    copies = yuu.json("import", tmp_path / "out/a.canvas")["entities"]

    entities = [entity for entity in yuu.json("scene")["entities"] if not entity["pinned"]]
    facts = [(e["kind"], e["text"], e["weight"], e["turns"], e["y"]) for e in entities]
    assert ([e["id"] for e in entities[3:]], facts[3:]) == (copies, facts[:3])
    assert min(e["x"] for e in entities[3:]) > max(e["x"] + e["width"] for e in entities[:3])
    assert entities[0]["session"] != entities[3]["session"]
    assert "**Agent:**\n\nYou said: Hello" in (tmp_path / "out/talk.md").read_text()
    assert [file.read_text() for file in yuu.home.glob("replaced/*/a.canvas")] == ["precious"]


def test_a_newer_catalog_is_refused_untouched_and_a_damaged_one_is_set_aside(yuu, tmp_path):
    (tmp_path / "a.canvas").write_text(json.dumps({"nodes": [node("a", text="A")]}))
    catalog = yuu.home / "canvas.db"
    with closing(sqlite3.connect(catalog)) as database:
        database.execute("PRAGMA user_version = 2")
    newer = catalog.read_bytes()
    assert "newer Yuu" in yuu.run("import", tmp_path / "a.canvas").stderr
    assert catalog.read_bytes() == newer

    catalog.write_bytes(b"noise" * 999)
    finished = yuu.run("import", tmp_path / "a.canvas")

    assert (finished.stdout, "was damaged" in finished.stderr) == ("a\n", True)
    assert [file.read_bytes() for file in yuu.home.glob("*damaged*/canvas.db")] == [b"noise" * 999]
