"""Markdown to HTML that can do nothing but be read, and open a link in the user's browser."""

import functools
import re
from collections.abc import Sequence
from html import escape
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from yuu_shell.scene.text import without_front_matter

# Past these lengths, the time that it takes would be felt.
_LONGEST_MARKDOWN, _LONGEST_HIGHLIGHT = 100_000, 10_000


@functools.lru_cache(64)
def _highlight(code: str, language: str, _: str) -> str:
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return ""
    return highlight(code, lexer, HtmlFormatter(nowrap=True)) if len(code) <= _LONGEST_HIGHLIGHT else ""


def _picture_as_link(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """Fetching it would tell its server that the user is reading."""
    address = str(tokens[index].attrs["src"])
    return f'<a href="{escape(address)}">{escape(tokens[index].content or address)}</a>'


def _tasks(state: StateCore) -> None:
    """A list item that begins with [ ] or [x] gets a box, which knows its line so that a click can tick it."""
    for item, inline in zip(state.tokens, state.tokens[2:], strict=False):
        first = inline.children[0] if item.type == "list_item_open" and inline.children else None
        if first and inline.children and inline.map and (mark := re.match(r"\[([ xX])\](?: |$)", first.content)):
            first.content = first.content[mark.end() :]
            ticked = "task" if mark[1] == " " else "task ticked"
            line = inline.map[0] + state.env["first_line"]
            inline.children.insert(
                0, Token("html_inline", "", 0, content=f'<span class="{ticked}" data-line="{line}"></span>')
            )


def _obsidian_marks(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """[[A note|its alias]] and ==a highlight==."""
    html = re.sub(
        r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]|]+)\]\]", r'<span class="wiki">\1</span>', escape(tokens[index].content)
    )
    return re.sub(r"==([^\s=](?:[^=]*[^\s=])?)==", r"<mark>\1</mark>", html)


_parser = MarkdownIt("js-default", {"breaks": True, "linkify": True, "highlight": _highlight, "maxNesting": 20})
_parser.add_render_rule("image", _picture_as_link)
_parser.add_render_rule("text", _obsidian_marks)
_parser.core.ruler.push("tasks", _tasks)
_cleaner = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS - {"img", "area", "map"},
    attributes={"a": {"href", "title"}, "span": {"class", "data-line"}, "ol": {"start"}},
    set_tag_attribute_values={"a": {"target": "_blank"}},
    url_schemes={"http", "https", "mailto"},
    url_relative="deny",
)
if _parser.linkify:
    # Or "notes.md" would be an address in Moldova.
    _parser.linkify.set({"fuzzy_link": False})


def render(markdown: str) -> str:
    if len(markdown) > _LONGEST_MARKDOWN:
        return f'<p class="plain">{escape(markdown)}</p>'
    shown = without_front_matter(markdown)
    first_line = markdown.count("\n", 0, len(markdown) - len(shown))
    return _cleaner.clean(_parser.render(shown, {"first_line": first_line}))


def render_code(code: str, language: str) -> str:
    return _cleaner.clean(f"<pre><code>{_highlight(code, language, '') or escape(code)}</code></pre>")


def render_address(address: str) -> str:
    return _cleaner.clean(f'<p><a href="{escape(address)}">{escape(address)}</a></p>')
