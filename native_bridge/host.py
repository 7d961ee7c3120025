"""The cefpython3 host: a window for the canvas and a hidden browser for dictation.

It runs on Python 3.7, and speaks the JSON lines of `yuu_shell/window/host.py` on its standard streams. Its
arguments are Chromium's switches.
"""

from __future__ import annotations

import json
import os
import signal
import sys
import threading
from contextlib import suppress
from typing import Any

import x11
from cefpython3 import cefpython as cef
from handlers import Guard, Hidden, Window

_out = os.fdopen(os.dup(1), "w")
_writing = threading.Lock()


def say(**message: object) -> None:
    """A broken pipe means that the shell is gone, which the listening thread acts on."""
    with _writing, suppress(BrokenPipeError):
        _out.write(json.dumps(message) + "\n")
        _out.flush()


def say_moved(x: int, y: int, maximised: bool) -> None:
    say(type="moved", place=[x, y], maximised=maximised)


def end() -> None:
    """Takes Chromium's processes along. The shell started us as the leader of their group."""
    os.killpg(0, signal.SIGKILL)


def fail(*error: Any) -> None:
    """cefpython3 would carry on after an error in a callback, and a browser whose guard has failed must not."""
    sys.__excepthook__(*error)
    end()


class Host:
    def __init__(self, scale: float) -> None:
        self._scale = scale
        self._browsers: dict[str, Any] = {}
        self._guards: dict[str, Guard] = {}

    def obey(self, message: dict[str, Any]) -> None:
        page = message.get("page", "canvas")
        if message["type"] == "load" and page not in self._browsers:
            self._open(page, message)
        elif message["type"] == "load":
            self._guards[page].url = message["url"]
            self._browsers[page].LoadUrl(message["url"])
        elif message["type"] == "execute" and page in self._browsers:
            self._browsers[page].ExecuteJavascript(message["script"])
        elif message["type"] == "raise" and page in self._browsers:
            x11.activate(self._browsers[page].GetWindowHandle())
        elif message["type"] == "icon" and page in self._browsers:
            x11.set_icon(self._browsers[page].GetWindowHandle(), message["side"], message["pixels"])

    def _open(self, page: str, load: dict[str, Any]) -> None:
        place, url = cef.WindowInfo(), load["url"]
        if page == "canvas":
            size = [round(load[side] * self._scale) for side in ("width", "height")]
            place.SetAsChild(0, x11.fitted(load["place"], size, self._scale))
        else:
            place.SetAsOffscreen(0)
        settings = {"plugins_disabled": True, "webgl_disabled": True, "windowless_frame_rate": 1}
        # Copying asks the shell first, and by its answer the key press no longer counts as one.
        settings["javascript_access_clipboard_disallowed"] = page != "canvas"
        browser = self._browsers[page] = cef.CreateBrowserSync(place, settings, url, "Yuu")
        guard = self._guards[page] = Guard(page, url, say)
        browser.SetClientHandler(guard)
        if page == "canvas":
            browser.SetClientHandler(Window(say))
            window = browser.GetWindowHandle()
            x11.describe(window, self._scale)
            if load["maximised"]:
                x11.maximise(window)
            threading.Thread(target=x11.follow, args=[window, say_moved], daemon=True).start()
        else:
            browser.SetClientHandler(Hidden())
            browser.WasHidden(True)


def main() -> None:
    os.dup2(2, 1)
    sys.excepthook = fail
    # Chromium makes folders in the one that it runs in. None can be made here.
    os.chdir("/proc")
    # Importing cefpython3 has replaced this, which would leave Chromium's other processes to the system's libraries.
    os.environ["LD_LIBRARY_PATH"] += f":{sys.prefix}/lib"
    scale = x11.display_scale()
    host, running = Host(scale), threading.Event()

    def listen() -> None:
        for line in sys.stdin.buffer:
            running.wait()
            cef.PostTask(cef.TID_UI, host.obey, json.loads(line))
        end()

    threading.Thread(target=listen, daemon=True).start()
    settings = {
        "windowless_rendering_enabled": True,
        # Left unset, a DevTools port is open to every program on the machine.
        "remote_debugging_port": -1,
        "context_menu": {"enabled": False},
        "downloads_enabled": False,
        # Left unset, it makes ~/.config/cef_user_data, for dictionaries that are never used.
        "user_data_path": "/proc",
        "log_file": os.devnull,
        "log_severity": cef.LOGSEVERITY_ERROR,
    }
    switches = {"force-device-scale-factor": str(scale), "js-flags": "--expose-gc"}
    cef.Initialize(settings, {**switches, **dict.fromkeys(sys.argv[1:], "")})
    running.set()
    cef.MessageLoop()
    end()


if __name__ == "__main__":
    main()
