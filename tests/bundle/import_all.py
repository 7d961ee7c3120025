"""Runs on the bundle's Python: imports each module of ours, and all that they import late."""

import ast
import importlib

from yuu_shell import folders

# The bundle has its host already; the others are for type checkers and for Windows.
LEFT_OUT = {("yuu_shell.runtimes.host", "rattler")}
NOWHERE = {"_typeshed", "msvcrt", "winreg", "_winapi"}

count = 0
for path in sorted(folders.PACKAGE.rglob("*.py")):
    name = ".".join(path.relative_to(folders.PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    if "native_bridge" in name:
        continue
    if not name.endswith("__main__"):
        importlib.import_module(name)
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            library = (getattr(node, "module", None) or node.names[0].name).partition(".")[0]
            if library not in NOWHERE | {"__future__"} and (name, library) not in LEFT_OUT:
                exec(ast.unparse(node), {})
    count += 1
print(count)
