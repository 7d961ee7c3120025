"""The errors that are meant for the user's eyes."""

from collections.abc import Iterable


class Problem(Exception):
    """Its message names the cause and the remedy, and is shown as it is."""


class Misuse(Problem):
    """A command that does not exist, or arguments that it does not take."""


NOT_RUNNING = "Yuu is not running. Start it with `yuu`."


def suggestion(typed: str, known: Iterable[str]) -> str:
    """A sentence to add to a message, if something known is close."""
    import difflib

    return "".join(f" Did you mean {name}?" for name in difflib.get_close_matches(typed, list(known), 1))
