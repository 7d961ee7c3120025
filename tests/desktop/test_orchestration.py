import json


def clipboard(desk):
    return desk.screen.run("xclip", "-o", "-selection", "clipboard")


def test_the_preview_follows_the_words_and_the_weights_and_is_binding(desk, model):
    owls, jam = (desk.json("ask", "--to", "new", text)["conversation"] for text in ("About owls", "Making plum jam"))
    desk.do("camera.fit")
    desk.type("go on")
    desk.reads(".route", "it is the latest")
    desk.do("entity.select", ids=[owls])
    desk.press("ctrl+w")
    desk.reads(".route", "it has the top weight")
    desk.reads(f"[data-id='{owls}'].target .badge", "1")
    desk.type(" about the sugar in the jam")
    desk.sees(f"$('[data-id=\"{jam}\"].target')")
    asked = model.requests.qsize()
    desk.press("Return")

    assert (asked, desk.answered(2)["id"]) == (2, jam)


def test_a_result_lands_where_its_indicator_was_dragged(desk, model):
    model.scripts.append([gate := model.gate(), "Here I am."])
    desk.type("A slow question\n")
    desk.reads(".indicator", "A slow question")
    desk.drag(desk.where(".indicator .face"), (300, 330))
    desk.sees("$('.indicator').style.transform === 'translate(300px, 330px)'")
    desk.until(lambda: desk.events("turn.placed"))
    gate.set()

    card = desk.answered()
    assert (card["x"] + card["width"] / 2, card["y"] + card["height"] / 2) == (-340, -70)
    desk.sees("!$('.indicator')")


def test_a_tie_starts_anew_and_offers_the_candidates(desk):
    cards = [desk.json("ask", "--to", "new", text)["conversation"] for text in ("About owls", "Making plum jam")]
    for card in cards:
        desk.do("entity.weight", id=card, weight=2)
    desk.do("camera.fit")
    desk.type("make that shorter\n")
    desk.until(lambda: len(desk.entities("conversation")) == 3)
    desk.reads(".offers ~ .prose", "You said: make that shorter")
    desk.at_rest()

    desk.click(*desk.where(".offers [title*=owls]"))

    assert (desk.answered(2)["id"], len(desk.entities("conversation"))) == (cards[0], 2)


def test_the_brain_opens_and_saves(desk):
    desk.click(*desk.where(".brain"))
    desk.sees("document.activeElement.closest('.brain.open')")
    desk.type("Call me Sam\nI like tea")
    desk.reads(".brain.unsaved", "Not saved")
    assert not (desk.home / "agent-memory.txt").exists()

    desk.click(*desk.where(".brain footer button"))

    desk.sees("!$('.brain.unsaved')")
    assert (desk.home / "agent-memory.txt").read_text() == "Call me Sam\nI like tea"


def test_the_inspector_shows_copies_saves_and_clears(desk):
    desk.do("entity.create", text="In plain sight")
    desk.json("ask", "Hello")
    desk.press("ctrl+shift+i")
    desk.reads(".inspector", "persistent memory is off")
    desk.sees("$('.inspector [aria-label*=context]').value.includes('In plain sight')")
    desk.click(*desk.where(".inspector [aria-label*=prompt]"))
    desk.type("x")
    desk.press("ctrl+a", "ctrl+c")
    desk.until(lambda: desk.evaluate("1") and clipboard(desk).startswith("You are Yuu"))

    desk.click(*desk.where(".inspector [title='Copy all']"))
    desk.reads(".inspector footer", "Copied")
    desk.click(*desk.where(".inspector [title^=Download]"))
    desk.reads(".inspector footer", "Saved as")
    [saved] = desk.home.glob("events-*.jsonl")
    assert saved.read_text() == clipboard(desk)
    assert {"sidecar.warm", "sidecar.ask", "canvas.decision"} < {
        json.loads(line)["type"] for line in saved.read_text().splitlines()
    }
    desk.click(*desk.where(".inspector [title^=Clear]"))
    desk.sees("!$('.inspector [aria-label*=events]').value")
    assert desk.answered()
