"""How two texts differ: to show it, to follow a passage through it, and to merge two edits."""

import functools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from yuu_shell.scene.plan_records import Span
from yuu_shell.scene.text import difference, merge

# Scripts without spaces are compared character by character.
_WORD = re.compile(r"[^\W\u2e80-\u9fff]+|\s+|.", re.DOTALL)
_LINE = re.compile(r"[^\n]+|\n")
_WORDS, _PHRASE = re.compile(r"[^\W\u2e80-\u9fff]+|\w"), 4
_MOST_WORDS, _MOST_PAIRS = 4000, 10_000


class Run(NamedTuple):
    same: bool
    before: Span
    after: Span


@functools.lru_cache(64)
def runs(before: str, after: str) -> tuple[Run, ...]:
    """Word by word, or line by line where there is too much for that. Together they cover both texts."""
    for pattern in (_WORD, _LINE):
        old, new = pattern.findall(before), pattern.findall(after)
        head = _shared(old, new)
        tail = _shared(old[head:][::-1], new[head:][::-1])
        if max(len(old), len(new)) - head - tail <= _MOST_WORDS:
            break
    middle = _matcher(old[head : len(old) - tail], new[head : len(new) - tail]).get_opcodes()
    codes = [("equal", 0, head, 0, head)]
    codes += [(tag, i + head, j + head, k + head, m + head) for tag, i, j, k, m in middle]
    codes.append(("equal", len(old) - tail, len(old), len(new) - tail, len(new)))
    a, b = [0, *accumulate(map(len, old))], [0, *accumulate(map(len, new))]
    found = (Run(tag == "equal", (a[i], a[j]), (b[k], b[m])) for tag, i, j, k, m in codes if i < j or k < m)
    return tuple(found)


def _shared(old: list[str], new: list[str]) -> int:
    return next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))


def _matcher(old: list[str], new: list[str]) -> SequenceMatcher[str]:
    """Its time goes on pairs of equal pieces, so the commonest pieces may extend a match but not begin one."""
    had = Counter(old)
    pairs = sorted((count * had[piece], piece) for piece, count in Counter(new).items() if not piece.isspace())
    rare = {
        piece for (_, piece), total in zip(pairs, accumulate(n for n, _ in pairs), strict=True) if total <= _MOST_PAIRS
    }
    return SequenceMatcher(lambda piece: piece not in rare, old, new, autojunk=False)


def follow(span: Span, before: str, after: str) -> Span | None:
    """Where a passage is after an edit: itself, what is left of it, or what took its place. None if it is gone."""
    (start, end), edit = span, difference(before, after)
    if not 0 <= start < end <= len(before):
        return None
    if end <= edit.start or before == after:
        return span
    if start >= edit.end:
        return start + len(after) - len(before), end + len(after) - len(before)
    passage = before[start:end]
    if before.count(passage) == 1 and (moved := only_place(passage, after)):
        return moved
    places: list[int] = []
    for same, (i, j), (k, m) in runs(before, after):
        if same and i < end and start < j:
            places += k + max(start, i) - i, k + min(end, j) - i
        elif k < m and i < end and start < j:
            places += k, m
    return trimmed((places[0], places[-1]), after) if places else None


def only_place(passage: str, text: str) -> Span | None:
    at = text.find(passage)
    return (at, at + len(passage)) if passage and at >= 0 and text.find(passage, at + 1) < 0 else None


def trimmed(span: Span, text: str) -> Span | None:
    """Without the spaces at its ends."""
    passage = text[span[0] : span[1]]
    start = span[0] + len(passage) - len(passage.lstrip())
    return (start, start + len(passage.strip())) if passage.strip() else None


def written(before: str, after: str) -> list[Span]:
    """What is new. Pieces with only a short word between them are one."""
    spans: list[Span] = []
    for span in filter(None, (trimmed(run.after, after) for run in runs(before, after) if not run.same)):
        near = spans and span[0] - spans[-1][1] <= 5
        spans.append((spans.pop()[0] if near else span[0], span[1]))
    return spans


def left_of(spans: Iterable[Span], before: str, after: str) -> Iterator[Span]:
    """Where those passages' own words are after an edit. A word or two that a rewrite happens to share do not count."""
    same = [run for run in runs(before, after) if run.same]
    for start, end in spans:
        for _, (i, j), (k, _) in same:
            left = max(start, i), min(end, j)
            if left == (start, end) or len(_WORDS.findall(before[slice(*left)])) >= _PHRASE:
                yield left[0] - i + k, left[1] - i + k


def typed_into(text: str, before: str, after: str) -> str:
    """A keystroke that turned `before` into `after`, made in a text that has since changed, perhaps on both sides."""
    start, end, typed = difference(before, after)
    at = _carried(start, before, text)
    if at is None or text[at : at + end - start] != before[start:end]:
        return merge(before, after, text)
    return text[:at] + typed + text[at + end - start :]


def _carried(caret: int, before: str, after: str) -> int | None:
    """It stays before new lines, which are somebody else's. Words that are spoken at it have no such place."""
    for same, (i, j), (k, m) in runs(before, after):
        if i <= caret <= j and (same or after[k:m].startswith(before[i:caret])):
            at = k + caret - i
            return at if after.startswith(("\n", before[caret : caret + 1] or "\n"), at) else None
    return None


def merged(base: str, ours: str, theirs: str) -> tuple[str, list[str]]:
    """Line by line. Where both changed the same lines, ours are followed by theirs, which are also given apart."""
    if theirs in (base, ours) or ours == base:
        return theirs if ours == base else ours, []
    old, mine, other = (text.split("\n") if text else [] for text in (base, ours, theirs))
    lines: list[str] = []
    clashes = []
    for was, a, b in _stretches(old, mine, other):
        if a == was or b in (was, a):
            lines += b if a == was else a
            continue
        new = [line for line in b if line not in a or not any(map(str.isalnum, line))]
        lines += [*a, *new]
        if a and (passage := "\n".join(new).strip()):
            clashes.append(passage)
    return "\n".join(lines), clashes


def _stretches(*texts: list[str]) -> Iterator[tuple[list[str], ...]]:
    """The three texts, cut at the lines that all of them have."""
    old, mine, other = texts
    a, b = (
        {i + n: j + n for i, j, size in _matcher(old, new).get_matching_blocks() for n in range(size)}
        for new in (mine, other)
    )
    last = (0, 0, 0)
    for cut in [*((n, a[n], b[n]) for n in a if n in b), (len(old), len(mine), len(other))]:
        yield tuple(text[start:end] for text, start, end in zip(texts, last, cut, strict=True))
        yield (old[cut[0] : cut[0] + 1],) * 3
        last = (cut[0] + 1, cut[1] + 1, cut[2] + 1)
