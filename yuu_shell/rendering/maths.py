"""LaTeX in Markdown, set as plain HTML: Chromium 66 has no MathML."""

import functools
import re
from collections.abc import Sequence
from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import Element

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

_LONGEST, _PERCENT = 2000, "\N{FULLWIDTH PERCENT SIGN}"
_APART = rf"\$\$([^$]{{1,{_LONGEST}}})\$\$|\\\[(\s(?:(?!\\\[).){{1,{_LONGEST}}}?)\\\]"
# Prices and a shell's variables are not maths: "$5 to $10", "$5-$10", "5$-10$", "5 $/h", "$HOME/$USER".
_OPENS, _CLOSES = r"(?:(?<!\d)\$(?![\s,./)])|\$(?=[\^_\\]))", r"(?<![\s\\/])\$(?![\w{])"
_IN_LINE = rf"{_OPENS}([^$`\n]{{1,{_LONGEST}}}){_CLOSES}|\\\(((?:(?!\\\().){{1,{_LONGEST}}}?)\\\)"
_MATHS, _BLOCK = re.compile(f"{_APART}|{_IN_LINE}", re.DOTALL), re.compile(rf"(?:{_APART})[ \t]*(?=\n|$)", re.DOTALL)
_SPACED = set("=<>+−×·⋅÷±∓≠≈≡≤≥≪≫∼≃≅∝∈∉⊂⊃⊆⊇∪∩∧∨→←↔⇒⇐⇔⟹⟺↦∣")
_FORMS = {
    "mfrac": '<span class="stack fraction"><span>{0}</span><span>{1}</span></span>',
    "msub": "{0}<sub>{1}</sub>",
    "munder": "{0}<sub>{1}</sub>",
    "msup": "{0}<sup>{1}</sup>",
    "mover": '<span class="under">{0}<span>{1}</span></span>',
    "msubsup": '{0}<span class="stack limits"><span>{2}</span><span>{1}</span></span>',
    "munderover": '{0}<span class="stack limits"><span>{2}</span><span>{1}</span></span>',
    "mroot": '<sup>{1}</sup>√<span class="root">{0}</span>',
    "msqrt": '√<span class="root">{all}</span>',
    "mtable": '<span class="matrix">{all}</span>',
    "mtr": "<span>{all}</span>",
    "mtd": "<span>{all}</span>",
    "mphantom": "",
}


def add_maths(parser: MarkdownIt) -> None:
    parser.inline.ruler.before("escape", "maths", _in_a_line)
    parser.block.ruler.before("fence", "maths", _on_its_own_lines, {"alt": ["paragraph"]})
    parser.add_render_rule("maths", _render)


def _in_a_line(state: StateInline, silent: bool) -> bool:
    if not (found := _MATHS.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        _push(state.push("maths", "", 0), found)
    state.pos = found.end()
    return True


def _on_its_own_lines(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Or a line of it that begins with - or = would be taken for a list or a heading."""
    if not state.src.startswith(("$$", "\\["), state.bMarks[first] + state.tShift[first]) or state.is_code_block(first):
        return False
    if not (found := _BLOCK.match(state.getLines(first, min(end, first + 40), state.sCount[first], False))):
        return False
    if not silent:
        _push(state.push("maths", "", 0), found)
        state.line = first + found[0].count("\n") + 1
    return True


def _push(token: Token, found: re.Match[str]) -> None:
    token.content, token.markup, token.block = next(filter(None, found.groups())), found[0], bool(found[1] or found[2])


def _render(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    token = tokens[index]
    html = _typeset(token.content)
    return f'<span class="maths{" apart" * token.block}">{html}</span>' if html else escape(token.markup)


@functools.lru_cache(512)
def _typeset(latex: str) -> str:
    """Empty if it cannot be read. Macros and nested \\sideset can take for ever, and are not tried."""
    from latex2mathml.converter import convert_to_element

    if re.search(r"\\(?:\w*new|def|let|Declare|sideset)", latex):
        return ""
    try:
        # To LaTeX, a percent sign would hide the rest of its line.
        return _html(convert_to_element(re.sub(r"\\?%", _PERCENT, latex).replace(r"\not=", r"\neq "))).replace(
            _PERCENT, "%"
        )
    except Exception:  # The library has a dozen errors with no common base, and lets IndexError through as well.
        return ""


def _html(element: Element, rows: int = 0) -> str:
    """`rows` are those of a matrix beside it, whose bracket it may be."""
    text, tag = unescape(element.text or ""), element.tag
    if tag == "mspace":
        return "<br>" if element.get("linebreak") else "" if element.get("width", "").startswith("neg") else "\u2009"
    if tag == "mi" and len(text) == 1 and text.isalpha():
        return f"<var>{text}</var>"
    if text in _SPACED or (tag == "mi" and text.isalpha()):
        return f'<span class="{"sign" if text in _SPACED else "word"}">{escape(text)}</span>'
    if rows > 1 and tag == "mo" and text in "()[]{}|‖":
        return f'<span class="bracket rows{min(rows, 4)}">{text}</span>'
    if text:
        return "" if (tag, text) == ("mi", "&") else escape(text) + "\u2009" * (text == ",")
    heights = [0, *(len(child) * (child.tag == "mtable") for child in element), 0]
    parts = [_html(child, max(heights[n], heights[n + 2])) for n, child in enumerate(element)]
    form = _FORMS.get(tag, "{all}")
    if element.get("linethickness") == "0":
        form = form.replace(" fraction", "")
    if notation := element.get("notation"):
        form = "<s>{all}</s>" if "strike" in notation else '<span class="boxed">{all}</span>'
    return form.format(*parts, all="".join(parts))
