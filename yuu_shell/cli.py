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

_EXAMPLES = {
    "yuu": """yuu                                  # opens the window: press Ctrl+Shift+D, speak, press Enter
        yuu --browser                        # the same canvas, in your browser
        yuu --headless                       # on a server: prints the address, and an ssh line for it
        yuu ask "A good name for a cat?"     # no window or microphone needed
        yuu doctor --fetch                   # downloads the models now
        yuu ask --help                       # each command has examples""",
    "ask": """yuu ask "What is a good name for a cat?"
        yuu ask --to new --audio memo.m4a
        git diff | yuu ask -""",
    "status": """yuu status
        yuu status --json | jq .ready""",
    "scene": """yuu scene
        yuu scene --json | jq -r '.entities[].title'""",
    "events": """yuu events --follow | grep dictation.final""",
    "do": """yuu do                               # lists the commands
        yuu do dictation.toggle              # for a key that works in any program
        yuu do entity.create '{"text": "Budget: 900 euros"}'""",
    "import": """yuu import trip.canvas
        yuu import notes/*.md map.png""",
    "export": """yuu export trip.canvas
        yuu export --id ID talk.md           # `yuu scene` lists the ids""",
    "transcribe": """yuu transcribe memo.m4a
        yuu transcribe --json *.wav""",
    "dictation": """yuu dictation                        # prints the address to open""",
    "doctor": """yuu doctor
        yuu doctor --fetch
        yuu --models /media/stick/yuu doctor --fetch   # for a machine that is offline""",
    "install": """yuu install
        yuu --models /srv/yuu-models install # the menu's entry uses that folder
        yuu install --remove""",
    "completion": """eval "$(yuu completion bash)"        # in ~/.bashrc
        eval "$(yuu completion zsh)"         # in ~/.zshrc, after compinit
        yuu completion fish | source         # in ~/.config/fish/config.fish""",
    "quit": """yuu quit
        yuu --dev quit""",
}


def _examples(name: str) -> str:
    return "\n  ".join(["examples:", *map(str.strip, _EXAMPLES[name].splitlines())])


def _command_names(parsed_args: argparse.Namespace, **_: object) -> dict[str, str]:
    from yuu_shell.terminal.completion import command_names

    return command_names(parsed_args.dev)


def _add_common_options(to: argparse.ArgumentParser) -> None:
    """They go before or after a command. A default there would undo what was given before it."""
    group = to.add_argument_group("options of every command", argument_default=argparse.SUPPRESS)
    group.add_argument("--json", action="store_true", help="print results as JSON")
    group.add_argument("--models", metavar="DIR", help="keep the models there; one that has them all may be read-only")
    group.add_argument("--dev", action="store_true", help="use dev mode, with its own files and reloading on changes")


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        "yuu",
        description="A canvas for thinking aloud with AI agents. With no command, opens the window.",
        epilog=_examples("yuu"),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        suggest_on_error=True,
    )
    top.add_argument("--version", action="version", version=f"yuu {__version__}")
    where = top.add_mutually_exclusive_group()
    where.add_argument("--browser", action="store_true", help="open the canvas in your browser")
    where.add_argument("--headless", action="store_true", help="run without a window, and print the canvas's address")
    _add_common_options(top)
    top.set_defaults(run="launch:start", parser=top, dev=False, json=False, models=None)
    commands = top.add_subparsers(metavar="COMMAND")

    def command(name: str, run: str, summary: str) -> argparse.ArgumentParser:
        one = commands.add_parser(
            name, help=summary, description=summary, epilog=_examples(name), formatter_class=top.formatter_class
        )
        one.suggest_on_error = True
        _add_common_options(one)
        one.set_defaults(run=run, parser=one)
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
    name = do.add_argument("name", nargs="?", metavar="COMMAND", help="such as undo; without one, all are listed")
    name.completer = _command_names  # type: ignore[attr-defined]
    do.add_argument("arguments", nargs="?", default="{}", metavar="JSON", help="- reads it from standard input")
    bring = command("import", "queries:import_files", "add a JSON Canvas, notes, pictures or other files to the canvas")
    bring.add_argument("files", nargs="+", type=Path, metavar="FILE")
    export = command("export", "queries:export", "write the canvas as JSON Canvas, or a conversation as Markdown")
    export.add_argument("file", type=Path, metavar="FILE", help="a .canvas file, or any name for one entity")
    export.add_argument("--id", help="only this entity")
    transcribe = command("transcribe", "transcribe:transcribe", "print one line of text for each audio file")
    transcribe.add_argument("files", nargs="+", type=Path, metavar="FILE")
    command("dictation", "dictation:dictation", "serve the dictation page alone, for any browser")
    doctor = command("doctor", "doctor:doctor", "check each part, and name the remedy")
    doctor.add_argument("--fetch", action="store_true", help="first download all that your settings need")
    install = command("install", "installing:install", "add Yuu to your menu, PATH and shell completion")
    install.add_argument("--remove", action="store_true", help="take it out again; your canvas and the models stay")
    completion = command("completion", "completion:completion", "print the script that lets a shell complete yuu")
    completion.add_argument("shell", choices=["bash", "zsh", "fish"])
    command("quit", "queries:quit_yuu", "save and exit")
    return top


def main() -> int:
    code = _run()
    # Python aborts if it winds down under a thread that is in native code, such as one that is loading a model.
    if len(sys._current_frames()) > 1:
        os._exit(code)
    return code


def _run() -> int:
    arguments = parser()
    if "_ARGCOMPLETE" in os.environ:
        import argcomplete

        argcomplete.autocomplete(arguments, always_complete_options=False)
    options, unknown = arguments.parse_known_args()
    if unknown:  # They may be the names of a stranger's files.
        options.parser.error(f"unrecognized arguments: {' '.join(map(repr, unknown))}")
    if options.models:
        os.environ["YUU_MODELS"] = str(Path(options.models).expanduser().absolute())
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        # Windows would give a pipe a code page that cannot hold most of what people say.
        if isinstance(stream, io.TextIOWrapper) and sys.platform == "win32":
            stream.reconfigure(encoding="utf-8")
    os.environ.update(threads.QUIET_POOLS)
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
