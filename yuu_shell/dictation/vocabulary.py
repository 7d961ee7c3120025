"""Names that the recogniser would misspell. One is written only where something like it was heard without it."""

import re
from collections.abc import Callable, Iterable

from rapidfuzz import fuzz, process

_WORD = re.compile(r"\w+[+#]*")
_MOST_WORDS, _MOST_HINTS = 6, 6
_ALIKE = 72
_NEAR = 24
_SAME_SOUND = [
    (re.compile(spelling), sound)
    for spelling, sound in [
        (r"[\W_]", ""),
        ("ph", "f"),
        ("c(?=[eiy])|z", "s"),
        ("ck|ch|c|q", "k"),
        ("x", "ks"),
        ("y|ee|ea|ie", "i"),
        ("oo|ou|w", "u"),
        ("d", "t"),
        ("h", ""),
        (r"(.)\1+", r"\1"),
    ]
]


class Vocabulary:
    def __init__(self, names: Iterable[str] = ()) -> None:
        self._names = list(dict.fromkeys(name.strip() for name in names if name.strip()))
        self._sounds = [_sound(name) for name in self._names]

    def correct(self, text: str, read_again: Callable[[str], str]) -> str:
        """`read_again` gives the text of the same sound for a recogniser that has been prompted."""
        names = self._resembled_in(text)
        # Whisper never writes an underscore.
        hint = ", ".join(names).replace("_", " ")
        return _respelled(text, read_again(f"{hint}."), names) if names else text

    def _resembled_in(self, text: str) -> list[str]:
        """Those that may have been said and are not written as they should be, the likeliest last."""
        runs = [text[start:end] for start, end in _runs(text)] if self._names else []
        if not runs:
            return []
        scores = process.cdist(self._sounds, [_sound(run) for run in runs], scorer=fuzz.ratio).max(axis=1)
        likely = sorted(
            (score, name)
            for score, name, sound in zip(scores, self._names, self._sounds, strict=True)
            if score >= _needed(sound) and name not in runs
        )
        return [name for _, name in likely[-_MOST_HINTS:]]


def _respelled(plain: str, hinted: str, names: list[str]) -> str:
    """The plain reading, with each name that the hinted reading has in place of the words that sound most like it."""
    spelled = {_letters(name): name for name in names}
    ours, changes = _runs(plain), list[tuple[int, int, str]]()
    for start, end in sorted(_runs(hinted), key=lambda run: run[0] - run[1]):
        written = hinted[start:end]
        name = spelled.get(_letters(written))
        if not name:
            continue
        # "Will" and "NOT" may as well be the ordinary words, so their case is the recogniser's.
        name = written if name in (written.title(), written.upper(), written.lower()) else name
        free = [(i, j) for i, j in ours if not any(i < taken[1] and taken[0] < j for taken in changes)]
        near = [(i, j) for i, j in free if abs(i - start) <= _NEAR]
        scores = [(fuzz.ratio(_sound(name), _sound(plain[i:j])), -abs(i - start), i, j) for i, j in near]
        if scores and (best := max(scores))[0] >= _needed(_sound(name)):
            changes.append((best[2], best[3], name))
    for start, end, name in sorted(changes, reverse=True):
        plain = plain[:start] + name + plain[end:]
    return plain


def _runs(text: str) -> list[tuple[int, int]]:
    """Where each run of a few words starts and ends."""
    words = list(_WORD.finditer(text))
    return [(first.start(), last.end()) for n, first in enumerate(words) for last in words[n : n + _MOST_WORDS]]


def _needed(sound: str) -> float:
    """A short name is like too many words."""
    return _ALIKE if len(sound) > 4 else 100


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _sound(text: str) -> str:
    text = text.casefold()
    for spelling, sound in _SAME_SOUND:
        text = spelling.sub(sound, text)
    return text
