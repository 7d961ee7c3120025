"""`yuu doctor`: checks each part. Without `--fetch`, it downloads nothing and changes nothing."""

import asyncio
import os
import shutil
import socket
import sqlite3
import subprocess
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from yuu_shell import folders
from yuu_shell.browsing.launching import find_browser
from yuu_shell.children import python_module
from yuu_shell.credentials import Credential
from yuu_shell.ports import HOST
from yuu_shell.problem import Problem, suggestion
from yuu_shell.runtimes import chat, host
from yuu_shell.runtimes.downloads import NotHere, installed, keep_copilot_with_the_models, only_what_is_here
from yuu_shell.runtimes.speech import QUICK, installed_speech_model
from yuu_shell.settings import AgentSettings, read_settings
from yuu_shell.sidecar.faults import NoRuntime
from yuu_shell.store.formats import Damaged, TooNew, decode_checkpoint, too_new
from yuu_shell.terminal.instance import running
from yuu_shell.terminal.printing import show, show_json
from yuu_shell.window import gl_probe
from yuu_shell.window.host import host_environment, host_python

_ROOM = 3e9
_FETCH = "`yuu doctor --fetch` downloads it now."
_LOAD_CHROMIUM = 'from cefpython3 import cefpython as cef; print("Chromium", cef.GetVersion()["chrome_version"])'
_OPEN_DISPLAY = "import x11; print('{2}x{3} free, at'.format(*x11.work_area()), f'{x11.display_scale():.0%}')"


class Lack(Problem):
    """Yuu works, with less."""


def doctor(options: Namespace) -> None:
    keep_copilot_with_the_models()
    unfetched = []
    if options.fetch:
        from yuu_shell.terminal.fetching import fetch_all

        unfetched = fetch_all(read_settings(options.home.config))
    checks: dict[str, Callable[[folders.Home], str]] = {
        "settings": _settings,
        "workspace": _workspace,
        "catalog": _catalog,
        "downloads": _downloads,
        "display": _display,
        "window": _window,
        "graphics": _graphics,
        "microphone": _microphone,
        "speaker": _speaker,
        "ports": _ports,
        "browser": _browser,
        "speech": _speech,
        "voice": _voice,
        "routing": _routing,
        "agent": _agent,
    }
    results = []
    for name, check in checks.items():
        try:
            state, detail = "ok", check(options.home)
        except (Problem, OSError) as problem:
            state, detail = "note" if isinstance(problem, Lack) else "failed", str(problem)
        state = "failed" if name in unfetched else state
        results.append({"name": name, "state": state, "detail": detail})
        if not options.json:
            show(f"{state:<7}{name:<12}{detail}")
    failed = [result["name"] for result in results if result["state"] == "failed"]
    if options.json:
        show_json({"ok": not failed, "checks": results})
    if failed:
        raise Problem(f"These need attention: {', '.join(failed)}.")


def _settings(home: folders.Home) -> str:
    read_settings(home.config)
    return str(home.config) + ("" if home.config.exists() else " (not there, so the defaults apply)")


def _workspace(home: folders.Home) -> str:
    _free_space(home.state)
    if not home.workspace.exists():
        return f"nothing is saved yet in {home.state}"
    try:
        contents = decode_checkpoint(home.workspace.read_bytes()).contents
    except Damaged as error:
        raise Problem(f"{home.workspace} is damaged. Start Yuu, which sets it aside and rebuilds it.") from error
    except TooNew as error:
        raise too_new(home.workspace) from error
    return f"{home.workspace}, with {len(contents.entities):,} entities"


def _catalog(home: folders.Home) -> str:
    if not home.catalog.exists():
        return "there are no pictures, files or snapshots yet"
    try:
        with closing(sqlite3.connect(f"{home.catalog.as_uri()}?mode=ro", uri=True)) as database:
            [verdict] = database.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict != "ok":
        raise Problem(
            f"{home.catalog} cannot be read ({' '.join(verdict.split())}). "
            "Put back a copy of it, or move it away: Yuu then does without its pictures, files and snapshots."
        )
    return str(home.catalog)


