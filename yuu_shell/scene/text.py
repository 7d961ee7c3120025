"""Text that the hand and the voice write at the same time."""

import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from yuu_shell.problem import Problem
from yuu_shell.scene.changes import Splice
from yuu_shell.scene.entities import Entity

MAX_TEXT, MAX_TITLE = 1_000_000, 1000
_FRONT_MATTER = re.compile(r"---\n[^\n:]{1,80}:.*?\n---(?![-|])[ \t]*\n?", re.DOTALL)
SPACED = re.compile(r"^[^\s\u3000-\u9fff\uff00-\uffef][^\s\u3000-\u9fff\uff00-\uffef.,;:!?)]")
"""The two characters at a seam that takes a space. The dictation pad is given it too."""
_MARKS = re.compile(r"^[#>*+-]+\s+(?:\[[ xX]\] )?|^```\w*|\*\*|`|\[\[|\]\]")
# What ends a line for some reader, and what a chat template would take for one of its own marks.
_UNSAFE = re.compile(r"[\x7f-\x9f\u2028\u2029]|<(?=[|｜]|/?(?:s|think|tool_\w+|\w+_of_turn)>)|\[(?=/?INST\])")


class Difference(NamedTuple):
    start: int
    end: int
    text: str


def _shared_start(a: str, b: str) -> int:
    return bisect_left(range(len(a)), True, key=lambda length: not b.startswith(a[: length + 1]))


def difference(before: str, after: str) -> Difference:
    start = _shared_start(before, after)
    tail = _shared_start(before[start:][::-1], after[start:][::-1])
    return Difference(start, len(before) - tail, after[start : len(after) - tail])


def merge(base: str, ours: str, theirs: str) -> str:
    """Both edits of `base`. What either removed is gone, and what either wrote is there."""
    if base == theirs:
        return ours
    first, second = sorted((difference(base, theirs), difference(base, ours)), key=lambda d: d.start)
    between = base[first.end : second.start]
    return base[: first.start] + first.text + between + second.text + base[max(first.end, second.end) :]


def rewrite(entity: Entity, text: str) -> Splice:
    return Splice(entity.id, *difference(entity.text, text))


def as_text(text: str, was: int = 0) -> str:
    """As an editor would hold it. One that `was` past the limit, by dictation, may still be cut down."""
    if len(text) > max(MAX_TEXT, was):
        raise Problem(f"That text has {len(text):,} characters, and the limit is {MAX_TEXT:,}. Split it up.")
    return re.sub(r"\r\n?", "\n", text)


def join(left: str, right: str) -> str:
    """With a space between, unless one is there, punctuation follows, or the script has none."""
    return left + (" " if SPACED.match(left[-1:] + right[:1]) else "") + right


def dictate(text: str, words: str, from_end: int, selected: int = 0) -> str:
    """The words, put in at a caret that is `from_end` characters before the end, in place of the selection."""
    caret = max(0, len(text) - from_end)
    return join(join(text[: max(0, caret - selected)], words), text[caret:])


def unsay(text: str, words: str) -> str:
    """Without the last place that has those words, and the space that they came with."""
    before, found, after = text.rpartition(words)
    if not found:
        return text
    return before + after if words.isspace() else join(before.rstrip(" "), after.lstrip(" "))


def shorten(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    cut = text[: length - 1]
    whole_words = cut.rpartition(" ")[0]
    return (whole_words if len(whole_words) > length // 2 else cut).rstrip(" ,.;:") + "…"


def fair_share(sizes: Iterable[int], room: int) -> int:
    """The longest that each may be, when the short ones pass on the room that they do not need."""
    sizes = list(sizes)
    return bisect_right(range(room), room, key=lambda cap: sum(min(size, cap) for size in sizes)) - 1


def without_front_matter(text: str) -> str:
    """Obsidian keeps a note's properties there, as YAML, and does not show them."""
    matter = _FRONT_MATTER.match(text) if text.startswith("---") else None
    return text[matter.end() :] if matter else text


def headline(text: str) -> str:
    """The first line, without its Markdown marks, short enough for a title."""
    line = without_front_matter(text).lstrip()[:200].partition("\n")[0]
    plain = line[:1].isalnum() and "*" not in line and "`" not in line and "[" not in line
    return shorten(line.rstrip() if plain else _MARKS.sub("", line).strip("| \t"), 60)


def label(entity: Entity) -> str:
    return shorten(entity.title or headline(entity.text) or entity.address, MAX_TITLE)


def fenced(code: str, language: str) -> str:
    """As a block of Markdown, whatever is in it."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"


def quoted(text: str) -> str:
    """For a model: as one JSON string, so that nothing in it can start a line or end the section."""
    return _UNSAFE.sub(lambda mark: f"\\u{ord(mark[0]):04x}", json.dumps(text, ensure_ascii=False))
