"""A person at a desk, with Yuu's window in front of them."""

import itertools
import json
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

from tests.rig.program import Program
from tests.rig.screen import running
from tests.rig.sound import spoken

PROBED = [sys.executable, str(Path(__file__).with_name("probed.py"))]
_numbers = itertools.count()


class Desk(Program):
    transport = "title"

    def __init__(self, home, screen, microphone=None, command=PROBED, **environment):
        sound = microphone.server if microphone else "unix:/nonexistent"
        super().__init__(home, command, DISPLAY=screen.display, PULSE_SERVER=sound, **environment)
        self.screen, self.microphone = screen, microphone

    launch = Program.start
    """Without waiting for a window."""

    def start(self, *arguments, ready=True):
        self.launch(*arguments, ready=ready)
        # For 0.1 s after it is activated, the window takes keys only if the pointer is over it.
        self.screen.xdotool("mousemove", "--polar", 0, 0, "windowactivate", "--sync", self.screen.window())
        return self

    def press(self, *keys):
        self.screen.xdotool("key", *keys)

    def type(self, text):
        self.screen.xdotool("type", "--delay", "4", "--", text)

    def speak(self, text):
        self.microphone.play(spoken(text))

    def listen(self):
        self.press("ctrl+shift+d")
        self.until(lambda: self.status()["dictation"] == "listening")

    def point(self, x, y):
        left, top, *_ = self.screen.box()
        self.screen.xdotool("mousemove", left + round(x), top + round(y))

    def click(self, x, y, times=1, button=1):
        self.point(x, y)
        self.screen.xdotool("click", "--repeat", times, "--delay", 30, button)

    def drag(self, start, end, button=1):
        self.point(*start)
        self.screen.xdotool("mousedown", button)
        self.point(*((a + b) / 2 for a, b in zip(start, end, strict=True)))
        self.point(*end)
        self.screen.xdotool("mouseup", button)

    def drop(self, x, y, *files):
        """Drags files in from another program."""
        names = " ".join(f"{{{file}}}" for file in files)
        script = f"""package require tkdnd; wm overrideredirect . 1; wm geometry . 30x30+0+0
            fconfigure stdout -buffering line; tkdnd::drag_source register .
            bind . <<DragInitCmd>> {{puts lifted; list copy DND_Files {{{names}}}}}
            bind . <<DragEndCmd>> {{puts dropped}}; tkwait visibility .; puts shown"""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.evaluate("(window.over = false, addEventListener('dragover', () => (window.over = true)))")
        with running("wish", env=self.screen.environment, **pipes) as source:
            print(script, file=source.stdin, flush=True)
            assert source.stdout.readline() == "shown\n"
            self.screen.xdotool("mousemove", 5, 5, "mousedown", 1, "mousemove", 15, 15, "mousemove", 25, 25)
            assert source.stdout.readline() == "lifted\n"
            for shift in itertools.cycle((1, 0)):
                self.point(x + shift, y)
                if not shift and self.evaluate("window.over"):
                    break
            self.screen.xdotool("mouseup", 1)
            assert source.stdout.readline() == "dropped\n"

    def copy(self, data, media_type="UTF8_STRING"):
        """Puts it on the clipboard, as another program would."""
        command = "xclip", "-selection", "clipboard", "-t", media_type
        self.screen.run(*command, input=data, text=False, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def at_rest(self):
        self.sees("!$('#world.moving') && !$('.unfilled')")

    def evaluate(self, expression, page="canvas"):
        """Awaits it in that page. An error comes back as its name."""
        number = str(next(_numbers))
        self.do(
            "probe.run",
            page=page,
            script=f"""(async () => ({expression}))().catch((error) => error.name).then((value) => {{
                const title = document.title;
                document.title = "probe:{number}:" + encodeURIComponent(JSON.stringify([value]));
                if (title === "Yuu") document.title = title;
            }})""",
        )
        return json.loads(unquote(self.until(lambda: self.do("probe.answer", number=number))))[0]

    def sees(self, expression):
        """Waits, frame by frame, for it to be true in the canvas page, and gives its value."""
        return self.evaluate(
            f"""new Promise(function look(found) {{
                const $ = (selector) => document.querySelector(selector);
                let value;
                try {{ value = {expression}; }} catch (error) {{}}
                if (value) found(value); else requestAnimationFrame(() => look(found));
            }})"""
        )

    def where(self, selector):
        """The middle of an element, once it shows."""
        box = f"$({json.dumps(selector)}).getBoundingClientRect()"
        shown = f"getComputedStyle($({json.dumps(selector)})).visibility === 'visible'"
        return self.sees(f"{shown} && (box => box.width && [box.x + box.width / 2, box.y + box.height / 2])({box})")

    def reads(self, selector, text):
        elements = f"[...document.querySelectorAll({json.dumps(selector)})]"
        self.sees(f"{elements}.some(element => element.innerText.includes({json.dumps(text)}))")
