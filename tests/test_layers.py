import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import yuu_shell

ROOT = Path(yuu_shell.__file__).parent
MODULES = {file.relative_to(ROOT).with_suffix("").parts: file for file in ROOT.rglob("*.py")}


def imports(file):
    """Those inside a function, or for types alone, count too."""
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("yuu_shell"):
            source = tuple(node.module.split(".")[1:])
            yield from (m for name in node.names for m in (source, (*source, name.name)) if m in MODULES)


@pytest.mark.parametrize("depth", [1, None], ids=["packages", "modules"])
def test_imports_run_in_one_direction(depth):
    needs = defaultdict(set)
    for module, file in MODULES.items():
        needs[module[:depth]] |= {other[:depth] for other in imports(file)} - {module[:depth]}

    order = list(TopologicalSorter(needs).static_order())

    assert order.index(("problem",)) < order.index(("app",)) < order.index(("terminal", "launch")[:depth])
