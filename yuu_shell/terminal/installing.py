"""`yuu install`: puts this Yuu in the user's menu, on their PATH, and in their shells' completion."""

import os
import re
import sys
from argparse import Namespace
from pathlib import Path

import platformdirs

from yuu_shell import folders
from yuu_shell.problem import Problem
from yuu_shell.terminal.completion import script
from yuu_shell.terminal.printing import show, show_json, tell

_ENTRY = """[Desktop Entry]
Type=Application
Name=Yuu
Comment=Think aloud with AI agents
Exec={command}
Icon=yuu
Categories=Office;
Keywords=canvas;dictation;voice;agent;
StartupWMClass=Yuu
"""


def desktop_entry(command: list[str]) -> str:
    def quoted(word: str) -> str:
        """Once for the command line, and once more as a value in the file."""
        word = re.sub(r'["`$\\]', r"\\\g<0>", word).replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")
        return word if re.fullmatch(r"[\w/.-]+", word) else f'"{word}"'

    return _ENTRY.format(command=" ".join(map(quoted, command)))


def install(options: Namespace) -> None:
    if sys.platform != "linux":
        raise Problem("`yuu install` is for Linux desktops. `yuu completion --help` sets up completion anywhere.")
    program = folders.BUNDLE / "yuu" if folders.BUNDLE else Path(sys.argv[0]).resolve()
    if program.suffix == ".py":
        raise Problem("The menu needs a program to start. Run `yuu install`, not `python -m yuu_shell install`.")
    models = ["--models", str(folders.downloads())] if os.environ.get("YUU_MODELS") else []
    data, link = platformdirs.user_data_path(), Path.home() / ".local/bin/yuu"
    files = {
        data / "applications/yuu.desktop": desktop_entry([str(program), *models]),
        data / "icons/hicolor/scalable/apps/yuu.svg": folders.ICON.read_text(),
        data / "bash-completion/completions/yuu": script("bash"),
        data / "fish/vendor_completions.d/yuu.fish": script("fish"),
    }
    # A file that is there is pip's, or the user's own.
    paths = [*files, link] if link.is_symlink() or not link.exists() else [*files]
    try:
        for path in paths:
            path.unlink(missing_ok=True)
            if not options.remove:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.symlink_to(program) if path == link else path.write_text(files[path])
    except OSError as error:
        raise Problem(f"Could not change {error.filename}: {error.strerror}. Make its folder writable.") from error
    show_json([str(path) for path in paths]) if options.json else show("\n".join(map(str, paths)))
    if options.remove:
        tell(
            f"Those are removed. Your canvas is still in {options.home.state}, and the models in {folders.downloads()}."
        )
        return
    tell(f"Yuu is in your menu. It runs from {program.parent}, so run this again if you move that.")
    if link not in paths:
        tell(f"{link} was there already, and is left as it is.")
    elif str(link.parent) not in os.get_exec_path():
        tell(f"For the `yuu` command, add {link.parent} to your PATH. Most systems do when you next log in.")
