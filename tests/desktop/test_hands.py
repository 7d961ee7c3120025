import json
from contextlib import contextmanager

import pytest

from tests.rig.files import node, picture

# At the start, the world's origin is at the middle of the window, (640, 400).


def note(desk, text, x, y):
    id = desk.do("entity.create", text=text, x=x, y=y, width=160, height=80)
    desk.where(f"[data-id='{id}']")
    return id


def place(desk, id):
    return desk.entity(id)["x"], desk.entity(id)["y"]


def camera(desk):
    return [desk.scene()["camera"][name] for name in ("x", "y", "zoom")]


def from_palette(desk, words):
    desk.press("ctrl+k")
    desk.type(f"{words}\n")


@contextmanager
def layout(desk, name):
    desk.screen.run("setxkbmap", name)
    try:
        yield
    finally:
        desk.screen.run("setxkbmap", "us")


def test_cards_are_swept_aligned_grouped_carried_duplicated_and_all_undone(desk):
    a, b = note(desk, "A", -300, -200), note(desk, "B", -100, -100)
    desk.drag((300, 150), (760, 420))
    desk.until(lambda: set(desk.scene()["selection"]) == {a, b})
    from_palette(desk, "align top")
    desk.until(lambda: place(desk, b) == (-100, -200))
    # The name is typed before a busy shell has made the group.
    with desk.stalled():
        desk.press("Down", "ctrl+g")
        desk.type("Two\n")
    [group] = desk.until(lambda: desk.entities("group"))
    desk.until(lambda: desk.entity(group["id"])["title"] == "Two")
    desk.sees("$('#dots:not([hidden])')")
    desk.drag((330, 170), (330, 270))
    desk.until(lambda: place(desk, a) == (-300, -92))
    desk.press("F2")
    desk.type("Pair")
    desk.press("ctrl+d")
    desk.until(lambda: [g["title"] for g in desk.entities("group")] == ["Pair", "Pair"])
    assert len(desk.entities("text")) == 4

    desk.press(*["ctrl+z"] * 7)

    desk.until(
        lambda: not desk.entity(group["id"]) and (place(desk, a), place(desk, b)) == ((-300, -200), (-100, -100))
    )


def test_a_link_is_drawn_labelled_and_deleted(desk):
    a, b = note(desk, "A", -300, -100), note(desk, "B", 140, -100)
    desk.click(420, 340)
    desk.drag(desk.where(".dot[data-side=right]"), (860, 340))
    [link] = desk.until(lambda: desk.scene()["links"])
    assert (link["from"], link["to"]) == (a, b)

    desk.sees("$('#paper').getContext('2d').getImageData(640, 339, 1, 2).data.some((value) => value < 220)")
    desk.click(640, 340, times=2)
    desk.sees("$('input.line')")
    desk.type("leads to\n")
    desk.until(lambda: desk.scene()["links"][0]["label"] == "leads to")
    desk.press("Delete")

    desk.until(lambda: not desk.scene()["links"])
    assert len(desk.entities("text")) == 2


def test_cards_text_and_pictures_cross_the_clipboard(desk):
    note(desk, "Copy me", -300, -200)
    desk.click(420, 250)
    desk.press("ctrl+x")
    desk.until(lambda: not desk.entities("text"))
    desk.point(840, 300)
    desk.press("ctrl+v")
    [copy] = desk.until(lambda: desk.entities("text"))
    assert (copy["text"], copy["x"], copy["width"]) == ("Copy me", 120, 160)
    assert desk.screen.run("xclip", "-o", "-selection", "clipboard") == "Copy me"

    desk.copy("From elsewhere ✓".encode())
    desk.press("ctrl+v")
    desk.reads(".text", "From elsewhere ✓")
    assert len({place(desk, card["id"]) for card in desk.entities("text")}) == 2
    desk.copy(picture(), "image/png")
    desk.point(300, 400)
    desk.press("ctrl+v")

    assert desk.sees("$('.image img').naturalWidth") == 200


def test_dropped_files_land_under_the_pointer_and_a_canvas_finds_its_vault(desk, tmp_path):
    (tmp_path / "red one.png").write_bytes(picture())
    (tmp_path / "script.py").write_text("def f(): pass")
    (tmp_path / "my board.canvas").write_text(json.dumps({"nodes": [node("n", "file", 5000, file="red one.png")]}))

    desk.drop(400, 300, tmp_path / "red one.png", tmp_path / "script.py")
    desk.reads(".file .code", "def f")
    assert [(image["x"], image["y"]) for image in desk.entities("image")] == [(-340, -150)]
    desk.drop(400, 300, tmp_path / "my board.canvas")

    # A browser tells no page where a file is, so there the picture is a placeholder.
    assert desk.until(lambda: desk.entity("n"))["kind"] == ("image" if desk.transport == "title" else "file")


