"""Draws an SVG or a PDF, or reads a PDF's text, in a process of its own.

Both are programs of a kind: a few hundred bytes can take hours or gigabytes, or crash the library that runs them.
"""

import io
import subprocess
import sys
from contextlib import suppress
from typing import Literal

SECONDS, MEMORY = 20, 2 << 30
_REFUSED = 3


class Unreadable(Exception):
    """Its message is the cause."""


def run(job: Literal["svg", "pdf", "text"], data: bytes, size: int, page: int = 0) -> bytes:
    """A picture whose longer side has that size, or about that many characters of text.

    A line with the number of pages comes before a PDF's picture.
    """
    try:
        # As a file, and not as a module, so that it starts without the rest of Yuu.
        command = [sys.executable, "-P", __file__, job, str(size), str(page)]
        done = subprocess.run(command, input=data, capture_output=True, timeout=SECONDS)
    except subprocess.TimeoutExpired as error:
        raise Unreadable(f"it takes more than {SECONDS} seconds") from error
    if done.returncode:
        raise Unreadable(done.stdout.decode() if done.returncode == _REFUSED else "it is too complex")
    return done.stdout


def _work(job: str, data: bytes, size: int, page: int) -> bytes:
    return _svg(data, size) if job == "svg" else _pdf(data, size, page) if job == "pdf" else _text(data, size)


def _svg(data: bytes, longest: int) -> bytes:
    """With no references but to itself, so that it cannot show another file of the user's."""
    from xml.etree import ElementTree

    import resvg_py

    root = ElementTree.fromstring(data)
    for element in root.iter():
        outside = [k for k, v in element.items() if k.endswith("href") and not v.startswith(("#", "data:image/"))]
        for attribute in outside:
            del element.attrib[attribute]
    text = ElementTree.tostring(root, "unicode")
    # resvg leaves out a text whose font is missing, unless it has its serif one, which by default few Linuxes do.
    fonts = {"serif_family": _font("sans-serif"), "monospace_family": _font("monospace")}
    return bytes(resvg_py.svg_to_bytes(text, width=longest, height=longest, dpi=96, **fonts))  # type: ignore[arg-type]


def _font(kind: str) -> str | None:
    with suppress(OSError):
        return subprocess.run(["fc-match", "-f", "%{family[0]}", kind], capture_output=True, text=True).stdout
    return None


def _pdf(data: bytes, longest: int, number: int) -> bytes:
    import pypdfium2

    document = pypdfium2.PdfDocument(data)
    page, encoded = document[number], io.BytesIO()
    page.render(longest / max(page.get_size())).to_pil().save(encoded, "BMP")
    return b"%d\n" % len(document) + encoded.getvalue()


def _text(data: bytes, longest: int) -> bytes:
    import pypdfium2

    text = ""
    for page in pypdfium2.PdfDocument(data):
        text += page.get_textpage().get_text_bounded() + "\n\n"
        if len(text) > longest:
            break
    return text.encode(errors="replace")


if __name__ == "__main__":
    if sys.platform != "win32":
        import resource

        # The second limit ends it even if the shell has been killed.
        for kind, limit in ((resource.RLIMIT_DATA, MEMORY), (resource.RLIMIT_CPU, SECONDS), (resource.RLIMIT_CORE, 0)):
            with suppress(ValueError):
                resource.setrlimit(kind, (limit, limit))
    try:
        sys.stdout.buffer.write(_work(sys.argv[1], sys.stdin.buffer.read(), *map(int, sys.argv[2:])))
    except Exception as error:
        sys.stdout.buffer.write(str(error)[:200].encode(errors="replace"))
        sys.exit(_REFUSED)
