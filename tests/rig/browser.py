"""The same desk, with the canvas in a tab of Chromium. Playwright opens it and looks; keys and mouse are real."""

import json
import re
import shutil
import tempfile
from contextlib import ExitStack

from playwright.sync_api import sync_playwright

from tests.rig.desk import Desk

_SIZE = 1280, 800
_FLAGS = [
    "--class=Yuu",
    "--disable-gpu",
    "--window-position=0,0",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]
_PATIENCE = 60_000


class BrowserDesk(Desk):
    transport = "postMessage"

    def __init__(self, *arguments, **environment):
        super().__init__(*arguments, **{"BROWSER": "true", **environment})
        self._opened, self._errors = ExitStack(), []
        self.browser = self.tab = None
        self.allows_microphone = True

    def __exit__(self, *error):
        with self._opened:
            super().__exit__(*error)

    def start(self, *arguments, ready=True):
        """A `BROWSER` that does nothing stands in for the user's, and this one opens the file that it was given."""
        self.spawn(*arguments or ["--browser"])
        self.browser = self.browser or self._open_browser()
        self.attach(ready=False)
        self.open_tab(self.tab or self.browser.pages[0])
        if ready:
            self.until(lambda: self.events("canvas.drawn") and self.status()["ready"], timeout=280)
        self.screen.xdotool("windowactivate", "--sync", self.screen.window())
        return self

    def open_tab(self, tab=None):
        self.tab = tab or self.browser.new_page()
        if self.allows_microphone:
            self.browser.grant_permissions(["microphone"], origin=f"http://127.0.0.1:{self.address.port}")
        self.tab.goto((self.home / f"{self.prefix}open-yuu.html").as_uri(), wait_until="commit")
        self.tab.wait_for_selector(".scratchpad")
        # Playwright makes every page believe that it has the focus. Turning that off takes turning it on first.
        control = self.browser.new_cdp_session(self.tab)
        for enabled in (True, False):
            control.send("Emulation.setFocusEmulationEnabled", {"enabled": enabled})
        self.turn_to(self.tab)
        return self.tab

    def turn_to(self, tab):
        self.tab = tab
        tab.bring_to_front()

    def press(self, *keys):
        """A key that the browser keeps is pressed with Alt in place of Ctrl."""
        super().press(*(re.sub(r"^ctrl(?=\+([nqtw]|shift\+[npqtw])$)", "alt", key) for key in keys))

    def evaluate(self, expression, page="canvas"):
        frame = self.tab if page == "canvas" else self.tab.wait_for_selector("iframe", state="attached").content_frame()
        late = f"new Promise((_, fail) => setTimeout(fail, {_PATIENCE}, {json.dumps('Never true: ' + expression)}))"
        asked = f"(async () => ({expression}))().catch((error) => error.name).then((value) => JSON.stringify([value]))"
        return json.loads(frame.evaluate(f"Promise.race([{asked}, {late}])"))[0]

    def faults(self):
        self.browser and self.browser.cookies()  # Playwright passes events on only during a call.
        return super().faults() + "\n".join(self._errors)

    def _open_browser(self):
        playwright = self._opened.enter_context(sync_playwright())
        profile = self._opened.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        browser = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=shutil.which("chromium"),
            headless=False,
            no_viewport=True,
            args=_FLAGS,
            env=self.environment,
        )
        self._opened.callback(browser.close)
        browser.set_default_timeout(_PATIENCE)
        browser.on("weberror", lambda error: self._errors.append(str(error.error)))
        self._give_the_page_the_window_s_size(browser, browser.pages[0])
        self._opened.callback(setattr, self.screen, "margins", (0, 0, 0, 0))
        return browser

    def _give_the_page_the_window_s_size(self, browser, tab):
        control = browser.new_cdp_session(tab)
        window = control.send("Browser.getWindowForTarget")["windowId"]
        control.send("Browser.setContentsSize", {"windowId": window, "width": _SIZE[0], "height": _SIZE[1]})
        tab.wait_for_function(f"innerWidth === {_SIZE[0]} && innerHeight === {_SIZE[1]}")
        scale = tab.evaluate("devicePixelRatio")
        left, top, right, bottom = self.screen.box()
        side = round(right - left - _SIZE[0] * scale) // 2
        self.screen.margins = side, round(bottom - top - _SIZE[1] * scale) - side, -side, -side
