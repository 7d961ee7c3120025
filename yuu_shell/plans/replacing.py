"""Writes a file among the user's own, as in a repository."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from yuu_shell.problem import Problem


def replace_file(path: Path, data: bytes) -> None:
    """It keeps its permissions. If the write fails, as on a full disk, the old file is whole."""
    fresh = path.with_name(f".yuu-{secrets.token_hex(8)}")
    try:
        if path.exists() and not os.access(path, os.W_OK):
            raise Problem(f"{path.name} is read-only. Make it writable, or choose another file.")
        with fresh.open("xb") as file:
            if path.exists():
                fresh.chmod(path.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        fresh.replace(path)
    except OSError as error:
        with suppress(OSError):
            fresh.unlink()
        raise Problem(f"Could not write {path}: {error.strerror}. Check its folder and its permissions.") from error
