import json
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.rig.screen import running
from tests.rig.sound import spoken

pytestmark = pytest.mark.speech


def test_two_pads_keep_their_words_apart_and_need_no_canvas(yuu, microphone):
    environment = {**yuu.environment, "PULSE_SERVER": microphone.server}
    with (
        running(*yuu.command, "dictation", "--json", env=environment, stdout=subprocess.PIPE) as service,
        sync_playwright() as playwright,
    ):
        url = json.loads(service.stdout.readline())["dictation_url"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), env=environment)
        context = browser.new_context(permissions=["microphone", "clipboard-read"])
        first, second = pads = context.new_page(), context.new_page()
        for pad, words in zip(pads, ["Remember the milk.", "Good morning to you."], strict=True):
            pad.goto(url)
            pad.select_option("#language", label="English")
            pad.fill("#text", "Note:")
            pad.click("#toggle")
            expect(pad.locator("#state")).to_have_text("Listening", timeout=60_000)
            expect(pad.locator("#text")).to_have_attribute("placeholder", "Speak when you like.")
            microphone.play(spoken(words))
            pad.keyboard.press("Control+Enter")
            expect(pad.locator("#text")).to_have_value(f"Note: {words}", timeout=60_000)

        second.click("#copy")
        assert second.evaluate("navigator.clipboard.readText()") == "Note: Good morning to you."
        assert second.locator("#device option").all_inner_texts()[1:] == ["microphone"]
        first.on("dialog", lambda dialog: dialog.accept())
        first.reload()
        expect(first.locator("#text")).to_have_value("Note: Remember the milk.")

        second.click("#toggle")
        expect(second.locator("#state")).to_have_text("Listening", timeout=60_000)
        service.kill()
        expect(second.locator("#problem")).to_contain_text("has stopped", timeout=60_000)
        browser.close()
