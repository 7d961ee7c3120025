"""`yuu`. Each subcommand imports only what it needs, so that the quick ones stay quick."""

import argparse
import importlib
import io
import os
import sys
from pathlib import Path

from yuu_shell import __version__, threads
from yuu_shell.folders import Home
from yuu_shell.problem import Misuse, Problem
from yuu_shell.terminal.printing import tell


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        "yuu", description="A canvas for thinking aloud with AI agents. With no command, opens the window."
    )
    top.add_argument("--version", action="version", version=f"yuu {__version__}")
    top.add_argument("--dev", action="store_true", help="use dev mode, which has its own files and reloads on changes")
    where = top.add_mutually_exclusive_group()
    where.add_argument("--browser", action="store_true", help="open the canvas in your browser")
    where.add_argument("--headless", action="store_true", help="run without a window, and print the canvas's address")
    top.add_argument("--json", action="store_true", help="print results as JSON")
    top.set_defaults(run="launch:start")
    commands = top.add_subparsers(metavar="COMMAND")

    def command(name: str, run: str, summary: str) -> argparse.ArgumentParser:
        one = commands.add_parser(name, help=summary, description=summary)
        one.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="print the result as JSON")
        one.set_defaults(run=run)
        return one

    ask = command("ask", "ask:ask", "send a thought as Enter would, and stream the reply")
    ask.add_argument("text", nargs="*", metavar="TEXT", help="the thought; - reads it from standard input")
    ask.add_argument("--audio", type=Path, metavar="FILE", help="take the thought from a recording")
    ask.add_argument("--to", metavar="ID", help='the conversation to continue, or "new"')
    ask.add_argument("--dry-run", action="store_true", help="only say where it would go")
    command("status", "queries:status", "the running app's state")
    command("scene", "queries:scene", "what is on the canvas")
    events = command("events", "queries:events", "recent events as JSON lines, oldest first")
    events.add_argument("--follow", action="store_true", help="go on printing them as they happen")
    do = command("do", "queries:do", "run a command from the table, or list them")
    do.add_argument("name", nargs="?", metavar="COMMAND")
    do.add_argument("arguments", nargs="?", default="{}", metavar="JSON", help="- reads it from standard input")
    bring = command("import", "queries:import_files", "add a JSON Canvas, notes, pictures or other files to the canvas")
    bring.add_argument("files", nargs="+", type=Path, metavar="FILE")
    export = command("export", "queries:export", "write the canvas as JSON Canvas, or a conversation as Markdown")
    export.add_argument("file", type=Path, metavar="FILE", help="a .canvas file, or any name for one entity")
    export.add_argument("--id", help="only this entity")
    transcribe = command("transcribe", "transcribe:transcribe", "print one line of text for each audio file")
    transcribe.add_argument("files", nargs="+", type=Path, metavar="FILE")
    command("dictation", "dictation:dictation", "serve the dictation page alone, for any browser")
    command("doctor", "doctor:doctor", "check each part, and name the remedy")
    command("quit", "queries:quit_yuu", "save and exit")
    return top


def main() -> int:
    options = parser().parse_args()
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        # Windows would give a pipe a code page that cannot hold most of what people say.
        if isinstance(stream, io.TextIOWrapper) and sys.platform == "win32":
            stream.reconfigure(encoding="utf-8")
    os.environ.update(threads.QUIET_BLAS)
    options.home = Home.find(options.dev)
    module, function = options.run.split(":")
    try:
        getattr(importlib.import_module(f"yuu_shell.terminal.{module}"), function)(options)
    except Problem as problem:
        tell(f"yuu: {problem}")
        return 2 if isinstance(problem, Misuse) else 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
