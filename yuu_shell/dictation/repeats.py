"""Whisper can get stuck on a phrase, and write it again and again."""

import re

_WORD = re.compile(r"[\u3040-\u9fff\u0e00-\u0e7f]|[\w'’]+")
# People do say "no, no, no", and a phrase twice.
_LONGEST_STUTTER = 6
_LONG_PHRASE = 4
# A brisk speaker says five a second.
_MOST_SYLLABLES = 6.5
_SYLLABLE = re.compile(r"[aeiouyà-ÿ]+|[\u3040-\u9fff]|[^\W\x00-\xff]{1,3}", re.IGNORECASE)


def is_stuck(text: str, seconds: float) -> bool:
    """It repeats a phrase, and there was not the time to say all that."""
    return len(_SYLLABLE.findall(text)) > _MOST_SYLLABLES * seconds and without_repeats(text) != text


def without_repeats(text: str) -> str:
    """A phrase that is written more often than anyone would say it stands once. Digits are left as they are."""
    found = list(_WORD.finditer(text))
    words = [word[0].casefold() for word in found]
    for start in range(len(words)):
        for length in range(1, (len(words) - start) // 2 + 1):
            end = start + length
            while end < len(words) and words[end] == words[end - length]:
                end += 1
            times = (end - start) // length
            stuck = times >= 2 and (length >= _LONG_PHRASE or (times > 2 and end - start > _LONGEST_STUTTER))
            if stuck and not all(map(str.isdigit, words[start:end])):
                # A loop that runs to the end was cut off there, anywhere in the phrase.
                last = end if end == len(words) else start + times * length
                return without_repeats(text[: found[start + length - 1].end()] + text[found[last - 1].end() :])
    return text
