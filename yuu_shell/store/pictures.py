"""Decodes pictures and encodes them anew, so that the old Chromium never reads a stranger's bytes."""

import io
import math
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from PIL import Image, ImageOps

from yuu_shell import threads
from yuu_shell.problem import Problem
from yuu_shell.store import drawings

MAX_PIXELS = 150_000_000
_MOST_DRAWN_COLOURS = 1 << 14
_NEAR_ENOUGH = 0.9
"""Of the size asked for. Most cameras' and screens' sizes divide into it, which is much quicker than scaling."""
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
    """As it is shown, and at most that large. One that is damaged is refused."""
    with _opened(data, longest, name) as (picture, _):
        # A PNG, as every pasted picture is, has checksums, which take a fiftieth of the time of decoding it.
        if picture.format == "PNG" and b"eXIf" not in data:
            picture.verify()
        else:
            picture = _shrunk(picture, longest)
    scale = min(1, longest / max(picture.size))
    return round(picture.width * scale), round(picture.height * scale)


def rendered(data: bytes, longest: int, page: int = 0) -> Rendered:
    """A picture, or a page of a PDF, with none of its metadata."""
    with _opened(data, longest, "That picture", page) as (picture, pages):
        picture, encoded = _shrunk(picture, longest), io.BytesIO()
    picture.info.clear()
    if data.startswith(b"\xff\xd8") or _is_a_photo(picture):
        picture.convert("RGB").save(encoded, "JPEG", quality=90, subsampling="4:4:4")
        return Rendered(encoded.getvalue(), "image/jpeg", pages)
    picture.save(encoded, "PNG", compress_level=1)
    return Rendered(encoded.getvalue(), "image/png", pages)


def _is_a_photo(picture: Image.Image) -> bool:
    """As a PNG it would take ten times as long, and could be more than a hosted model accepts."""
    opaque = picture.mode == "RGB" or picture.getchannel("A").getextrema() == (255, 255)
    return opaque and picture.getcolors(_MOST_DRAWN_COLOURS) is None


@contextmanager
def _opened(data: bytes, longest: int, name: str, page: int = 0) -> Iterator[tuple[Image.Image, int]]:
    """With the number of pages."""
    pages = b"1"
    try:
        with _at_once:
            if is_pdf(data):
                pages, data = drawings.run("pdf", data, longest, page).split(b"\n", 1)
            elif _SVG.match(data[:4096]):
                data = drawings.run("svg", data, longest)
            yield Image.open(io.BytesIO(data), formats=_FORMATS), int(pages)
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
    share = _NEAR_ENOUGH * longest / max(picture.size)
    picture.draft(None, (math.ceil(picture.width * share), math.ceil(picture.height * share)))
    if picture.mode.startswith("I;16"):
        picture = picture.convert("I").point(lambda level: level / 256)
    if picture.mode != (mode := "RGBA" if picture.has_transparency_data else "RGB"):
        picture = picture.convert(mode)
    if max(picture.size) / (factor := math.ceil(max(picture.size) / longest)) >= _NEAR_ENOUGH * longest:
        picture = picture.reduce(factor)
    picture.thumbnail((longest, longest))
    return ImageOps.exif_transpose(picture)