def _downloads(_: folders.Home) -> str:
    folder = folders.downloads()
    if not os.access(folder, os.W_OK) and any(folder.glob("*/.complete")):
        return f"{folder}, which is read-only"
    free = _free_space(folder)
    detail = f"{folder}, with {free / 1e9:.1f} GB free"
    if free < _ROOM:
        raise Lack(f"{detail}. A first run needs {_ROOM / 1e9:.0f} GB; `yuu --models DIR` uses another folder.")
    return detail


def _display(_: folders.Home) -> str:
    if not (display := os.environ.get("DISPLAY")):
        raise Lack("There is no X display. `yuu` opens the canvas in a browser or prints its address; `yuu ask` works.")
    if not host.SUPPORTED or not (runtime := host.installed_runtime()):
        return f"{display}, which is tried once the window's runtime is here"
    remedy = "Run Yuu from a terminal on your desktop, or use `yuu --headless`."
    return f"{display}, {_in_the_host(runtime, _OPEN_DISPLAY, f'DISPLAY is {display}', remedy)}"


def _window(_: folders.Home) -> str:
    if not host.SUPPORTED:
        raise Lack("The window needs Linux on x86-64. `yuu` opens the canvas in a browser.")
    if not (runtime := host.installed_runtime()):
        raise Lack(f"Its runtime is not here yet. {_FETCH}")
    remedy = "Unpack Yuu's download again." if folders.BUNDLE else f"Delete {runtime} to fetch it again."
    return _in_the_host(runtime, _LOAD_CHROMIUM, "Its runtime does not load", remedy)


def _in_the_host(runtime: Path, script: str, failure: str, remedy: str) -> str:
    command, environment = [*host_python(runtime), "-c", script], {**os.environ, **host_environment(runtime)}
    try:
        tried = subprocess.run(command, env=environment, cwd=folders.NATIVE_BRIDGE, capture_output=True, text=True)
    except OSError as error:
        raise Problem(f"{command[0]} does not run ({error.strerror}). {remedy}") from error
    if tried.returncode:
        cause = (tried.stderr.strip().splitlines() or ["it crashed"])[-1].split("Error: ", 1)[-1]
        raise Problem(f"{failure}: {cause}. {remedy}")
    return tried.stdout.strip()


def _graphics(_: folders.Home) -> str:
    renderer = asyncio.run(gl_probe.read_renderer()) if os.environ.get("DISPLAY") else ""
    how = "on the GPU" if gl_probe.is_hardware(renderer) else "in software"
    return f"{renderer or 'no GL renderer'}; Yuu draws {how}"


def _microphone(_: folders.Home) -> str:
    if not host.SUPPORTED:
        return "your browser asks for it when dictation is first turned on"
    return _sound_devices("source", "pcmC*c", "typing and `yuu ask --audio FILE` work without")


def _speaker(_: folders.Home) -> str:
    if not host.SUPPORTED:
        return "your browser chooses it"
    return _sound_devices("sink", "pcmC*p", "without one, answers on a call are only written")


def _sound_devices(kind: str, cards: str, without: str) -> str:
    def ask(*question: str) -> str:
        english = {**os.environ, "LC_ALL": "C"}
        return subprocess.run(["pactl", *question], env=english, capture_output=True, text=True).stdout

    served = ask("list", "short", f"{kind}s") if shutil.which("pactl") else ""
    listed = [line.split("\t")[1] for line in served.splitlines()] or [d.name for d in Path("/dev/snd").glob(cards)]
    # PulseAudio makes up auto_null when there is no speaker, and a monitor for each speaker.
    if not (names := [name for name in listed if name != "auto_null" and not name.endswith(".monitor")]):
        hint = "" if shutil.which("pactl") else " If a sound server has one, install `pactl` to have it checked."
        raise Lack(f"None was found. Connect one; {without}.{hint}")
    if served and "yes" in ask(f"get-{kind}-mute", f"@DEFAULT_{kind.upper()}@"):
        raise Lack("It is muted. Unmute it in your desktop's sound settings.")
    return ", ".join(names)


