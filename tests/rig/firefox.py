"""Firefox as it comes, less its first-run pages. It looks up no name, and so reaches only this machine."""

import json
from contextlib import contextmanager
from subprocess import DEVNULL

from tests.rig.screen import running

_PREFERENCES = {
    "network.dns.disabled": True,
    "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "datareporting.policy.dataSubmissionEnabled": False,
    "termsofuse.bypassNotification": True,
    # As if the user pressed Allow.
    "media.navigator.permission.disabled": True,
}


@contextmanager
def firefox(desk, profile):
    profile.mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in _PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = "firefox-esr", "--no-remote", "--profile", profile, (desk.home / "open-yuu.html").as_uri()
    with running(*command, env={**desk.environment, "HOME": str(profile)}, stdout=DEVNULL, stderr=DEVNULL):
        desk.until(lambda: desk.events("canvas.drawn"), timeout=120)
        window = desk.screen.xdotool("search", "--sync", "--onlyvisible", "--name", "^Yuu")
        desk.screen.xdotool("windowactivate", "--sync", window)
        yield