def test_the_palette_exports_and_imports(desk, tmp_path):
    note(desk, "Out and back", 0, 0)
    for command, name in [("export the canvas", "board.canvas"), ("import", "boa")]:
        from_palette(desk, command)
        desk.sees("$('.picker[open] input').value.includes('/')")
        # An export starts with a name, and an import with only a folder, which a whole path replaces.
        desk.press("End" if command == "import" else "ctrl+a")
        desk.type(f"{tmp_path}/{name}\n")
        desk.reads(".notice.flash", f"{command[:6].title()}ed")

    assert [entity["text"] for entity in desk.entities("text")] == ["Out and back"] * 2


def test_two_fingers_pan_and_a_long_card_scrolls_but_catches_no_pan(desk):
    id = desk.do("entity.create", text="line\n\n" * 80, x=-100, y=0, width=200, height=250)
    desk.where(".text")
    desk.click(640, 500, button=5)
    desk.sees("$('.text .prose').scrollTop")
    assert camera(desk) == [0, 0, 1]

    desk.until(lambda: desk.entity(id)["scroll"])
    scrolled = desk.sees("$('.text .prose').scrollTop")
    desk.point(640, 380)
    desk.screen.xdotool("click", "--repeat", 4, "--delay", 40, 5, "click", 7)

    desk.until(lambda: camera(desk)[0] > 0 and camera(desk)[1] > 150)
    assert desk.sees(f"$('[data-id=\"{id}\"] .prose').scrollTop") == scrolled


def test_a_pinch_zooms_about_the_pointer(desk):
    pinch = "new WheelEvent('wheel', {deltaY: -8, ctrlKey: true, clientX: 840, clientY: 400, cancelable: true})"
    desk.evaluate(f"[...Array(10)].forEach(() => stage.dispatchEvent({pinch}))")

    desk.until(lambda: camera(desk) == pytest.approx([100, 0, 2]))


def test_shortcuts_work_in_other_layouts_and_with_caps_lock(desk):
    # By their places on the keyboard.
    n, z, w, zero = "57", "52", "25", "19"
    for name, undo, caps in [("ru", z, []), ("gr", z, []), ("fr", w, []), ("us", z, ["Caps_Lock"])]:
        desk.do("camera.set", zoom=2)
        with layout(desk, name):
            desk.press(*caps, f"ctrl+{zero}", f"{'ctrl' if desk.transport == 'title' else 'alt'}+shift+{n}")
            desk.until(lambda: desk.entities("text") and camera(desk)[2] == 1)
            desk.sees("document.activeElement.closest('.text')")
            desk.press(f"ctrl+{undo}", *caps)
            desk.until(lambda: not desk.entities("text"))


def test_enter_that_confirms_a_composition_never_sends(desk):
    desk.type("nihon")
    enter = "new KeyboardEvent('keydown', {key: 'Enter', bubbles: true, cancelable: true})"
    for mark in ("{isComposing: {value: true}}", "{keyCode: {value: 229}}"):
        assert desk.evaluate(f"document.activeElement.dispatchEvent(Object.defineProperties({enter}, {mark}))")
    desk.type("go\n")

    assert desk.answered()["turns"][0]["text"] == "nihongo"


def test_a_release_outside_the_window_and_a_lost_space_leave_nothing_stuck(desk):
    id = note(desk, "Drag me", -600, -100)
    desk.screen.xdotool("windowmove", "--sync", desk.screen.window(), 100, 50)
    desk.drag((120, 340), (-40, 340))
    # For as long as it was held outside, the view has moved too.
    desk.until(lambda: place(desk, id) == pytest.approx((camera(desk)[0] - 760, -100), abs=1))
    left = place(desk, id), camera(desk)
    desk.point(700, 300)

    desk.screen.xdotool("keydown", "space")
    desk.sees("stage.dataset.cursor === 'grab'")
    desk.screen.xdotool("windowminimize", "--sync", window := desk.screen.window())
    desk.screen.xdotool("keyup", "space", "windowactivate", "--sync", window)
    desk.drag((600, 500), (30, 330))

    desk.sees("$('.text.selected') && marquee.hidden && !stage.classList.contains('held')")
    assert (place(desk, id), camera(desk)) == left


def test_search_flies_to_text_in_any_script_which_can_then_be_edited(desk):
    texts = {
        "東京": "明日は東京へ 🚄",
        "مرحبا": "مَرْحَبًا بالعالم",
        "🚄": "明日は東京へ 🚄",
        "CAFE": "line\n\n" * 50 + "Un café",
    }
    ids = {text: desk.do("entity.create", text=text, x=9000 * n, y=9000) for n, text in enumerate(set(texts.values()))}
    for typed, text in texts.items():
        desk.press("ctrl+f")
        desk.copy(typed.encode())
        desk.press("ctrl+v")
        desk.sees(f"$('.picker input').value === '{typed}'")
        desk.press("Return")
        desk.sees(f"$('[data-id=\"{ids[text]}\"].selected mark.found')")
    assert desk.sees("$('.selected .prose').scrollTop") > 1000

    arabic = ids[texts["مرحبا"]]
    desk.do("camera.fit", ids=[arabic])
    desk.do("entity.select", ids=[arabic])
    assert desk.sees(f"getComputedStyle($('[data-id=\"{arabic}\"].selected p')).direction") == "rtl"
    desk.press("F2")
    desk.type("!")
    desk.until(lambda: desk.entity(arabic)["text"] == "مَرْحَبًا بالعالم!")


