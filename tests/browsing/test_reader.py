import gzip

import pytest

from tests.rig.sites import ARTICLE
from yuu_shell.browsing.extracting import outcome
from yuu_shell.browsing.reader import Wanted, read
from yuu_shell.problem import Problem

pytestmark = pytest.mark.filterwarnings("ignore:SOCKS support")
PAGE = ARTICLE.replace("A colony", "Une ruche âgée, déjà près de l'été,")


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("/download", "download"),
        ("/endless?by=900000", "larger than 5 MB"),
        ("/redirect", "without end"),
        ("/redirect?to=mailto:a@example.com", "Only http"),
        ("/redirect?to=file:///notes.txt", "Only http"),
        ("/redirect?to=http://{own}/", "Yuu's own"),
        ("/broken", "could not be loaded"),
        ("/missing", "404"),
        ("/moving", "no text"),
        ("/bomb", "larger than 5 MB"),
    ],
)
def test_what_cannot_be_read_says_why(sites, path, words):
    sites.pages["/bomb"] = [gzip.compress(b" " * 6_000_000)]
    own = sites.url.replace("http://127.0.0.1", "localhost")
    assert words in outcome(Wanted(sites.url + path.format(own=own), [own])).problem


@pytest.mark.parametrize(
    "served",
    [
        (PAGE.encode("utf-8-sig"), "text/html"),
        (PAGE.encode("cp1252"), "text/html; charset=windows-1252"),
        (PAGE.encode("utf-16"), "text/html; charset=utf-16"),
        (b'<meta charset="windows-1252">' + PAGE.encode("cp1252"), "text/html"),
        (PAGE.replace("\n", "\r\n").encode(), "text/html; charset=nonsense"),
        (gzip.compress(PAGE.encode()), "text/html"),
    ],
    ids=range(6),
)
def test_a_page_reads_the_same_however_it_is_encoded(sites, served):
    sites.pages |= {"/clean": PAGE, "/%C3%A9t%C3%A9": served}
    clean, other = (outcome(Wanted(sites.url + path, [])).reading for path in ("/clean", "/été"))
    assert "âgée, déjà" in clean.text
    assert other[1:] == clean[1:]


async def test_a_slow_page_is_given_up(sites):
    with pytest.raises(Problem, match="took more than 1 s"):
        await read(f"{sites.url}/slow", [], None, seconds=1)
