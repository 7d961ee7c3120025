import pytest

from tests.desktop.layout import overlapping


def box(entity):
    return entity["x"], entity["y"], entity["width"], entity["height"]


def test_a_note_is_written_moved_resized_deleted_and_brought_back(desk):
    desk.click(216, 224, times=2)
    desk.sees("document.activeElement.closest('.text')")
    desk.type("# Plan\nwith **bold**")
    desk.press("Escape")
    desk.reads(".text strong", "bold")
    [note] = desk.entities("text")
    assert (note["text"], box(note)) == ("# Plan\nwith **bold**", (-440, -200, 280, 160))

    desk.drag((300, 300), (400, 350))
    desk.drag((580, 410), (680, 450))
    desk.until(lambda: box(desk.entity(note["id"])) == (-340, -150, 380, 200))
    desk.press("Delete")
    desk.until(lambda: not desk.entities("text"))
    desk.press("ctrl+z", "ctrl+z")

    desk.until(lambda: [box(entity) for entity in desk.entities("text")] == [(-340, -150, 280, 160)])


def test_the_canvas_pans_and_zooms_about_the_pointer(desk):
    desk.drag((300, 300), (500, 400), button=2)
    desk.until(lambda: [desk.scene()["camera"][axis] for axis in "xy"] == [-200, -100])

    desk.point(840, 500)
    desk.screen.xdotool("keydown", "ctrl", "click", "--repeat", 4, "--delay", 60, 4, "keyup", "ctrl")
    desk.until(lambda: desk.scene()["camera"]["zoom"] > 1.99)

    assert [round(desk.scene()["camera"][name]) for name in ("x", "y", "zoom")] == [-100, -50, 2]


def test_primary_enter_sends_the_selected_note_and_never_the_scratchpad(desk, model):
    desk.type("private draft")
    note = desk.do("entity.create", text="Explain tides")
    desk.click(*desk.where(".text"))
    desk.press("ctrl+Return")

    assert desk.answered()["turns"][0]["text"] == desk.entity(note)["text"] == "Explain tides"
    assert desk.scratchpad() == "private draft"
    assert "private draft" not in str(model.next_request())


def test_a_reply_streams_as_markdown_under_the_working_indicator(desk, model):
    gate = model.gate()
    model.scripts.append(["Use <b>this</b>:\n```python\ndef f():", gate, " pass\n```"])
    desk.type("<i>Show</i> code\n")

    desk.reads(".conversation .code .k", "def")
    desk.reads(".indicator", "1")
    desk.reads(".conversation .prose", "Use <b>this</b>")
    desk.reads(".conversation .thought", "<i>Show</i> code")
    [card], camera = desk.entities("conversation"), desk.scene()["camera"]
    desk.do("camera.set", y=card["y"] + camera["height"] / 2 - 10)
    desk.sees("$('.conversation').getBoundingClientRect().top === 10")
    assert desk.sees(f"[{overlapping('.indicator .panel', '.conversation')}]") == [False]
    desk.do("camera.set", y=camera["y"])
    desk.sees("$('.conversation').getBoundingClientRect().top > 10")
    desk.at_rest()
    gate.set()
    desk.sees("!$('.indicator')")
    desk.click(*desk.where(".code button"))

    desk.sees("$('.code .icon').style.webkitMaskImage.includes('check')")
    assert desk.screen.run("xclip", "-o", "-selection", "clipboard") == "def f(): pass\n"


def test_a_failed_thought_stays_with_its_cause_and_retry(desk, model):
    model.scripts.append((503, "Overloaded"))
    desk.type("Hello\n")
    desk.reads(".outcome.failed", "Overloaded")
    desk.reads(".thought", "Hello")

    desk.click(*desk.where(".outcome button"))

    desk.reads(".conversation .prose", "You said: Hello")


def test_tab_starts_a_new_conversation_and_a_reply_box_continues_its_own(desk):
    desk.type("First\n")
    first = desk.answered()["id"]
    desk.reads(".route", "First")
    desk.press("Tab")
    desk.reads(".route", "New conversation")
    desk.type("Second\n")
    desk.until(lambda: len(desk.entities("conversation")) == 2)

    desk.do("camera.fit")
    desk.sees("$('#world.moving') === null && document.querySelectorAll('.conversation .prose p').length === 2")
    desk.click(*desk.where(f"[data-id='{first}'] textarea"))
    desk.type("More\n")

    assert desk.answered(2)["id"] == first


def test_only_cards_that_are_near_and_in_view_have_elements(desk):
    for x in (0, 5000):
        desk.do("entity.create", text="A note", x=x, y=0)
    desk.reads(".text", "A note")
    assert desk.evaluate("document.querySelectorAll('#world .card').length") == 1

    desk.do("camera.set", zoom=0.3)

    desk.sees("!$('#world .card')")
    darkest = "Math.min(...$('#paper').getContext('2d').getImageData(643, 403, 70, 16).data)"
    assert desk.evaluate(darkest.replace("$", "document.querySelector")) < 120, "its title is painted"


@pytest.mark.window
def test_a_clicked_link_opens_in_the_user_s_browser(closed_desk):
    closed_desk.environment["BROWSER"] = "true"
    desk = closed_desk.start()
    desk.do("entity.create", text="[the docs](https://example.com/docs)")

    desk.click(*desk.where(".text a"))

    assert desk.until(lambda: desk.events("window.link"))[0]["url"] == "https://example.com/docs"
