"""Turns a reply's Markdown, as it streams, into pieces to speak. How the stream was cut up makes no difference."""

import html
import re
from typing import NamedTuple

_FIRST, _LONG, _LONGEST = 90, 200, 400
"""The characters after which a first piece ends at any word, a later one at any clause, and any piece anywhere."""

_MAY_BE_MARKS = re.compile(r"(?:[\s>#*+\-_=`~\d.)\[\]]|(?<=\[)[xX])*")
_LEAD = re.compile(r"[\s>]*(?:#{1,6}\s+|(?P<item>[-*+]\s+|(?P<number>\d{1,9}[.)]\s+))(?:\[[ xX]\]\s+)?)?")
_FENCE = re.compile(r"`{3,}|~{3,}")
_CLOSERS = "\"'”’»)*_~」』）"
_STOPS, _WIDE_STOPS, _PAUSES, _WIDE_PAUSES = ".!?…؟।", "。！？", ",;:—–،", "，、；："
_ABBREVIATION = re.compile(r"(?:\b(?:[Mm]rs?|Ms|Dr|Prof|St|vs|cf|approx|Fig|[A-HJ-Z])|\b[a-zA-Z]\.[a-zA-Z])\.\Z")
_MARKUP = [
    (re.compile(r"!?\[([^\[\]]*)\]\([^()\s]*(?:\([^()\s]*\))?[^()]*\)"), r"\1"),
    (re.compile(r"<?https?://(?:www\.)?([\w.-]*\w)(?:[^\s>]*[^\s>.,;:!?)])?>?"), r"\1"),
    (re.compile(r"</?(?:br|b|i|u|p|em|strong|code|sub|sup|kbd)\s*/?>|\[\^\w+\]"), " "),
    (re.compile(r"(?<=\d) ?\* ?(?=\d)"), " × "),
    (re.compile(r"(?<=[^\W_])_+(?=[^\W_])|\|"), " "),
    (re.compile(r"[*_`\\\[\]]|~~|\s#+\s*\Z|[\u2600-\u27bf\ufe0f\u200d\U0001f000-\U0001faff]"), ""),
]


class Piece(NamedTuple):
    text: str
    end: int
    """Where it ends in the reply's Markdown."""


class Splitter:
    """First a clause, so that the voice can start; then whole sentences, which sound better. No code, and no tables."""

    def __init__(self) -> None:
        self.length = 0
        """Of all that it has been fed."""
        self._pieces: list[Piece] = []
        self._begun = self._in_list = False
        self._may_indent = True
        self._fence = ""
        self._new_line()

    def feed(self, delta: str) -> list[Piece]:
        for character in delta:
            self._end_line() if character == "\n" else self._take(character)
            self.length += 1
        return self._taken()

    def pause(self) -> list[Piece]:
        """The stream has stalled, so a sentence that looks whole is taken to be."""
        if self._mode == "prose" and not (self._in_code or self._brackets) and self._ends_in(_STOPS + _WIDE_STOPS):
            self._give()
        return self._taken()

    def flush(self) -> list[Piece]:
        """At the end of the reply, or where it calls a tool."""
        self._end_line()
        return self._taken()

    def _new_line(self) -> None:
        self._held, self._mode = "", "lead"
        self._in_code, self._brackets = False, 0

    def _take(self, character: str) -> None:
        if self._mode == "prose":
            self._take_prose(character)
        elif self._mode == "barred":
            self._held += character
            if len(self._held) >= _LONGEST:
                self._mode = "prose"
        elif self._mode == "lead":
            self._held += character
            if not self._fence and (len(self._held) > _FIRST or not _MAY_BE_MARKS.fullmatch(self._held)):
                self._classify()

    def _classify(self) -> None:
        """The line's first characters say what it is."""
        lead = _LEAD.match(self._held)
        assert lead
        rest, indented = self._held[lead.end() :], self._held.startswith(("    ", "\t"))
        code = indented and self._may_indent and not self._in_list
        self._in_list = not code and (bool(lead["item"]) or (self._in_list and self._held[0].isspace()))
        if (fence := _FENCE.match(rest)) and not code:
            self._fence = fence[0]
        self._mode = "silent" if code or fence or rest.startswith("|") else "barred" if rest.endswith("|") else "prose"
        # What looks like an item's number may be the answer: "42. That is six times seven."
        self._held, self._may_indent = (lead["number"] or "") + rest, code
        self._in_code, self._brackets = rest.count("`") % 2 == 1, max(0, rest.count("[") - rest.count("]"))

    def _take_prose(self, character: str) -> None:
        if character == "|" and not self._in_code:
            self._mode, self._held = "barred", f"{self._held}|"
            return
        if len(self._held) >= _LONGEST or (not (self._in_code or self._brackets) and self._ends_before(character)):
            self._give()
        self._held += character
        self._in_code ^= character == "`"
        self._brackets = max(0, self._brackets + (character == "[") - (character == "]"))

    def _ends_before(self, character: str) -> bool:
        eager = not self._begun or len(self._held) > _LONG
        if character.isspace():
            enough = len(self._held) > (_LONGEST - _FIRST if self._begun else _FIRST)
            if enough or self._ends_in(_STOPS + _PAUSES * eager):
                return True
        return character not in _CLOSERS + _WIDE_STOPS and self._ends_in(_WIDE_STOPS + _WIDE_PAUSES * eager)

    def _ends_in(self, marks: str) -> bool:
        text = self._held.rstrip(_CLOSERS)
        return text.endswith(tuple(marks)) and not _ABBREVIATION.search(text[-12:])

    def _end_line(self) -> None:
        if self._mode == "lead" and self._fence:
            mark = self._held.strip(" \t\r>")
            if mark.startswith(self._fence) and not mark.strip(self._fence[0]):
                self._fence = ""
        elif self._mode == "lead" and self._held.strip():
            self._classify()
        elif self._mode == "lead":
            self._may_indent = True
        # A row of a table that has no outer bars does not end as a sentence does.
        if self._mode == "prose" or (self._mode == "barred" and self._ends_in(_STOPS + _WIDE_STOPS)):
            self._give()
        self._new_line()

    def _give(self) -> None:
        text, self._held = html.unescape(self._held), ""
        for markup, plain in _MARKUP:
            text = markup.sub(plain, text)
        if any(character.isalnum() for character in text):
            self._pieces.append(Piece(" ".join(text.split()), self.length))
            self._begun = True

    def _taken(self) -> list[Piece]:
        pieces, self._pieces = self._pieces, []
        return pieces
