import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from yuu_shell.browsing.addresses import checked
from yuu_shell.browsing.devtools import messages_in
from yuu_shell.browsing.launching import command, find_browser
from yuu_shell.browsing.messages import Viewport
from yuu_shell.browsing.pictures import MOST_PIXELS, affordable, encoded_anew
from yuu_shell.problem import Problem

PIECES = ["http://", "HTTPS://", "file://", "javascript:", "a.test", "/", ":", "80", "@", "[", "\\", " ", "\n", "\0"]


@given(st.lists(st.sampled_from(PIECES), max_size=6).map("".join))
def test_whatever_is_typed_only_the_web_opens(typed):
    try:
        address = checked(typed, ())
    except Problem:
        return
    assert address.lower().startswith(("http://", "https://"))
    assert checked(address, ()) == address


def test_an_address_may_be_typed_as_in_a_browser_but_not_be_yuus_own():
    assert checked(" a.test/x\n", ()) == "https://a.test/x"
    assert checked("localhost:3000", ()) == "http://localhost:3000"
    for refused in ("http://me@LocalHost:8090/", "chrome://settings", "a.test/" + "x" * 9000, ""):
        with pytest.raises(Problem):
            checked(refused, ["localhost:8090"])


@given(st.lists(st.binary(max_size=12).map(lambda b: b.replace(b"\0", b""))), st.integers(1, 20))
def test_messages_come_whole_however_the_pipe_cuts_them(sent, size):
    stream = b"".join(message + b"\0" for message in sent)
    chunks = (stream[at : at + size] for at in range(0, len(stream), size))
    assert list(messages_in(chunks, 8)) == [message for message in sent if len(message) <= 8]


@given(*[st.floats(0, 1e9)] * 3)
def test_no_card_asks_for_more_pixels_than_the_limit(width, height, scale):
    size = affordable(Viewport(width, height, scale))
    assert 1 <= size.width * size.height * size.scale**2 <= MOST_PIXELS + 1


def test_only_the_pixels_of_a_modest_jpeg_reach_the_window():
    def encoded(size, form, **options):
        Image.new("RGB", size, "red").save(file := io.BytesIO(), form, **options)
        return file.getvalue()

    frame = encoded_anew(encoded((64, 48), "JPEG", comment=b"smuggled") + b"smuggled")
    assert b"smuggled" not in frame
    assert Image.open(io.BytesIO(frame)).getpixel((9, 9))[0] > 250
    assert not any(map(encoded_anew, [frame[:200], encoded((9, 9), "PNG"), encoded((4000, 4000), "JPEG"), b""]))


def test_the_sandbox_is_off_only_for_root():
    assert ["--no-sandbox" in command("chromium", Path(), [], root) for root in (False, True)] == [False, True]


def test_a_browser_is_looked_for_unless_one_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path))
    assert find_browser("") is None
    for place in ("Microsoft/Edge/Application/msedge.exe", "brave-browser"):
        (program := tmp_path / place).parent.mkdir(parents=True, exist_ok=True)
        program.touch(0o700)
        assert find_browser("") == str(program)
    with pytest.raises(Problem, match="no program vivaldi"):
        find_browser("vivaldi")
