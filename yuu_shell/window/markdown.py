"""Markdown to HTML that can do nothing but be read, and open a link in the user's browser."""

import functools
from collections.abc import Sequence
from html import escape
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token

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


_parser = MarkdownIt("js-default", {"breaks": True, "highlight": _highlight, "maxNesting": 20})
_parser.add_render_rule("image", _picture_as_link)
_cleaner = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS - {"img", "area", "map"},
    attributes={"a": {"href", "title"}, "span": {"class"}, "ol": {"start"}, "td": {"align"}, "th": {"align"}},
    set_tag_attribute_values={"a": {"target": "_blank"}},
    url_schemes={"http", "https", "mailto"},
    url_relative="deny",
)


def render(markdown: str) -> str:
    if len(markdown) > _LONGEST_MARKDOWN:
        return f'<p class="plain">{escape(markdown)}</p>'
    return _cleaner.clean(_parser.render(markdown))
