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
from markdown_it.utils import OptionsDict

from yuu_shell.rendering.maths import add_maths
from yuu_shell.rendering.patience import within
from yuu_shell.scene.obsidian import with_embeds
from yuu_shell.scene.text import without_front_matter

# Past these lengths, the time that it takes would be felt.
LONGEST_MARKDOWN, LONGEST_HIGHLIGHT, SECONDS = 100_000, 10_000, 0.5


@functools.lru_cache(64)
def _highlight(code: str, language: str, _: str) -> str:
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import get_lexer_by_alias
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_by_alias(language, stripnl=False)
    except ClassNotFound:
        return ""
    return highlight(code, lexer, HtmlFormatter(nowrap=True)) if len(code) <= LONGEST_HIGHLIGHT else ""


def _picture(_: Any, tokens: Sequence[Token], index: int, __: Any, env: dict[str, Any]) -> str:
    """One that is not in the catalog is only a link: fetching it would tell its server that the user is reading."""
    address = str(tokens[index].attrs["src"])
    if address in env["pictures"]:
        return f'<span class="picture" data-picture="{escape(address)}"></span>'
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
    """[[A note|its alias]], ==a highlight==, %%a comment%%, and the [!kind] that makes a quote a callout."""
    html = re.sub(
        r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]|]+)\]\]", r'<span class="wiki">\1</span>', escape(tokens[index].content)
    )
    html = re.sub(r"%%.*?%%", "", html)
    html = re.sub(r"^\[!(\w+)\][+-]? ?(.*)", lambda mark: f"<strong>{mark[2] or mark[1].title()}</strong>", html)
    return re.sub(r"==([^\s=](?:[^=]*[^\s=])?)==", r"<mark>\1</mark>", html)


_parser = MarkdownIt("js-default", {"breaks": True, "linkify": True, "maxNesting": 20})
_COLOURED = OptionsDict({**_parser.options, "highlight": _highlight})  # type: ignore[typeddict-item]
_parser.add_render_rule("image", _picture)
_parser.add_render_rule("text", _obsidian_marks)
_parser.core.ruler.push("tasks", _tasks)
add_maths(_parser)
_cleaner = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS - {"img", "area", "map"},
    attributes={"a": {"href", "title"}, "span": {"class", "data-line", "data-picture"}, "ol": {"start"}},
    set_tag_attribute_values={"a": {"target": "_blank"}},
    url_schemes={"http", "https", "mailto"},
    url_relative="deny",
)
if _parser.linkify:
    # Or "notes.md" would be an address in Moldova.
    _parser.linkify.set({"fuzzy_link": False})


def render(markdown: str, embeds: tuple[tuple[str, str], ...] = ()) -> str:
    """What would take too long is shown without colours, or else as plain text."""
    html = _formatted(markdown, embeds) if len(markdown) <= LONGEST_MARKDOWN else None
    return f'<p class="plain">{escape(markdown)}</p>' if html is None else html


def render_reply(markdown: str) -> str:
    """A reply has no front matter. What a model puts between two rules, such as a letter, is meant to be read."""
    return render(markdown if without_front_matter(markdown) == markdown else f"\n{markdown}")


def render_code(code: str, language: str) -> str:
    coloured = _coloured(code, language) if len(code) <= LONGEST_HIGHLIGHT else ""
    return _cleaner.clean(f"<pre><code>{coloured or escape(code)}</code></pre>")


# These two remember, so that a slow text is not waited for again at each step of a drag.
@functools.lru_cache(32)
def _formatted(markdown: str, embeds: tuple[tuple[str, str], ...]) -> str | None:
    shown = without_front_matter(markdown)
    first_line = markdown.count("\n", 0, len(markdown) - len(shown))
    digests = dict(embeds)
    shown = with_embeds(shown, lambda name: f"![]({digests[name]})" if name in digests else "") if digests else shown
    # A footnote would be taken for the address of a link, and vanish.
    shown = re.sub(r"(?m)^\[\^(?=\w+\]:)", r"\\[^", shown) if "```" not in shown else shown
    env = {"first_line": first_line, "pictures": digests.values()}
    if (tokens := within(SECONDS, lambda: _parser.parse(shown, env))) is None or not _is_modest(tokens):
        return None

    def html(options: OptionsDict) -> str | None:
        return within(SECONDS, lambda: _cleaner.clean(_parser.renderer.render(tokens, options, env)))

    return html(_COLOURED) or html(_parser.options)


@functools.lru_cache(32)
def _coloured(code: str, language: str) -> str | None:
    return within(SECONDS, lambda: _highlight(code, language, ""))


def _is_modest(tokens: list[Token]) -> bool:
    """A reference is written once, and its address is repeated in every link that names it."""
    attributes = (value for token in tokens for child in token.children or () for value in child.attrs.values())
    return sum(len(str(value)) for value in attributes) <= 10 * LONGEST_MARKDOWN
