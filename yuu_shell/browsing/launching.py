"""Finds the user's Chromium-family browser, and starts it headless at the end of a pipe."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from yuu_shell.problem import Problem

_ON_PATH = (
    *("google-chrome", "google-chrome-stable", "chromium", "chromium-browser"),
    *("microsoft-edge", "microsoft-edge-stable", "brave-browser", "brave"),
)
_ON_MAC = ("Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser")
_ON_WINDOWS = (
    *("Google/Chrome/Application/chrome.exe", "Chromium/Application/chrome.exe"),
    *("Microsoft/Edge/Application/msedge.exe", "BraveSoftware/Brave-Browser/Application/brave.exe"),
)
# Some of the browser's calls home have no switch, only an address. It refuses this port without trying it.
_NOWHERE = "http://127.0.0.1:1"
_SWITCHES = (
    *("--headless=new", "--remote-debugging-pipe", "--no-startup-window", "--no-first-run", "--disable-auto-reload"),
    *("--deny-permission-prompts", "--disable-file-system", "--disable-extensions", "--disable-default-apps"),
    *("--password-store=basic", "--use-mock-keychain", "--disable-smooth-scrolling", "--log-level=3"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-breakpad"),
    *(
        "--disable-domain-reliability",
        "--disable-client-side-phishing-detection",
        "--no-pings",
        "--disable-crash-reporter",
    ),
    "--disable-component-extensions-with-background-pages",
    *(f"--{name}-url={_NOWHERE}" for name in ("gaia", "gcm-checkin", "gcm-registration")),
    f"--component-updater=url-source={_NOWHERE}",
    "--disable-features=AutofillServerCommunication,NetworkTimeServiceQuerying,OptimizationHints,MediaRouter,"
    "Translate,PreconnectToSearch,AimEnabled,SpareRendererForSitePerProcess,BackForwardCache,WebUIOmniboxPopup,"
    "WebUIOmniboxAimPopup,PreloadTopChromeWebUI",
)
_PREFERENCES = {
    "safebrowsing": {"enabled": False},
    "net": {"network_prediction_options": 2},
    "alternate_error_pages": {"enabled": False},
    "browser": {"enable_spellchecking": False},
    "spellcheck": {"dictionaries": [], "dictionary": ""},
    "credentials_enable_service": False,
    "default_search_provider": {"enabled": False},
    # Left alone, even a headless browser hands a mailto: address to another program.
    "policy": {
        "url_blocklist": ["*"],
        "url_allowlist": [f"{scheme}://*" for scheme in ("http", "https", "about", "blob", "data", "chrome-extension")],
    },
}


def find_browser(setting: str) -> str | None:
    """None means the reader view."""
    if setting == "none":
        return None
    if not setting:
        return next(filter(None, map(shutil.which, _usual_places())), None)
    if found := shutil.which(os.path.expanduser(setting)):  # noqa: PTH111
        return found
    raise Problem(f"There is no program {setting}. Correct `browser` under [web] in the settings, or remove it.")


def _usual_places() -> Iterable[str]:
    yield from _ON_PATH
    for folder in (Path("/Applications"), Path.home() / "Applications"):
        yield from (str(folder / f"{name}.app/Contents/MacOS/{name}") for name in _ON_MAC)
    for root in filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"))):
        yield from (str(Path(root, place)) for place in _ON_WINDOWS)


def command(program: str, profile: Path, own_hosts: Iterable[str], root: bool) -> list[str]:
    """Chromium's sandbox refuses to start as root. No page, frame, worker or socket can connect to `own_hosts`."""
    unreachable = ", ".join(f"MAP {host} ~NOTFOUND" for host in own_hosts)
    switches = [f"--user-data-dir={profile}", f"--host-resolver-rules={unreachable}", *["--no-sandbox"] * root]
    return [program, *_SWITCHES, *switches]


def launch(
    program: str, profile: Path, own_hosts: Iterable[str], log: IO[bytes]
) -> tuple[subprocess.Popen[bytes], IO[bytes], IO[bytes]]:
    """Gives it with the pipes to it and from it. It exits when the first one closes."""
    profile.mkdir(mode=0o700, exist_ok=True)
    (profile / "Default").mkdir(exist_ok=True)
    # Written afresh, so that the rules hold whatever an earlier run left. Cookies are in other files.
    (profile / "Default/Preferences").write_text(json.dumps(_PREFERENCES))
    (its_in, ours_out), (ours_in, its_out) = os.pipe(), os.pipe()
    try:
        if sys.platform == "win32":
            import msvcrt

            handles = [msvcrt.get_osfhandle(end) for end in (its_in, its_out)]
            for handle in handles:
                os.set_handle_inheritable(handle, True)
            line = [*command(program, profile, own_hosts, False), "--remote-debugging-io-pipes={},{}".format(*handles)]
            inherited = subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles})
            process = subprocess.Popen(line, stderr=log, startupinfo=inherited)
        else:
            # It reads descriptor 3 and writes descriptor 4.
            line = ["/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh"]
            line += command(program, profile, own_hosts, os.geteuid() == 0)
            process = subprocess.Popen(line, stdin=its_in, stdout=its_out, stderr=log, start_new_session=True)
    finally:
        os.close(its_in)
        os.close(its_out)
    return process, os.fdopen(ours_out, "wb"), os.fdopen(ours_in, "rb", buffering=0)