def test_the_minimap_steers_and_a_task_is_ticked(desk):
    far = desk.do("entity.create", text="- [ ] Pack", x=6000, y=0)
    desk.do("entity.create", text="Other end", x=-6000, y=0)
    desk.sees("$('#minimap .view').style.width === '16px'")
    x, y = desk.where("#minimap")
    desk.click(x + 74, y)
    desk.at_rest()
    desk.click(*desk.where(".task"))

    desk.until(lambda: desk.entity(far)["text"] == "- [x] Pack")


def test_saved_keys_apply_at_once_and_a_clash_keeps_the_last_good_ones(desk):
    shortcuts = desk.home / "shortcuts.toml"
    shortcuts.write_text('theme.toggle = "Ctrl+Alt+T"')
    desk.sees("$('[title*=\"Ctrl+Alt+T\"]')")
    shortcuts.write_text('\ntheme.toggle = "Ctrl+K"')
    desk.reads(".notice", "line 2: Ctrl+K is also the key for palette.open")

    desk.press("ctrl+alt+t")

    desk.sees("document.body.className === 'dark'")


def test_backspace_after_speaking_corrects_the_words_and_spares_the_selection(desk):
    id = note(desk, "Keep me", -300, -200)
    desk.listen()
    desk.click(420, 250)
    desk.speak("Good morning to you.")
    heard = desk.until(desk.scratchpad)
    desk.sees(f"document.activeElement.value === {json.dumps(heard)}")
    desk.press("BackSpace")
    desk.until(lambda: desk.scratchpad() == heard[:-1])
    desk.press("ctrl+z", "ctrl+z")

    desk.until(lambda: not desk.scratchpad())
    assert desk.scene()["selection"] == [id]


def test_a_drag_snaps_escape_puts_it_back_and_a_note_grows_as_it_is_written(desk):
    note(desk, "Anchor", -300, -200)
    id = note(desk, "Loose", 0, 0)
    desk.drag((700, 450), (700, 253))
    desk.until(lambda: place(desk, id) == (0, -200))

    desk.screen.xdotool("mousedown", 1, "mousemove_relative", 90, 90)
    desk.sees("stage.classList.contains('held')")
    desk.screen.xdotool("key", "Escape", "mouseup", 1)
    desk.press("Return")
    desk.sees("document.activeElement.closest('.text')")
    desk.type("\nmore" * 6)

    desk.until(lambda: desk.entity(id)["height"] > 160)
    assert place(desk, id) == (0, -200)


def test_cards_are_reached_linked_and_ticked_by_keys_alone(desk):
    a, b = note(desk, "A", -80, -40), note(desk, "- [ ] B", 200, -20)
    far = desk.do("entity.create", text="Far", x=4000, y=0)
    note(desk, "Nearer, but off to the side", 60, 160)

    desk.press("ctrl+Right", "ctrl+shift+Right", "ctrl+l")
    [link] = desk.until(lambda: desk.scene()["links"])
    assert (link["from"], link["to"]) == (a, b)
    desk.evaluate("document.querySelector('.task').closest('.card').focus()")
    desk.press("Tab", "space")
    desk.until(lambda: desk.entity(b)["text"] == "- [x] B")
    desk.press("ctrl+Right")

    desk.sees(f"$('[data-id=\"{far}\"].selected') && $('.unseen').textContent === 'Selected text: Far'")
    desk.evaluate("document.querySelector('.card.selected').focus()")
    desk.do("select.none")
    desk.sees("document.activeElement === stage")
    desk.at_rest()
    desk.do("camera.set", x=6000, y=0, zoom=1)
    desk.press("ctrl+Left")
    desk.until(lambda: 3000 < camera(desk)[0] < 5000)


def test_a_card_held_at_the_edge_is_carried_on_and_a_right_click_offers_what_applies(desk):
    id = note(desk, "Carry me", -80, -40)
    desk.point(640, 400)
    desk.screen.xdotool("mousedown", 1)
    desk.point(1275, 400)
    desk.until(lambda: camera(desk)[0] > 300)
    desk.point(640, 400)
    desk.screen.xdotool("mouseup", 1)
    desk.until(lambda: place(desk, id) == pytest.approx((camera(desk)[0] - 80, -40), abs=1))

    desk.click(640, 400, button=3)
    assert "Park" not in desk.sees("$('.menu[open] li') && $('.menu ul').innerText")
    desk.press("Escape")
    desk.click(200, 200, button=3)
    desk.reads(".menu[open] li", "New note")
    desk.press("Return")

    desk.until(lambda: [note["y"] for note in desk.entities("text")] == [-40, -200])
