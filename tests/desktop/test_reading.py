import io

import pytest
from PIL import Image

from tests.desktop.layout import overlapping

LOG = "$('.conversation .log')"


def test_a_long_reply_is_read_from_its_start_paged_enlarged_and_copied(desk, model):
    reply = "It begins with $x^2$.\n\n```\n" + "wide " * 60 + "\n```\n\n" + "A **line**.\n\n" * 60 + "It ends."
    model.scripts += [[reply], ["Short."]]
    desk.type("Explain\n")
    desk.reads(".conversation", "It ends.")
    assert desk.sees(f"!$('.to-end button').hidden && $('.maths sup') && [{LOG}.scrollTop]") == [0]
    before = desk.answered()

    assert desk.evaluate("document.querySelector('.log pre').tabIndex") == 0
    desk.click(*desk.where(".log pre"))
    desk.press("Right")
    desk.sees("$('.log pre').scrollLeft")
    desk.press("Next")
    desk.sees(f"{LOG}.scrollTop > 200")
    desk.press("ctrl+shift+f")
    desk.sees(
        f"$('.enlarged').offsetHeight > 700 && {LOG}.scrollTop > 200 && document.activeElement.closest('.enlarged')"
    )
    desk.do("snapshot.save")
    assert desk.sees(f"$('.notice') && [{overlapping('.notice', '.enlarged')}]") == [False]
    desk.click(*desk.where(".to-end button"))
    desk.sees("$('.to-end button').hidden")
    desk.click(*desk.where("[title='Copy the reply']"))
    desk.sees("$('.outcome .icon').style.webkitMaskImage.includes('check')")
    assert desk.screen.run("xclip", "-o", "-selection", "clipboard") == reply
    desk.type("A new topic, in its reply box\n")
    after = desk.answered(2)
    desk.click(*desk.where(".enlarged header"), button=3)
    desk.reads(".picker[open] li", "Back to the canvas")
    desk.press("Escape")
    desk.sees("!$('.picker[open]') && $('.enlarged')")
    desk.press("Escape")

    desk.sees("$('#world .conversation') && $('.to-end button').hidden")
    assert [after[name] for name in ("id", "x", "width")] == [before[name] for name in ("id", "x", "width")]


def test_a_scanned_pdf_is_read_page_by_page_and_the_bar_hides_nothing(desk, tmp_path):
    pages, scan = [Image.new("RGB", (300, 400), (n * 20, 0, 0)) for n in range(10)], io.BytesIO()
    pages[0].save(scan, "PDF", save_all=True, append_images=pages[1:])
    (tmp_path / "scan.pdf").write_bytes(scan.getvalue())
    [id] = desk.do("canvas.import", path=str(tmp_path / "scan.pdf"))["entities"]
    desk.reads(".file header", "1 / 10")

    desk.press(*["Next"] * 20)
    desk.reads(".file header", "10 / 10")
    desk.sees("$('.sheets > :last-child img').naturalWidth && !$('.sheets > :first-child img')")
    pen, last = "document.createElement('canvas').getContext('2d')", "$('.sheets > :last-child img')"
    red = desk.sees(f"(pen => (pen.drawImage({last}, 0, 0), pen.getImageData(9, 9, 1, 1).data[0]))({pen})")
    assert red == pytest.approx(180, abs=5)

    desk.do("entity.resize", id=id, x=250, y=-370, width=360, height=600)
    desk.sees("$('.file').offsetHeight === 600")
    desk.do("canvas.export", path=str(tmp_path / "board.canvas"))
    desk.sees(f"$('.notice') && !{overlapping('#bar', '.notice')} && !{overlapping('#bar', '.file header')}")


@pytest.mark.both
def test_keys_that_come_before_a_closed_dialog_is_drawn_away_are_kept(desk):
    desk.type("Before")
    desk.press("ctrl+k")
    desk.sees("$('.picker[open]')")
    desk.evaluate("setTimeout(() => { for (const end = Date.now() + 1000; Date.now() < end; ); })")
    desk.press("Escape")
    desk.type(" and after.")

    desk.until(lambda: desk.scratchpad().endswith("."))
    assert desk.scratchpad() == "Before and after."
