"""Whose turn it is on a call. Told how the ear and the mouth stand, it says what is to happen."""

import re
from typing import NamedTuple

# The seconds of silence that end a turn: one that sounds complete, and one that breaks off.
END, PAUSE_FOR_THOUGHT = 0.3, 1.8
# Speech that resumes is part of the same ask until it has been quiet so long, or so much of the answer was heard.
_RESUMES_WITHIN, _ANSWER_BEGUN = 2.2, 0.6
# The voice stops as soon as anything is heard, so its echo is never longer than this.
_LONGEST_ECHO = 0.4

_WORD = re.compile(r"[\u3040-\u9fff]|[\w']+")
_HUM = re.compile(r"[hm]+|u+h?m+|m+h[uma]m|(?:uh|ah|oh|huh|ha|eh)+|erm?|ahem")
_NOD = re.compile("yeah|yep|ok|okay|right|sure|alright|all|i|see|got|it|nice|cool|wow|true")
# What Whisper writes for a sound with no words in it, such as an echo that the canceller has mangled.
_INVENTED = ["you"], ["thank", "you"]
# No sentence ends with one of the first, and few with one of the second.
_HANGING = re.compile("an?|and|because|but|if|my|or|our|than|the|their|your")
_OPEN = re.compile("about|are|as|at|for|from|i|in|into|is|like|maybe|of|on|so|to|was|we|were|when|which|while|with")


class Ear(NamedTuple):
    text: str
    """All that has been said since the ear was last cleared."""
    pending: bool
    """There is speech that the text does not cover yet."""
    quiet: float
    """The seconds since there was any."""
    length: float
    """The seconds of speech since the last silence that ended a turn."""


class Mouth(NamedTuple):
    busy: bool
    """It has something to say, held or not, or an answer is still being written."""
    asks: bool
    """What it is saying is a question, or the last that it has to say."""
    played: float
    """The seconds that it has ever spoken."""
    lately: str
    """The words that may be echoing."""


class Step(NamedTuple):
    hold: bool = False
    """The voice keeps still, and keeps its place."""
    ask: str = ""
    """The user's turn is over. What the voice had left to say is dropped."""
    amends: bool = False
    clear: bool = False
    """The ear starts afresh."""
    echo: bool = False


class TurnTaking:
    def __init__(self) -> None:
        self.asked = ""
        """The part of the ear's text that has been dealt with."""
        self._played_then = 0.0
        self._over: Mouth | None = None
        """How the mouth stood when the user began."""

    def step(self, ear: Ear, mouth: Mouth) -> Step:
        new = _words(ear.text)[len(_words(self.asked)) :]
        if not (ear.pending or new):
            self._over = None
            if self.asked and (ear.quiet >= _RESUMES_WITHIN or mouth.played - self._played_then >= _ANSWER_BEGUN):
                self.asked = ""
                return Step(clear=True)
            return Step()
        over = self._over = self._over or mouth
        if ear.pending or ear.quiet < END:
            return Step(hold=True)
        lately = set(_words(over.lately))
        echo = ear.length <= _LONGEST_ECHO and bool(lately) and (set(new) <= lately or new in _INVENTED)
        if echo or _only_listening(new, over):
            self.asked, self._over = self.asked and ear.text, None
            return Step(clear=not self.asked, echo=echo)
        if ear.quiet < PAUSE_FOR_THOUGHT and _breaks_off(ear.text):
            return Step(hold=True)
        step = Step(ask=ear.text, amends=bool(self.asked))
        self.asked, self._played_then, self._over = ear.text, mouth.played, None
        return step


def words_after(start: str, text: str) -> str:
    """`start` is an earlier reading of how the text begins, so only its count of words can be trusted."""
    found, count = [*_WORD.finditer(text)], len(_words(start))
    if count >= len(found):
        return ""
    return text[found[count - 1].end() if count else 0 :].lstrip(" .,!?…。、，！？")


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _only_listening(words: list[str], mouth: Mouth) -> bool:
    """ "Mm-hm" and "okay" tell a speaker to go on. To a question they are an answer, but "um" never is."""
    hums = all(_HUM.fullmatch(word) for word in words)
    if mouth.busy and not mouth.asks:
        nods = len(words) <= 3 and all(_HUM.fullmatch(word) or _NOD.fullmatch(word) for word in words)
        return nods or words in _INVENTED
    return hums and not re.search("mh|uhhuh|uhuh", "".join(words))


def _breaks_off(text: str) -> bool:
    """Whisper hears much of a sentence's tune, but puts a full stop after many a "because"."""
    words, text = _words(text), text.rstrip()
    if text.endswith(("...", "…", ",", "-", "—", ":", "、", "，")) or (_HUM.fullmatch(words[-1]) and len(words) > 2):
        return True
    hangs = _HANGING.fullmatch(words[-1]) or (_OPEN.fullmatch(words[-1]) and not text.endswith(("!", ".")))
    return bool(hangs) and not text.endswith("?")
