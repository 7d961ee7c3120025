"""Which of llama.cpp's slots a prompt goes to. Each slot remembers the last prompt that it read."""

from collections.abc import Sequence
from dataclasses import dataclass

# A session keeps to its own slot, unless another has read this many more of its prompt's tokens.
_WORTH_MOVING = 48


@dataclass(eq=False)
class Slot:
    id: int
    tokens: Sequence[int] = ()
    session: str = ""
    used: float = 0
    busy: bool = False

    def shared(self, tokens: Sequence[int]) -> int:
        differences = (at for at, (ours, theirs) in enumerate(zip(self.tokens, tokens, strict=False)) if ours != theirs)
        return next(differences, min(len(self.tokens), len(tokens)))


def best_slot(slots: Sequence[Slot], session: str, tokens: Sequence[int]) -> Slot:
    """The session's own, else one that nobody has, else the one longest unused. One must be free."""
    free = [slot for slot in slots if not slot.busy]
    own = min(free, key=lambda slot: (slot.session != session, bool(slot.session), slot.used))
    nearest = max(free, key=lambda slot: slot.shared(tokens))
    return nearest if nearest.shared(tokens) - own.shared(tokens) >= _WORTH_MOVING else own
