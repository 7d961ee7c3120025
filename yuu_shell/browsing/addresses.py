"""Which addresses open."""

import re
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import urlsplit

from yuu_shell.problem import Problem
from yuu_shell.scene.text import shorten

LONGEST, MOST_PASTED = 8192, 24
ONLY_THE_WEB = "Only http and https addresses open here."
# Not every ending that a site can have: notes.org or node.js/express would be looked up, and so leave the machine.
_LOOKS_LIKE_ONE = re.compile(
    r"(?i:https?)://.+|(?:localhost|\d+(?:\.\d+){3}):\d+(?:/.*)?|www(?:\.[\w-]+){2,}(?:[:/?#].*)?"
    r"|(?:[a-z\d-]+\.)+(?:(?:com|edu|gov)(?:[/?#].*)?|(?:org|net|io|dev|eu|uk|de|fr|nl|jp)/.*)"
)


def is_web(address: str) -> bool:
    with suppress(ValueError):
        parts = urlsplit(address)
        well_formed = bool(parts.hostname) and parts.port != 0 and not re.search(r"[\s\\]", parts.netloc)
        return well_formed and bool(re.match(r"(?i)https?://", address)) and address.isprintable()
    return False


def checked(typed: str, own_hosts: Collection[str]) -> str:
    """As an address bar takes it: a bare name gets https, or http if it is a number or localhost."""
    address = typed.strip()
    if len(address) > LONGEST:
        raise Problem(f"That address has {len(address):,} characters, and the limit is {LONGEST:,}.")
    if bare := re.fullmatch(r"(localhost|[\d.]+|([\w-]+(?:\.[\w-]+)+))(?::\d+)?(?:[/?#].*)?", address):
        address = f"{'https' if bare[2] else 'http'}://{address}"
    if not is_web(address):
        raise Problem(f"{shorten(address, 60)!r} is not a web address. {ONLY_THE_WEB}")
    if urlsplit(address).netloc.rpartition("@")[2].lower() in own_hosts:
        raise Problem("That address is Yuu's own, and does not open in a card.")
    return address


def pasted(text: str) -> list[str]:
    """The addresses, if the text has nothing else in it."""
    words = text.split(maxsplit=MOST_PASTED)
    with suppress(Problem):
        if len(words) <= MOST_PASTED and all(_LOOKS_LIKE_ONE.fullmatch(word[:LONGEST]) for word in words):
            return [checked(word, ()) for word in dict.fromkeys(words)]
    return []


def site(address: str) -> str:
    return (urlsplit(address).hostname if is_web(address) else "") or "The page"
