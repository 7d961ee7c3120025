"""Brings what an earlier version of the format holds up to date."""

from typing import Any

from yuu_shell.scene.packing import packed


def migrated(value: Any) -> Any:
    """A checkpoint or a change, as plain values. Before version 3, a turn's context was text."""
    match value:
        case {"thought": _, "context": str(context)}:
            return value | {"context": packed(context)}
        case dict():
            return {key: migrated(inner) for key, inner in value.items()}
        case list():
            return list(map(migrated, value))
    return value
