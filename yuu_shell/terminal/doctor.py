"""`yuu doctor`: checks each part. It downloads nothing and changes nothing."""

import asyncio
import os
import shutil
import subprocess
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from yuu_shell import folders
from yuu_shell.credentials import Credential
from yuu_shell.problem import Problem, suggestion
from yuu_shell.runtimes import chat, host
from yuu_shell.runtimes.downloads import installed
from yuu_shell.runtimes.speech import QUICK, installed_speech_model
from yuu_shell.settings import AgentSettings, read_settings
from yuu_shell.sidecar.faults import NoRuntime
from yuu_shell.store.formats import Damaged, TooNew, decode_checkpoint, too_new
from yuu_shell.terminal.printing import show, show_json
from yuu_shell.window import gl_probe
from yuu_shell.window.host import host_environment, host_python

_ROOM = 3e9
_OPEN_DISPLAY = """import ctypes, cefpython3.cefpython as cef
assert ctypes.CDLL("libX11.so.6").XOpenDisplay(None), "the display cannot be opened"
print("Chromium", cef.GetVersion()["chrome_version"])"""


class Lack(Problem):
    """Yuu works, with less."""


def doctor(options: Namespace) -> None:
    checks: dict[str, Callable[[folders.Home], str]] = {
        "settings": _settings,
        "workspace": _workspace,
        "downloads": _downloads,
        "window": _window,
        "graphics": _graphics,
        "microphone": _microphone,
        "speech": _speech,
        "agent": _agent,
    }
    results = []
    for name, check in checks.items():
        try:
            state, detail = "ok", check(options.home)
        except (Problem, OSError) as problem:
            state, detail = "note" if isinstance(problem, Lack) else "failed", str(problem)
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


def _downloads(_: folders.Home) -> str:
    free = _free_space(folders.downloads())
    detail = f"{folders.downloads()}, with {free / 1e9:.1f} GB free"
    if free < _ROOM:
        raise Lack(f"{detail}. A first run needs {_ROOM / 1e9:.0f} GB; XDG_CACHE_HOME moves this folder.")
    return detail


def _window(_: folders.Home) -> str:
    if not host.SUPPORTED or not os.environ.get("DISPLAY"):
        lack = "There is no X display" if host.SUPPORTED else "The window needs Linux on x86-64"
        raise Lack(f"{lack}. `yuu` opens the canvas in a browser or prints its address, and `yuu ask` works.")
    if not (runtime := installed(host.FOLDER_NAME)):
        raise Lack("Its runtime is not here yet. `yuu` downloads it.")
    environment = {**os.environ, **host_environment(runtime)}
    tried = subprocess.run(
        [*host_python(runtime), "-c", _OPEN_DISPLAY], env=environment, capture_output=True, text=True
    )
    if tried.returncode:
        cause = (tried.stderr.strip().splitlines() or ["it crashed"])[-1].removeprefix("AssertionError: ")
        raise Problem(f"The host does not start: {cause}. Check DISPLAY, or delete {runtime} to fetch it again.")
    return tried.stdout.strip()


def _graphics(_: folders.Home) -> str:
    renderer = asyncio.run(gl_probe.read_renderer()) if os.environ.get("DISPLAY") else ""
    how = "on the GPU" if gl_probe.is_hardware(renderer) else "in software"
    return f"{renderer or 'no GL renderer'}; Yuu draws {how}"


def _microphone(_: folders.Home) -> str:
    if not host.SUPPORTED:
        return "your browser asks for it when dictation is first turned on"
    if shutil.which("pactl"):
        sources = subprocess.run(["pactl", "list", "short", "sources"], capture_output=True, text=True).stdout
        names = [line.split("\t")[1] for line in sources.splitlines()]
    else:
        names = [device.name for device in Path("/dev/snd").glob("pcmC*c")]
    if not (microphones := [name for name in names if not name.endswith(".monitor")]):
        raise Lack("None was found. Connect one; typing and `yuu ask --audio FILE` work without.")
    return ", ".join(microphones)


def _speech(home: folders.Home) -> str:
    settings = read_settings(home.config).speech
    name = settings.model or QUICK
    if settings.base_url:
        return f"{settings.server.model} at {settings.server.host}"
    if not (folder := installed_speech_model(name)):
        raise Lack(f"{name} is not here yet. `yuu` and `yuu transcribe` download it.")
    from yuu_shell.dictation.speaker import check_language
    from yuu_shell.dictation.whisper import Whisper

    check_language(settings)
    Whisper(folder, 1, 1)
    return f"{name}, language {settings.language}"


def _agent(home: folders.Home) -> str:
    settings = read_settings(home.config).agent
    if settings.backend != "local":
        return _hosted(settings, home)
    if not (choice := chat.already_here(settings.model)):
        raise Lack(f"{chat.candidates(settings.model)[0].name} is not here yet. `yuu` and `yuu ask` download it.")
    if choice.better:
        raise Lack(f"{choice.label}. While Yuu runs, `yuu do model.upgrade` tries that download again.")
    return f"{choice.name}, on this machine"


def _hosted(settings: AgentSettings, home: folders.Home) -> str:
    from yuu_shell.sidecar.backends.choice import check

    os.environ["COPILOT_SKIP_CLI_DOWNLOAD"] = "1"
    try:
        names = [model.name for model in asyncio.run(check(settings, home))]
    except NoRuntime as error:
        raise Lack("Copilot's runtime is not here yet. `yuu` and `yuu ask` download it.") from error
    if names and settings.model and settings.model not in names:
        raise Lack(f'{settings.host} does not list "{settings.model}".{suggestion(settings.model, names)}')
    source = Credential(home, settings).source()
    return f"{settings.model or 'the first model'} at {settings.endpoint}" + (source and f", with the key in {source}")


def _free_space(folder: Path) -> int:
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise Problem(f"{nearest} is not a writable folder. Make it one.")
    return shutil.disk_usage(nearest).free
