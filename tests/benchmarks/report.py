import platform
import re
from pathlib import Path

from yuu_shell import threads


def table(heading, rows):
    """As Markdown, with the machine that it was measured on."""
    rows = [[str(cell) for cell in row] for row in (heading, ["---"] * len(heading), *rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) + " |")
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[1]
    print(f"\n{processor}, {threads.cores()} cores, Python {platform.python_version()}\n", flush=True)
