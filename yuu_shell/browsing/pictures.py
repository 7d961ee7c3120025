"""Pictures of pages: the frames that go to the window, and the one that each card keeps."""

import hashlib
import io
import re
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

from yuu_shell.browsing.messages import Viewport
from yuu_shell.private_files import open_private

MOST_PIXELS, _LONGEST_SIDE = 5_000_000, 4096
_NAME = re.compile("[0-9a-f]{64}")


def affordable(wanted: Viewport) -> Viewport:
    width, height = (round(min(max(side, 16), _LONGEST_SIDE)) for side in (wanted.width, wanted.height))
    return Viewport(width, height, min(max(wanted.scale, 0.25), (MOST_PIXELS / (width * height)) ** 0.5, 8))


def encoded_anew(frame: bytes) -> bytes | None:
    """The window's old Chromium decodes only what Pillow wrote, and Pillow only a modest JPEG."""
    from PIL import Image

    with suppress(OSError, ValueError, Image.DecompressionBombError):
        picture, encoded = Image.open(io.BytesIO(frame), formats=["JPEG"]), io.BytesIO()
        if picture.width * picture.height <= 2 * MOST_PIXELS:
            picture.draft("YCbCr", None)
            picture.info.clear()
            picture.save(encoded, "JPEG", quality=90)
            return encoded.getvalue()
    return None


class KeptPictures:
    """Each is a file, named by its digest. They change too often for the catalog, which forgets slowly."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def keep(self, picture: bytes) -> str:
        """Gives its name, or none on a full disk."""
        name = hashlib.sha256(picture).hexdigest()
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, exist_ok=True)
            with open_private(self._folder / f"{name}.jpg", "wb") as file:
                return name if file.write(picture) == len(picture) else ""
        return ""

    def read(self, name: str) -> bytes | None:
        with suppress(OSError):
            return (self._folder / f"{name}.jpg").read_bytes() if _NAME.fullmatch(name) else None
        return None

    def drop(self, name: str) -> None:
        with suppress(OSError):
            if _NAME.fullmatch(name):
                (self._folder / f"{name}.jpg").unlink()

    def drop_all_but(self, names: Container[str]) -> None:
        with suppress(OSError):
            for file in self._folder.glob("*.jpg"):
                if file.stem not in names:
                    file.unlink()
