"""The names and identifiers in view, which the user is likely to say and the recogniser to misspell."""

import asyncio
import functools
import re
from collections.abc import Callable, Iterable
from itertools import islice

from yuu_shell.background import Signal
from yuu_shell.orchestrator.context import Sight
from yuu_shell.orchestrator.hearing import Hearing
from yuu_shell.orchestrator.microphone import Microphone
from yuu_shell.scene.entities import BRAIN
from yuu_shell.scene.scene import Scene

_MOST_NAMES, _MOST_CARDS, _MOST_TEXT = 300, 40, 4000
_PACE = 0.5
# "Send it" is not among them: nothing should be sent on the strength of a hint.
_COMMANDS = ["scratch that", "new line"]
_WORD = re.compile(
    r"(?<![\w/])(?P<opens>(?:^|[.!?:] |^[-*#>\d. ]+)[\"*(]*)?(?P<code>`)?(?P<word>[^\W\d_]\w{2,39})\b", re.M
)


def names_in(texts: Iterable[str]) -> list[str]:
    return list(islice(dict.fromkeys(name for text in texts for name in _names(text)), _MOST_NAMES))


@functools.lru_cache(maxsize=4 * _MOST_CARDS)
def _names(text: str) -> list[str]:
    """A capital that only opens a sentence does not make a name, but one that is a whole title may."""
    found = []
    for match in _WORD.finditer(text):
        word = match["word"]
        identifier = match["code"] or not (word.isalpha() and word[1:] == word[1:].lower())
        if identifier or (word.istitle() and (match["opens"] is None or text.strip("# ") == word)):
            found.append(word)
    return found


async def follow_names(
    changed: Signal, scene: Scene, sight: Callable[[], Sight], microphone: Microphone, hearing: Hearing
) -> None:
    while await changed.wait():
        if microphone.open:
            texts = [scene.entities[BRAIN].saved]
            for entity in sight().entities[:_MOST_CARDS]:
                turn = scene.last_turn(entity.id)
                texts += [entity.title, entity.text, turn.reply if turn else ""]
            hearing.expect(names_in(text[:_MOST_TEXT] for text in texts) + _COMMANDS * hearing.settings.hands_free)
            await asyncio.sleep(_PACE)
