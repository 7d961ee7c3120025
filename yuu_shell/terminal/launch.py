"""Runs the app in this process."""

import argparse
import asyncio
import gc
import getpass
import json
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import msgspec

from yuu_shell.folders import Home
from yuu_shell.private_files import open_private, write_private
from yuu_shell.problem import Problem
from yuu_shell.runtimes.downloads import keep_copilot_with_the_models
from yuu_shell.terminal.instance import Address, Line, post, reach
from yuu_shell.terminal.printing import Steps, show, show_json, tell
from yuu_shell.window import browser
from yuu_shell.window.host import head_start

if TYPE_CHECKING:
    from yuu_shell.app import App, Mode
    from yuu_shell.notices import Topic

_LONGEST_LOG = 1 << 20
_SERVES_WITHIN = 10


def start(options: argparse.Namespace) -> None:
    home: Home = options.home

    def already_running(line: Line) -> None:
        status = line["result"]
        fetching = status["window"] and not status["pids"]["host"]
        tell("Yuu is starting. Its window opens when the download ends." if fetching else "Yuu is already running.")
        if options.browser or not status["window"]:
            show(status["canvas_url"])
        if (options.browser or status.get("browser")) and not options.headless and browser.has_a_desktop():
            _open_browser(home)

    async def stay(app: App) -> None:
        try:
            _publish(home, app)
            if mode == "browser":
                threading.Thread(target=_open_browser, args=[home], daemon=True).start()
            if mode == "headless":
                await _dictation_port_known(app)
            if mode != "window":
                show_json(app.status()) if options.json else _introduce(app, mode)
            await app.ending.wait()
        finally:
            for path in (home.address, home.door):
                with suppress(OSError):
                    path.unlink()

    with reach(home) as address:
        if address:
            post(address, b'{"type": "status"}' if options.browser else b'{"type": "show"}', already_running)
            return
        mode = _mode(options)
        restarting = _run(home, mode, stay)
    if restarting and sys.platform == "win32":  # There exec returns to the prompt, and leaves Yuu behind it.
        sys.exit(subprocess.call([sys.executable, *sys.orig_argv[1:]]))
    if restarting:
        os.execv(sys.executable, sys.orig_argv)


def answer_once(home: Home, mode: Mode, request: bytes, take: Callable[[Line], None]) -> None:
    async def answer(app: App) -> None:
        async for line in app.api.answer(request):
            take(msgspec.to_builtins(line))

    _run(home, mode, answer)


def _run(home: Home, mode: Mode, work: Callable[[App], Awaitable[None]]) -> bool:
    """True if the app wants to be started again."""

    async def main() -> bool:
        early = await head_start(home.renderer, log) if mode == "window" else None
        if mode == "window" and not early:
            tell(
                "The window opens when its runtime has been downloaded, which happens once. `yuu --browser` needs none."
            )
        from yuu_shell.app import App

        app = App(home, mode, log, early)
        _print_notices(app)
        if app.api.stays:
            _end_on_signals(app)
        async with app.running():
            # Nothing that has been loaded so far is garbage.
            gc.freeze()
            gc.enable()
            await work(app)
        return app.restarting

    gc.disable()
    keep_copilot_with_the_models()
    with open_private(home.log, "ab") as log:
        if log.tell() > _LONGEST_LOG:
            log.truncate(0)
        logging.basicConfig(filename=home.log, encoding="utf-8", format="%(asctime)s %(name)s: %(message)s")
        return asyncio.run(main())


def _end_on_signals(app: App) -> None:
    """Windows has no SIGHUP, and its event loop no handlers of its own."""
    loop = asyncio.get_running_loop()
    for name in {"SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"} & set(dir(signal)):
        if sys.platform == "win32":
            signal.signal(getattr(signal, name), lambda *_: loop.call_soon_threadsafe(app.ending.set))
        else:
            loop.add_signal_handler(getattr(signal, name), app.ending.set)


def _publish(home: Home, app: App) -> None:
    try:
        browser.write_door(home.door, app.pages.url)
        write_private(home.address, json.dumps(Address(app.pages.port, app.pages.secret)._asdict()).encode())
    except OSError as error:
        raise Problem(f"Yuu cannot write in {home.state}: {error.strerror}. Make room there.") from error


def _mode(options: argparse.Namespace) -> Mode:
    from yuu_shell.runtimes.host import SUPPORTED

    if options.headless or not browser.has_a_desktop():
        return "headless"
    return "window" if SUPPORTED and os.environ.get("DISPLAY") and not options.browser else "browser"


def _open_browser(home: Home) -> None:
    if not browser.open_door(home.door):
        tell("No browser could be started. Paste the canvas's address into one.")


async def _dictation_port_known(app: App) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(_SERVES_WITHIN):
            while not app.status()["dictation_url"] and not app.ending.is_set():
                await app.api.changed.wait()


def _introduce(app: App, mode: Mode) -> None:
    where = "in your browser" if mode == "browser" else "without a window"
    show(f"Yuu is running {where}. Ctrl+C or `yuu quit` ends it.\n\n  Canvas:        {app.pages.url}")
    if mode == "headless":
        ports = [app.pages.port, urlsplit(app.status()["dictation_url"] or "").port]
        forwards = " ".join(f"-L {port}:127.0.0.1:{port}" for port in ports if port)
        show(f"  From afar:     ssh {forwards} {getpass.getuser()}@{socket.gethostname()}")
    show('  In a terminal: yuu ask "What makes a good name for a variable?"')


def _print_notices(app: App) -> None:
    """A command that waits for the model is sent that model's progress, and prints it itself."""
    steps: dict[Topic, Steps] = {}

    def print_notice(topic: Topic) -> None:
        notice = app.notices.current.get(topic)
        with suppress(OSError):
            if not notice:
                steps.pop(topic, Steps()).end()
            elif app.api.stays or topic in ("workspace", "catalog", "memory", "routing"):
                steps.setdefault(topic, Steps()).show(notice.text, notice.done, notice.total)

    app.notices.listeners.append(print_notice)
    for topic in app.notices.current:
        print_notice(topic)