def _ports(home: folders.Home) -> str:
    def free(port: int) -> bool:
        try:
            socket.create_server((HOST, port)).close()
        except OSError:
            return False
        return True

    if address := running(home):
        return f"Yuu is running, with its canvas on {HOST}:{address.port}"
    if not free(0):
        raise Problem(f"Nothing can listen on {HOST}. Bring the loopback interface up.")
    if taken := [str(port) for port in (home.dictation_port, home.canvas_port) if not free(port)]:
        raise Lack(
            f"Another program has {' and '.join(taken)}. Yuu takes a free port in its place, so a browser will ask "
            "for the microphone again. `ss -ltnp` names that program."
        )
    return f"{home.dictation_port} and {home.canvas_port} are free on {HOST}"


def _browser(home: folders.Home) -> str:
    setting = read_settings(home.config).web.browser
    if program := find_browser(setting):
        return f"{program} runs web pages"
    if setting:
        return "none, as the settings say: web pages show as text"
    raise Lack(
        "No Chrome, Chromium, Edge or Brave was found, so web pages show as text. "
        "Install one, or set `browser` under [web] in the settings."
    )


def _speech(home: folders.Home) -> str:
    settings = read_settings(home.config).speech
    name = settings.model or QUICK
    if settings.base_url:
        return f"{settings.server.model} at {settings.server.host}"
    if not (folder := installed_speech_model(name)):
        raise Lack(f"{name} is not here yet. {_FETCH}")
    from yuu_shell.dictation.speaker import check_language
    from yuu_shell.dictation.whisper import Whisper

    check_language(settings)
    Whisper(folder, 1, 1)
    return f"{name}, language {settings.language}"


def _voice(home: folders.Home) -> str:
    from yuu_shell.terminal.fetching import voice

    settings = read_settings(home.config).speech
    try:
        with only_what_is_here():
            file = voice(settings, lambda _: None)
    except NotHere as error:
        raise Lack(f"It is not here yet, and comes with the first call. {_FETCH}") from error
    command = [*python_module("yuu_shell.dictation.piper_program"), str(file)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as piper:
        assert piper.stdin
        assert piper.stdout
        piper.stdin.write(b'{"text": "Hello."}\n')
        piper.stdin.flush()
        if not piper.stdout.readline():
            remedy = (
                "Set another `voice` under [speech]" if settings.voice else f"Delete {file.parent} to fetch it again"
            )
            raise Problem(f"{file.stem} does not speak. {remedy}.")
    return file.stem


def _routing(_: folders.Home) -> str:
    from yuu_shell.runtimes.meaning import MODEL

    if not installed(MODEL.folder_name):
        raise Lack(f"{MODEL.repository} is not here yet. {_FETCH}")
    return MODEL.repository


def _agent(home: folders.Home) -> str:
    settings = read_settings(home.config).agent
    if settings.backend != "local":
        return _hosted(settings, home)
    if not (choice := chat.already_here(settings.model)):
        raise Lack(f"{chat.candidates(settings.model)[0].name} is not here yet. {_FETCH}")
    if choice.better:
        raise Lack(f"{choice.label}. While Yuu runs, `yuu do model.upgrade` tries that download again.")
    return f"{choice.name}, on this machine"


def _hosted(settings: AgentSettings, home: folders.Home) -> str:
    from yuu_shell.sidecar.backends.choice import check

    os.environ["COPILOT_SKIP_CLI_DOWNLOAD"] = "1"
    try:
        names = [model.name for model in asyncio.run(check(settings, home))]
    except NoRuntime as error:
        raise Lack(f"Copilot's runtime is not here yet. {_FETCH}") from error
    if names and settings.model and settings.model not in names:
        raise Lack(f'{settings.host} does not list "{settings.model}".{suggestion(settings.model, names)}')
    source = Credential(home, settings).source()
    return f"{settings.model or 'the first model'} at {settings.endpoint}" + (source and f", with the key in {source}")


def _free_space(folder: Path) -> int:
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise Problem(f"{nearest} is not a writable folder. Make it one.")
    return shutil.disk_usage(nearest).free
