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
    assert "[parked] Hello" in app.run("scene").stdout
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
    (neighbour := tmp_path / "out/a.canvas.new").write_text("precious too")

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
    assert neighbour.exists()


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


def test_a_vault_s_embeds_and_sections_show_and_an_export_never_names_a_stranger_s_file(yuu, tmp_path):
    mine, other = tmp_path / "mine", tmp_path / "other"
    for folder in (mine / ".obsidian", mine / "deep", other):
        folder.mkdir(parents=True)
    (mine / "a.png").write_bytes(picture("teal"))
    (other / "a.png").write_bytes(picture("red"))
    (mine / "deep/b.png").write_bytes(picture("blue"))
    (mine / "n.md").write_text("# One\nfirst\n# Two\nsecond\n# Three")
    nodes = [
        node("a", "file", file="a.png"),
        node("n", "file", file="n.md", subpath="#Two"),
        node("t", text="![[b.png]]"),
    ]
    (mine / "in.canvas").write_text(json.dumps({"nodes": nodes}))

    yuu.json("import", mine / "in.canvas")
    yuu.json("export", other / "out.canvas")

    assert [e["text"] for e in yuu.json("scene")["entities"] if e["id"] == "n"] == ["# Two\nsecond\n"]
    named = json.loads((other / "out.canvas").read_text())["nodes"][0]["file"]
    assert [(other / name).read_bytes() for name in (named, "a.png", "b.png")] == [
        *map(picture, ("teal", "red", "blue"))
    ]


def test_what_was_added_to_a_transcript_elsewhere_is_kept(yuu, tmp_path):
    yuu.json("ask", "Hello")
    yuu.json("export", file := tmp_path / "a.canvas")
    file.write_text(file.read_text().replace("# Hello", "# Hello, with my remark"))

    yuu.json("import", file)

    assert "with my remark" in str([e["text"] for e in yuu.json("scene")["entities"] if e["kind"] == "text"])


def test_a_cut_card_gets_its_links_back_and_undo_shows_what_it_does(app):
    a, b = app.do("entity.create", text="A"), app.do("entity.create", text="B")
    app.do("link.create", **{"from": a, "to": b})
    links, copied = app.scene()["links"], app.do("entity.copy", ids=[a])
    app.do("entity.delete", ids=[a])
    assert (app.do("entity.paste", **copied), app.scene()["links"]) == ([a], links)

    app.do("camera.set", x=9000)
    app.do("undo")

    assert app.scene()["camera"]["x"] < 1000
