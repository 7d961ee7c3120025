"""Decodes pictures and encodes them anew, so that the old Chromium never reads a stranger's bytes."""

import io
import re
import threading
import warnings
from typing import Literal, NamedTuple

from PIL import Image, ImageOps

from yuu_shell import threads
from yuu_shell.problem import Problem
from yuu_shell.store import drawings

MAX_PIXELS = 150_000_000
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "TIFF", "ICO")
_SVG = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:(?:<!--(?s:.*?)-->|<[?!][^<]*+)\s*+)*+<svg[\s>]")
# A board asks for all its pictures at once, and each may take hundreds of megabytes.
_at_once = threading.Semaphore(min(threads.cores(), 4))
# Pillow refuses twice this, wherever it meets it: an icon, for one, is decoded as it is opened.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2
warnings.filterwarnings("ignore", module="PIL")


class Rendered(NamedTuple):
    data: bytes
    media_type: Literal["image/png", "image/jpeg"]
    pages: int


def is_pdf(data: bytes) -> bool:
    return data.startswith(b"%PDF-")


def is_picture(data: bytes) -> bool:
    """By its first bytes alone."""
    try:
        return bool(_SVG.match(data[:4096]) or Image.open(io.BytesIO(data), formats=_FORMATS))
    except Exception as error:
        return isinstance(error, Image.DecompressionBombError)


def size_of(data: bytes, longest: int, name: str) -> tuple[int, int]:
    return _decode(data, longest, name)[0].size


def rendered(data: bytes, longest: int, page: int = 0) -> Rendered:
    """A picture, or a page of a PDF, with none of its metadata."""
    (picture, pages), encoded = _decode(data, longest, "That picture", page), io.BytesIO()
    picture.info.clear()
    if data.startswith(b"\xff\xd8"):
        picture.convert("RGB").save(encoded, "JPEG", quality=90)
        return Rendered(encoded.getvalue(), "image/jpeg", pages)
    picture.save(encoded, "PNG", compress_level=1)
    return Rendered(encoded.getvalue(), "image/png", pages)


def _decode(data: bytes, longest: int, name: str, page: int = 0) -> tuple[Image.Image, int]:
    """With the number of pages."""
    pages = b"1"
    try:
        with _at_once:
            if is_pdf(data):
                pages, data = drawings.run("pdf", data, longest, page).split(b"\n", 1)
            elif _SVG.match(data[:4096]):
                data = drawings.run("svg", data, longest)
            return _shrunk(Image.open(io.BytesIO(data), formats=_FORMATS), longest), int(pages)
    except Image.DecompressionBombError as error:
        raise Problem(
            f"{name} has more than {MAX_PIXELS // 10**6} million pixels, the limit. Scale it down."
        ) from error
    except drawings.Unreadable as error:
        name, remedy = ("That PDF", "again, with no password") if is_pdf(data) else (name, "as a PNG")
        raise Problem(f"{name} cannot be drawn: {str(error).rstrip('.')}. Save it {remedy}.") from error
    except Exception as error:  # Pillow's readers let out errors of every kind.
        raise Problem(f"{name} is damaged, and cannot be shown ({error}). Save it again.") from error


def _shrunk(picture: Image.Image, longest: int) -> Image.Image:
    """Made small first, so that the large one is held only once."""
    picture.draft(None, (longest, longest))
    if picture.mode.startswith("I;16"):
        picture = picture.convert("I").point(lambda level: level / 256)
    if picture.mode != (mode := "RGBA" if picture.has_transparency_data else "RGB"):
        picture = picture.convert(mode)
    picture.thumbnail((longest, longest))
    return ImageOps.exif_transpose(picture)
