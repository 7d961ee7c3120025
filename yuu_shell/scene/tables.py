"""Markdown tables, which are the text of tables and of charts."""

import re
from collections.abc import Sequence


def table_text(rows: Sequence[Sequence[object]]) -> str:
    """The first row is the heading."""
    width = max(map(len, rows), default=0)
    # Markdown fills a short row in by itself.
    lines = [row_text([*row, *[""] * (width - len(row))]) for row in rows[:1]] + [row_text(row) for row in rows[1:]]
    return "\n".join([*lines[:1], row_text(["---"] * width), *lines[1:]]) if width else ""


def row_text(cells: Sequence[object]) -> str:
    return "| " + " | ".join(" ".join(str("" if c is None else c).split()).replace("|", "\\|") for c in cells) + " |"


def table_rows(text: str) -> list[list[str]]:
    lines = [line.strip() for line in text.splitlines() if "|" in line and re.search(r"[^-|:\s]", line)]
    return [[cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line.strip("|"))] for line in lines]
