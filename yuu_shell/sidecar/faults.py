"""The ways in which a request fails, each put so that it names the cause and the remedy."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from yuu_shell.problem import Problem
from yuu_shell.scene.text import shorten

_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|too many tokens|prompt is too long|max_prompt_tokens_exceeded|prompt token count",
    re.IGNORECASE,
)
_REMEDIES = {
    401: "Check the key in Settings.",
    403: "Check that the key may use this model.",
    404: "Check the model and the address in Settings.",
    429: "Wait a moment and retry, or check your plan's limits.",
}


class TooLong(Problem):
    def __init__(self) -> None:
        super().__init__(
            "This thought is longer than the model can read at once. "
            "Send less of it, or choose a larger model in Settings."
        )


class NoRuntime(Problem):
    """A program that the backend needs is not on this machine."""


class Fault(Problem):
    def __init__(self, text: str, status: int = 0, said: str = "", wait: float | None = None) -> None:
        super().__init__(text)
        self.status, self.said = status, said
        self.wait = wait
        """None if asking again would not help. Else the seconds that the server asked for, which may be 0."""


class Faults:
    """Those of one server."""

    def __init__(self, name: str, key: str = "") -> None:
        self.name, self._key = name, key

    def answered(self, status: int, body: object, headers: Mapping[str, str]) -> Problem:
        """The status is 0 for an error that came inside a stream."""
        said = " ".join(self.redact(_message(body)).split())
        if status != 429 and _TOO_LONG.search(said):
            return TooLong()
        passing = status in (408, 429) or status >= 500 or "overloaded" in said.lower()
        hopeless = headers.get("x-should-retry") == "false" or "insufficient_quota" in str(body)
        wait = _retry_after(headers) if passing and not hopeless else None
        remedy = f"It asks for a wait of {wait:.0f} s." if wait and wait >= 1 else _REMEDIES.get(status, "Retry.")
        error = f"error {status}" if status else "an error"
        return Fault(
            f"{self.name} answered with {error}: {shorten(said, 300).rstrip('.')}. {remedy}", status, said, wait
        )

    def lost(self, begun: bool) -> Problem:
        if begun:
            return Fault(f"{self.name} broke off in the middle of the reply. Retry.")
        return Fault(f"{self.name} could not be reached. Check that it is running and you are online.", wait=0)

    def stalled(self, seconds: float) -> Problem:
        return Fault(f"{self.name} sent nothing for {seconds:g} s. Retry, or raise `timeout` in config.toml.")

    def empty(self) -> Problem:
        return Fault(f"{self.name} sent an empty reply. Retry, or check the model and the address in Settings.")

    def refused(self, why: str = "") -> Problem:
        because = f": {shorten(why, 300).rstrip('.')}" if why else ""
        return Fault(f"{self.name} refused to answer{because}. Put it another way, or choose another model.")

    def redact(self, text: str) -> str:
        """A key of a few letters is a stand-in for none, and would be found inside words."""
        return text.replace(self._key, "…") if len(self._key) >= 8 else text


def _message(body: object) -> str:
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message") or body.get("detail")):
        body = body["message"] if isinstance(body.get("message"), str) else inner
    return str(body or "no reason was given")


def _retry_after(headers: Mapping[str, str]) -> float:
    """The header holds seconds or a date."""
    value = headers.get("retry-after", "0")
    with suppress(ValueError):
        return max(0, float(value))
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    return 0
