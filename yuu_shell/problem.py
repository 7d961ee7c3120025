"""The errors that are meant for the user's eyes."""

from collections.abc import Iterable


class Problem(Exception):
    """Its message names the cause and the remedy, and is shown as it is."""


class Misuse(Problem):
    """A command that does not exist, or arguments that it does not take."""


NOT_RUNNING = "Yuu is not running. Start it with `yuu`."
_END = 500


def suggestion(typed: str, known: Iterable[str]) -> str:
    """A sentence to add to a message, if something known is close."""
    import difflib

    return "".join(f" Did you mean {name}?" for name in difflib.get_close_matches(typed[:100], list(known), 1))


def explanation(fault: Exception) -> str:
    """For whoever asked. A message may quote a name of any length, and then loses its middle."""
    if not isinstance(fault, Problem):
        import logging

        logging.getLogger(__name__).error("A request failed", exc_info=fault)
        return f"That failed inside Yuu ({type(fault).__name__}). yuu.log has the details."
    text = str(fault)
    return f"{text[:_END]}…{text[-_END:]}" if len(text) > 2 * _END else text
