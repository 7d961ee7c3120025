from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from yuu_shell.rendering.markdown import render, render_reply

PIECES = [
    *["<script>alert(1)</script>", "<img src=x onerror=alert(1)>", "![a](http://example.com/a.png)", "<iframe>"],
    *["[a](javascript:alert(1))", "[a](/link)", "[a](file:///etc/passwd)", '[a](http://example.com "t")'],
    *[
        "```",
        '```js" onclick="x',
        "\n",
        "> ",
        "- ",
        "|a|\n|-|\n",
        "*",
        "`",
        "[",
        "](",
        ")",
        '"',
        "[ ] ",
        "[[",
        "]]",
        "==",
    ],
]


@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_nothing_in_markdown_runs_or_loads(pieces):
    class Check(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag not in ("script", "img", "iframe")
            assert {name for name, _ in attributes} <= {"href", "title", "target", "rel", "class", "start", "data-line"}
            assert dict(attributes).get("href", "http:").startswith("http:")

    Check().feed(render("".join(pieces)))


def test_code_is_highlighted_and_markup_shows_as_text():
    html = render("```python\ndef f(): pass\n```\n<b>raw</b>")
    assert '<span class="k">def</span>' in html
    assert "&lt;b&gt;raw&lt;/b&gt;" in html


def test_a_note_hides_its_front_matter_and_a_reply_shows_all():
    letter = "---\nSubject: Tides\n---\nDear all"

    assert render(letter) == render(letter.replace("---\nDear", "---Dear")) == render("Dear all")
    assert "Subject: Tides" in render_reply(letter)
