"""Uses Yuu for a minute, and saves a picture of the window."""

import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.rig.desk import Desk
from tests.rig.screen import virtual_screen
from tests.rig.sound import virtual_microphone

with (
    tempfile.TemporaryDirectory() as scratch,
    virtual_screen() as screen,
    virtual_microphone() as microphone,
    Desk(Path(scratch) / "home", screen, microphone) as desk,
    ThreadPoolExecutor(1) as voice,
):
    desk.configure('[agent]\nmodel = "SmolLM2-360M"')
    desk.start()
    desk.listen()
    for thought in (
        "What are three things to see in Paris?",
        "Make a packing list with a passport, walking shoes, sun cream and a camera.",
        "Draw a pie chart of hotel 400, food 250 and trams 60.",
    ):
        desk.speak(thought)
        desk.until(lambda: desk.scratchpad().endswith((".", "?")))
        desk.press("Return")
        desk.until(lambda: not desk.scratchpad() and not desk.status()["active_requests"])
    desk.do("camera.fit")
    voice.submit(
        desk.speak, "Which of those places in Paris is best at sunset, and how long would it take to walk there?"
    )
    desk.reads(".partial", "sunset")
    screen.picture().save(sys.argv[1], optimize=True)
