"""Draws a Markdown table as a chart in SVG: the first column names the rows, and each other one is a series."""

import math
import re
from collections.abc import Iterator
from html import escape
from itertools import accumulate

from yuu_shell.scene.tables import table_rows
from yuu_shell.scene.text import shorten

_MOST_ROWS, _MOST_SERIES = 400, 6
_LEFT, _BELOW, _LEGEND, _CHARACTER = 48, 24, 22, 6.6

Series = list[list[float | None]]


def chart(text: str, form: str, width: float, height: float) -> str:
    """Empty if the table has no numbers."""
    heading, *rows = table_rows(text)[: _MOST_ROWS + 1] or [[]]
    names, labels = heading[1 : _MOST_SERIES + 1], [row[0] for row in rows]
    series = [[_number(row[n]) if n < len(row) else None for row in rows] for n in range(1, len(names) + 1)]
    if not any(value is not None for values in series for value in values):
        return ""
    width, height = max(width, 160), max(height, 100)
    if form == "pie" and min(value or 0 for value in series[0]) >= 0 and any(series[0]):
        marks = _pie(labels, [value or 0 for value in series[0]], width, height)
    else:
        marks = _plot(labels, names, series, form == "line", width, height)
    about = escape(f"A chart of {', '.join(names)}")
    return f'<svg viewBox="0 0 {width:.0f} {height:.0f}" role="img" aria-label="{about}">{"".join(marks)}</svg>'


def _plot(
    labels: list[str], names: list[str], series: Series, lines: bool, width: float, height: float
) -> Iterator[str]:
    known = [value for values in series for value in values if value is not None]
    ticks = _ticks(min(0, *known), max(0, *known))
    top, band = 8 + _LEGEND * (len(names) > 1), (width - _LEFT) / len(labels)

    def y(value: float) -> float:
        return top + (height - top - _BELOW) * (ticks[-1] - value) / (ticks[-1] - ticks[0])

    for tick in ticks:
        yield f'<path class="rule" d="M{_LEFT} {y(tick):.0f}.5H{width:.0f}"/>'
        yield _text(_LEFT - 6, y(tick) + 4, _short(tick), "end")
    every = math.ceil(5 * _CHARACTER / band)
    for row in range(0, len(labels), every):
        yield _text(
            _LEFT + band * (row + 0.5), height - 6, shorten(labels[row], int(every * band / _CHARACTER)), "middle"
        )
    for number, values in enumerate(series):
        points = [(row, value) for row, value in enumerate(values) if value is not None]
        if lines:
            path = " ".join(f"{_LEFT + band * (row + 0.5):.1f},{y(value):.1f}" for row, value in points)
            yield f'<polyline class="s{number}" points="{path}"/>'
        for row, value in points:
            bar = 0.7 * band / len(series)
            x = _LEFT + band * (row + 0.15) + number * bar
            dot = f'circle cx="{_LEFT + band * (row + 0.5):.1f}" cy="{y(value):.1f}" r="3"'
            column = f'path d="M{x:.1f} {y(0):.1f}V{y(value):.1f}h{0.94 * bar:.1f}V{y(0):.1f}z"'
            yield _mark(dot if lines else column, f"s{number}", labels[row], value)
    room = (width - _LEFT) / len(names)
    for number, name in enumerate(names if len(names) > 1 else ()):
        yield _key(number, _LEFT + number * room, 12, shorten(name, max(2, int((room - 20) / _CHARACTER))))


def _pie(labels: list[str], values: list[float], width: float, height: float) -> Iterator[str]:
    radius, total = min(width / 4.2, height / 2 - 4), sum(values)
    x, y, length = radius + 4, height / 2, math.pi * radius
    step = min(_LEGEND, height / len(labels))
    for row, (label, value, end) in enumerate(zip(labels, values, accumulate(values), strict=True)):
        share, before = length * value / total, length * (end - value) / total
        dashes = f'stroke-dasharray="{share:.2f} {length:.2f}" stroke-dashoffset="{-before:.2f}"'
        ring = f'r="{radius / 2:.2f}" stroke-width="{radius:.1f}" transform="translate({x:.0f} {y:.0f}) rotate(-90)"'
        yield _mark(f"circle {ring} {dashes}", f"slice s{row % 6}", label, value)
        if step >= 12:
            name = shorten(label, max(2, int((width - 2 * radius - 80) / _CHARACTER)))
            yield _key(
                row % 6, 2 * radius + 24, y + step * (row - len(labels) / 2 + 0.7), f"{name} {value / total:.0%}"
            )


def _ticks(low: float, high: float) -> list[float]:
    rough = (high - low or 1) / 4
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * n for n in (1, 2, 5, 10) if power * n >= rough)
    first = math.floor(low / step)
    return [n * step for n in range(first, max(first + 1, math.ceil(high / step)) + 1)]


def _number(cell: str) -> float | None:
    """A comma before three digits groups thousands. Any other is a decimal comma."""
    digits = re.sub(r"[, ](?=\d{3}(?!\d))", "", cell.replace("−", "-")).replace(",", ".")
    found = re.search(r"-?\d{1,18}(\.\d{1,12})?", re.sub(r"[$€£¥]", "", digits))
    return float(found[0]) if found else None


def _short(value: float) -> str:
    size, letter = next((pair for pair in ((1e9, "B"), (1e6, "M"), (1e3, "k")) if abs(value) >= pair[0]), (1, ""))
    return f"{value / size:.4g}{letter}"


def _mark(element: str, classes: str, label: str, value: float) -> str:
    return f'<{element} class="{classes}"><title>{escape(label)}: {value:,.10g}</title></{element.split()[0]}>'


def _key(number: int, x: float, y: float, name: str) -> str:
    return f'<circle class="s{number}" cx="{x + 5:.0f}" cy="{y - 4:.0f}" r="5"/>' + _text(x + 15, y, name, "start")


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(text)}</text>'
