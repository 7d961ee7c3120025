"""Decodes pictures and encodes them anew, so that the old Chromium never reads a stranger's bytes."""

import io
import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Literal
from xml.etree import ElementTree

from PIL import Image, ImageOps

from yuu_shell.problem import Problem

if TYPE_CHECKING:
    from pypdfium2 import PdfDocument

MAX_PIXELS = 150_000_000
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "TIFF", "ICO")
_SVG = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<[?!][^<]*)*<svg[\s>]")
_pdfium = threading.Lock()
Image.MAX_IMAGE_PIXELS = None  # `_decode` has the limit, and a message for it.


def is_pdf(data: bytes) -> bool:
    return data.startswith(b"%PDF-")


def is_picture(data: bytes) -> bool:
    """By its first bytes alone."""
    try:
        return bool(_SVG.match(data[:4096]) or Image.open(io.BytesIO(data), formats=_FORMATS))
    except (OSError, ValueError):
        return False


def size_of(data: bytes, longest: int, name: str) -> tuple[int, int]:
    return _decode(data, longest, name).size


def rendered(data: bytes, longest: int, page: int = 0) -> tuple[bytes, Literal["image/png", "image/jpeg"]]:
    """A picture, or a page of a PDF, with its media type and none of its metadata."""
    picture, encoded = _decode(data, longest, "That picture", page), io.BytesIO()
    if data.startswith(b"\xff\xd8"):
        picture.convert("RGB").save(encoded, "JPEG", quality=90)
        return encoded.getvalue(), "image/jpeg"
    picture.info.clear()
    picture.save(encoded, "PNG", compress_level=1)
    return encoded.getvalue(), "image/png"


@contextmanager
def open_pdf(data: bytes) -> Iterator["PdfDocument"]:
    """PDFium may be used by one thread at a time."""
    import pypdfium2

    try:
        with _pdfium, closing(pypdfium2.PdfDocument(data)) as document:
            yield document
    except pypdfium2.PdfiumError as error:
        raise Problem(f"That PDF cannot be opened ({error}).") from error


def page_count(data: bytes) -> int:
    if not is_pdf(data):
        return 1
    with open_pdf(data) as document:
        return len(document)


def _decode(data: bytes, longest: int, name: str, page: int = 0) -> Image.Image:
    picture: Image.Image
    if is_pdf(data):
        with open_pdf(data) as document:
            picture = document[page].render(longest / max(document[page].get_size())).to_pil().copy()
        return picture
    try:
        picture = Image.open(io.BytesIO(_draw(data, longest) if _SVG.match(data[:4096]) else data), formats=_FORMATS)
        if picture.width * picture.height > MAX_PIXELS:
            raise Problem(f"{name} has more than {MAX_PIXELS // 10**6} million pixels, the limit. Scale it down.")
        picture.draft(None, (longest, longest))
        picture = ImageOps.exif_transpose(picture).convert("RGBA" if picture.has_transparency_data else "RGB")
    except (OSError, ValueError, SyntaxError, RecursionError) as error:
        raise Problem(f"{name} is damaged, and cannot be shown ({error}). Save it again.") from error
    picture.thumbnail((longest, longest))
    return picture


def _draw(svg: bytes, longest: int) -> bytes:
    """With no references but to itself, so that it cannot show another file of the user's."""
    import resvg_py

    root = ElementTree.fromstring(svg)
    for element in root.iter():
        outside = [k for k, v in element.items() if k.endswith("href") and not v.startswith(("#", "data:image/"))]
        for attribute in outside:
            del element.attrib[attribute]
    text = ElementTree.tostring(root, "unicode")
    return bytes(resvg_py.svg_to_bytes(text, width=longest, height=longest, dpi=96))
