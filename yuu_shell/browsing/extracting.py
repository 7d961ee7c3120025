"""The reader view's process: fetches one page, says its text or what went wrong, and exits."""

import os
import re
import warnings
import zlib
from contextlib import suppress
from http.client import HTTPException
from typing import Any
from urllib import error, request
from urllib.parse import quote, urljoin, urlsplit

import msgspec

from yuu_shell import __version__
from yuu_shell.browsing.addresses import checked, site
from yuu_shell.browsing.page import A_DOWNLOAD, LONGEST_TEXT, Reading, plain
from yuu_shell.browsing.reader import Outcome, Wanted
from yuu_shell.parent import Parent
from yuu_shell.problem import Problem
from yuu_shell.settings import on_this_machine

LARGEST, MOST_REDIRECTS = 5_000_000, 10
_HEADERS = {"User-Agent": f"Mozilla/5.0 (compatible; Yuu/{__version__})", "Accept": "text/html, text/*;q=0.8"}


class _EveryAnswer(request.HTTPErrorProcessor):
    """Leaves redirects to us: urllib would follow one to ftp."""

    def http_response(self, request: Any, response: Any) -> Any:
        return response

    https_response = http_response


def fetch(wanted: Wanted) -> tuple[str, str, bytes | str]:
    """The last address, the media type, and the body: as text if the server named its encoding."""
    address, opener = wanted.address, request.build_opener(_EveryAnswer, request.HTTPCookieProcessor)
    for _ in range(MOST_REDIRECTS):
        parts = urlsplit(address := checked(address, wanted.own_hosts))
        if on_this_machine(address) and not on_this_machine(wanted.address):
            raise Problem(f"{site(wanted.address)} redirects to this machine, which the reader view does not follow.")
        in_ascii = quote(parts._replace(netloc=parts.netloc.encode("idna").decode()).geturl(), "%/:=&?~#+!$,;'@()*[]")
        with opener.open(request.Request(in_ascii, headers=_HEADERS)) as response:
            headers = response.headers
            if 300 <= response.status < 400 and "Location" in headers:
                address = urljoin(address, headers["Location"])
                continue
            if response.status >= 300:
                raise Problem(f"{site(address)} answered {response.status}. Check the address, or try your browser.")
            media_type = headers.get_content_type() if "Content-Type" in headers else "text/html"
            if headers.get_content_disposition() == "attachment" or not re.search("^text/|html|json", media_type):
                raise Problem(A_DOWNLOAD)
            body: bytes = response.read(LARGEST + 1)
        if len(body) <= LARGEST and body.startswith(b"\x1f\x8b"):
            body = zlib.decompressobj(31).decompress(body, LARGEST + 1)
        if len(body) > LARGEST:
            raise Problem(f"The page is larger than {LARGEST // 10**6} MB, the limit. Open it in your browser.")
        with suppress(LookupError, UnicodeError):
            return address, media_type, body.decode(headers.get_content_charset(""))
        return address, media_type, body
    raise Problem(f"{site(address)} redirects without end.")


def extract(address: str, media_type: str, body: bytes | str) -> Reading:
    import trafilatura
    from trafilatura.utils import decode_file

    page = re.sub(r"\r\n?", "\n", decode_file(body)).removeprefix("\ufeff")
    if "html" not in media_type:
        return Reading(address, "", plain(page[:LONGEST_TEXT]))
    tree = trafilatura.load_html(page if "<html" in page[:2000].lower() else f"<html>{page}</html>")
    title = "" if tree is None else " ".join((tree.findtext(".//title") or "").split())[:300]
    if tree is not None:
        tree.make_links_absolute(address, handle_failures="discard")
    text = trafilatura.extract(tree, address, output_format="markdown", include_links=True, include_comments=False)
    if not text:
        raise Problem("The page has no text without its scripts. Open it in your browser.")
    return Reading(address, plain(title), plain(text[:LONGEST_TEXT]))


def outcome(wanted: Wanted) -> Outcome:
    try:
        return Outcome(extract(*fetch(wanted)))
    except Problem as problem:
        return Outcome(None, plain(problem))
    except (OSError, HTTPException, ValueError, zlib.error) as fault:
        cause = fault.reason if isinstance(fault, error.URLError) else fault
        return Outcome(None, plain(f"{site(wanted.address)} could not be loaded ({cause!s:.200}). Check the address."))


async def _main(parent: Parent[Wanted]) -> None:
    parent.say(outcome(await parent.next()))
    os._exit(0)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "SOCKS support")
    _parent = Parent(msgspec.json.Decoder(Wanted))
    _parent.run(_main(_parent))
