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
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec

from yuu_shell.folders import Home
from yuu_shell.problem import Problem
from yuu_shell.store.private import open_private, write_private
from yuu_shell.terminal.instance import Address, Line, post, reach
from yuu_shell.terminal.printing import Steps, show, show_json, tell
from yuu_shell.window.host import head_start

if TYPE_CHECKING:
    from yuu_shell.app import App, Mode
    from yuu_shell.notices import Topic

_LONGEST_LOG = 1 << 20


def start(options: argparse.Namespace) -> None:
    home: Home = options.home

    def already_running(line: Line) -> None:
        status = line["result"]
        fetching = status["window"] and not status["pids"]["host"]
        tell("Yuu is starting. Its window opens when the download ends." if fetching else "Yuu is already running.")
        if not status["window"]:
            show(status["canvas_url"])

    async def stay(app: "App") -> None:
        _publish(home, Address(app.pages.port, app.pages.secret))
        if mode == "headless":
            show_json(app.status()) if options.json else _introduce(app)
        try:
            await app.ending.wait()
        finally:
            home.address.unlink(missing_ok=True)

    with reach(home) as address:
        if address:
            post(address, b'{"type": "show"}', already_running)
        else:
            mode: Mode = "headless" if options.headless or not _can_show_a_window() else "window"
            if _run(home, mode, stay):
                os.execv(sys.executable, sys.orig_argv)


def answer_once(home: Home, mode: "Mode", request: bytes, take: Callable[[Line], None]) -> None:
    async def answer(app: "App") -> None:
        async for line in app.api.answer(request):
            take(msgspec.to_builtins(line))

    _run(home, mode, answer)


def _run(home: Home, mode: "Mode", work: Callable[["App"], Awaitable[None]]) -> bool:
    """True if the app wants to be started again."""

    async def main() -> bool:
        early = await head_start(home.renderer, log) if mode == "window" else None
        from yuu_shell.app import App

        app = App(home, mode, log, early)
        _print_notices(app)
        if app.api.stays:
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(number, app.ending.set)
        async with app.running():
            # Nothing that has been loaded so far is garbage.
            gc.freeze()
            gc.enable()
            await work(app)
        return app.restarting

    gc.disable()
    with open_private(home.log, "ab") as log:
        if log.tell() > _LONGEST_LOG:
            log.truncate(0)
        logging.basicConfig(filename=home.log, format="%(asctime)s %(name)s: %(message)s")
        return asyncio.run(main())


def _publish(home: Home, address: Address) -> None:
    try:
        write_private(home.address, json.dumps(address._asdict()).encode())
    except OSError as error:
        raise Problem(f"Yuu cannot write in {home.state}: {error.strerror}. Make room there.") from error


def _can_show_a_window() -> bool:
    from yuu_shell.runtimes.host import SUPPORTED

    return SUPPORTED and bool(os.environ.get("DISPLAY"))


def _introduce(app: "App") -> None:
    port = app.pages.port
    show(f"Yuu is running without a window. Ctrl+C or `yuu quit` ends it.\n\n  Canvas:        {app.pages.url}")
    show(f"  From afar:     ssh -L {port}:127.0.0.1:{port} {getpass.getuser()}@{socket.gethostname()}")
    show('  In a terminal: yuu ask "What makes a good name for a variable?"')


def _print_notices(app: "App") -> None:
    """A command that waits for the model is sent that model's progress, and prints it itself."""
    steps: dict[Topic, Steps] = {}

    def print_notice(topic: "Topic") -> None:
        notice = app.notices.current.get(topic)
        with suppress(OSError):
            if not notice:
                steps.pop(topic, Steps()).end()
            elif app.api.stays or topic in ("workspace", "catalog", "memory", "routing"):
                steps.setdefault(topic, Steps()).show(notice.text, notice.done, notice.total)

    app.notices.listeners.append(print_notice)
    for topic in app.notices.current:
        print_notice(topic)
