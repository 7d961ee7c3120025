"""Uses Yuu for a minute, and saves a picture of the window. The speech is real, and the replies are scripted."""

import json
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from tests.rig.desk import Desk
from tests.rig.dialects import Call
from tests.rig.fake_model import FakeModel
from tests.rig.screen import virtual_screen
from tests.rig.sound import virtual_microphone

REPLY = """SQLite's **FTS5** is enough for 12,000 notes, and needs no server:

```sql
SELECT path FROM notes
WHERE notes MATCH 'lisbon tram*'
ORDER BY rank LIMIT 50;
```

Update the index each time that a note is saved."""
SECTIONS = {
    "Context": "12,000 Markdown notes. Finding one takes `grep`.",
    "Goal": "Any note is found in under 50 ms, offline.",
    "Approach": "One **FTS5** table, updated when a note is saved.",
    "Not doing": "Searching inside attachments.",
}

with (
    tempfile.TemporaryDirectory() as scratch,
    virtual_screen() as screen,
    virtual_microphone() as microphone,
    closing(FakeModel()) as model,
    Desk(Path(scratch) / "home", screen, microphone) as desk,
    ThreadPoolExecutor(1) as voice,
):
    edits = [{"action": "add", "section": name, "text": text, "met": True} for name, text in SECTIONS.items()]
    model.scripts += [[json.dumps({"presentation": "conversation", "title": "Search for my notes"}), f"\n{REPLY}"]]
    model.scripts += [[Call("edit_plan", {"edits": edits})], ["It is in the plan. Should a search forgive typos?"]]
    desk.configure(f'[agent]\nbackend = "openai"\nmodel = "A scripted model"\nbase_url = "{model.url}"')
    desk.start().point(1200, 560)
    desk.type("How should I add search to my notes app?\n")
    talk = desk.answered()["id"]
    plan = desk.do("plan.create", conversation=talk)
    desk.do("entity.resize", id=talk, x=-608, y=-328, width=440, height=584)
    desk.do("entity.resize", id=plan, x=-128, y=-328, width=472, height=584)
    desk.do("camera.set", x=0, y=0, zoom=1)
    desk.do("entity.select", ids=[talk])
    desk.run("ask", "--to", talk, "Write that down")
    desk.answered(2)
    desk.do("plan.comment", id=plan, section="Goal", quote="50 ms", text="On my old laptop too.")
    note = desk.do("entity.create", text="### Ideas\n- [x] Titles first\n- [ ] Filter by tag\n- [ ] Recent searches")
    desk.do("entity.resize", id=note, x=384, y=-328, width=224, height=136)
    desk.do("entity.color", ids=[note], color="3")
    chart = desk.do(
        "entity.create", kind="chart", text="| Year | Notes |\n|-|-|\n|2023|3100|\n|2024|7400|\n|2025|12000|"
    )
    desk.do("entity.resize", id=chart, x=384, y=-168, width=224, height=216)
    desk.do("entity.title", id=chart, title="Notes")
    desk.do("camera.set", x=0, y=0, zoom=1)
    desk.do("entity.select", ids=[])
    desk.listen()
    desk.speak("Yes, the search should forgive small typos.")
    desk.until(desk.scratchpad)
    voice.submit(desk.speak, "And rank the newest notes first, because those are the ones that I usually want.")
    desk.reads(".partial", "newest")
    screen.picture().save(sys.argv[1], optimize=True)
