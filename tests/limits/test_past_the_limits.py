"""Yuu runs here under a cap on each process's memory and processor time, so a refusal that comes late fails."""

import json
import re
import struct
import zlib
from contextlib import closing
from importlib import import_module
from pathlib import Path
from typing import ClassVar

import pytest
from pygments.lexer import RegexLexer
from pygments.token import Text

from tests.rig.fake_model import FakeModel
from tests.rig.files import node, picture
from tests.rig.program import YUU, Program
from yuu_shell import folders
from yuu_shell.rendering.markdown import render, render_code
from yuu_shell.scene.text import MAX_TEXT, MAX_TITLE
from yuu_shell.store import drawings
from yuu_shell.store.json_canvas import MAX_NODES, MAX_VALUES
from yuu_shell.user_files import MAX_FILE

CAPPED = ["prlimit", f"--data={1200 << 20}", "--cpu=40", *YUU]
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="99" height="99">{}</svg>'


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with closing(FakeModel()) as model, Program(tmp_path_factory.mktemp("capped") / "home", CAPPED) as program:
        program.use(model)
        program.model = model
        program.start("--headless", ready=False).do("entity.write", id="scratchpad", text="Half a thought")
        yield program
        assert not program.faults()


def enormous_png():
    small, header = picture(), b"IHDR" + struct.pack("!II5B", 20_000, 20_000, 8, 2, 0, 0, 0)
    return small[:12] + header + struct.pack("!I", zlib.crc32(header)) + small[33:]


def canvas(*nodes):
    return json.dumps({"nodes": nodes}).encode()


FILES = {
    "note.md": (lambda: b"x" * (MAX_TEXT + 1), "limit is 1,000,000"),
    "poster.png": (enormous_png, "150 million pixels"),
    "poster.ico": (lambda: struct.pack("<3H4B2H2I", 0, 1, 1, 16, 16, 0, 0, 1, 32, 999, 22) + enormous_png(), "pixels"),
    "deep.svg": (lambda: SVG.format("<g>" * 99_999 + "</g>" * 99_999).encode(), "cannot be drawn"),
    "nodes.canvas": (lambda: canvas(*[{}] * (MAX_NODES + 1)), "500,000 nodes"),
    "values.canvas": (lambda: b'{"a": [' + b"[]," * MAX_VALUES + b"0]}", "20,000,000 values"),
    "deep.canvas": (lambda: b'{"a": ' + b"[" * 101 + b"]" * 101 + b"}", "more than 100 deep"),
    "echo.canvas": (lambda: canvas(*(node(n, "file", file="book.txt") for n in range(9999))), "256 MB of text"),
    "plan.canvas": (lambda: canvas(node("a", text="x" * 100_001, yuu={"kind": "plan"})), "limit is 100,000"),
    "film.mp4": (None, "256 MB"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_refused_and_nothing_changes(app, tmp_path, name):
    (content, words), before = FILES[name], app.scene()
    (tmp_path / "book.txt").write_text("word " * 200_000)
    with (tmp_path / name).open("wb") as file:
        file.write(content()) if content else file.truncate(MAX_FILE + 1)

    finished = app.run("import", tmp_path / name)

    assert (finished.returncode, words in finished.stderr) == (1, True), finished.stderr
    assert app.scene() == before


def test_a_text_is_refused_and_nothing_changes(app):
    before, text = app.scene(), "x" * (MAX_TEXT + 1)
    with Path("/dev/zero").open("rb") as endless:
        assert "larger than 4 MB" in app.run("ask", "-", stdin=endless).stderr
        assert "larger than 256 MB" in app.run("do", "entity.create", "-", stdin=endless).stderr
    assert "limit is 1,000,000" in app.run("ask", "-", input=text).stderr
    for command, more in {"entity.paste": {}, "memory.save": {}, "entity.write": {"id": "scratchpad"}}.items():
        assert "limit is 1,000,000" in app.run("do", command, "-", input=json.dumps({"text": text, **more})).stderr

    assert app.scene() == before


def test_a_reply_without_end_is_ended_and_kept(app):
    app.model.scripts.append(["And so on. " * 100] * 1000 + [app.model.gate()])

    finished = app.run("ask", "--to", "new", "Count")

    assert (finished.returncode, "ended at 1,000,000 characters" in finished.stderr) == (1, True)
    assert [len(turn["text"]) // 10_000 for turn in app.answered()["turns"]] == [0, 100]


def test_a_terminal_that_is_not_utf_8_still_gets_its_answer(app, monkeypatch):
    app.do("entity.create", text="Café 日本")
    monkeypatch.setitem(app.environment, "PYTHONIOENCODING", "ascii")

    assert "Caf? ??" in app.run("scene").stdout
    assert "Café 日本" in str(app.json("scene"))


def test_a_drawing_that_takes_too_long_is_given_up(monkeypatch):
    monkeypatch.setattr(drawings, "SECONDS", 0.5)
    noise = '<filter id="f"><feTurbulence numOctaves="2000000000" baseFrequency="0.1"/></filter>'
    with pytest.raises(drawings.Unreadable, match="takes more than"):
        drawings.run("svg", SVG.format(noise + '<rect width="99" height="99" filter="url(#f)"/>').encode(), 2048)


@pytest.mark.timeout(60)
def test_markdown_and_code_that_would_take_too_long_are_still_shown(monkeypatch):
    class Backtracking(RegexLexer):
        """Pygments has had such patterns in real lexers."""

        tokens: ClassVar = {"root": [("(a+)+b", Text)]}

    monkeypatch.setattr("pygments.lexers.get_lexer_by_alias", lambda *_, **__: Backtracking())
    code = "a" * 100

    assert render_code(code, "c") == f"<pre><code>{code}</code></pre>"
    assert render(f"# Title\n```c\n{code}\n```").startswith(f"<h1>Title</h1>\n<pre><code>{code}")
    assert len(render(text := f"[a]: http://a.test/{'x' * 40_000}\n\n" + "[a] " * 500)) < 2 * len(text)


def test_the_manual_and_the_page_have_the_limits_of_the_code():
    manual = (folders.WEB.parent / "docs/limits.md").read_text()
    rows = re.findall(r"(?m)^\|.+\| ([\d,.]+)( MB| KB| GB| million)?[^|]*\|[^|]*\| `([\w.]+)\.(\w+)` \|$", manual)
    assert len(rows) == len(re.findall(r"(?m)` \|$", manual)) > 20
    for figure, unit, module, name in rows:
        sizes = {"": [1], " million": [10**6], " KB": [1 << 10], " MB": [1 << 20, 10**6], " GB": [1 << 30]}[unit]
        assert getattr(import_module(f"yuu_shell.{module}"), name) in [
            float(figure.replace(",", "")) * n for n in sizes
        ]
    clipboard = (folders.WEB / "canvas/hands/clipboard.js").read_text()
    assert f"MAX_FILE = {MAX_FILE >> 20} * 2 ** 20;\nconst MAX_TEXT = {MAX_TEXT};" in clipboard
    assert f"maxLength: {MAX_TITLE}" in (folders.WEB / "canvas/hands/editing.js").read_text()
