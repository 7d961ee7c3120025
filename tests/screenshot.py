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
    desk.do(
        "entity.create", text="## Lisbon in May\n- Two days, on foot\n- We like **views** and pastries", x=-580, y=-280
    )
    desk.do("entity.create", text="## To book\n1. Night train\n2. A room in Alfama", x=-580, y=-96)
    desk.listen()
    desk.speak("Name three places that we should see.")
    desk.press("Return")
    desk.answered()
    desk.speak("That sounds good.")
    desk.until(desk.scratchpad)
    voice.submit(
        desk.speak, "Which of them is best at sunset, and how long would it take us to walk there from the station?"
    )
    desk.reads(".partial", "sunset")
    screen.picture().save(sys.argv[1], optimize=True)
