"""Results go to stdout and all else to stderr. No text from a user or a model can steer the terminal."""

import json
import re
import sys
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from tqdm import tqdm

    from yuu_shell.runtimes.downloads import Progress

# With the two marks that turn the letters after them around.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]")


def show(text: str, end: str = "\n") -> None:
    """What the locale cannot write becomes a question mark."""
    written = _CONTROLS.sub("\ufffd", text.replace("\r", "")).encode(sys.stdout.encoding, "replace")
    print(written.decode(sys.stdout.encoding), end=end, flush=True)


def show_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=sys.stdout.encoding != "utf-8")
    print(_CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text), flush=True)


def tell(text: str) -> None:
    # On a terminal, the line may have a progress bar on it.
    print("\r\x1b[K" * sys.stderr.isatty() + _CONTROLS.sub("\ufffd", text), file=sys.stderr, flush=True)


class Steps:
    """One line for each step of getting ready, with a bar if it can be counted."""

    def __init__(self, in_seconds: bool = False) -> None:
        """Otherwise it counts bytes."""
        self._in_seconds = in_seconds
        self._label, self._tenths = "", -1
        self._bar: tqdm[NoReturn] | None = None

    def report(self, step: Progress) -> None:
        self.show(step.label, step.done, step.total)

    def show(self, label: str, done: int = 0, total: int = 0) -> None:
        if label != self._label:
            self.end()
            self._label = label
            self._tenths = -1
            if total and sys.stderr.isatty():
                from tqdm import tqdm

                form = "{l_bar}{bar}| {remaining} left" if self._in_seconds else None
                self._bar = tqdm(None, label, total, leave=False, unit="B", unit_scale=True, bar_format=form)
            elif not total:
                tell(label)
        if self._bar is not None:
            self._bar.update(done - self._bar.n)
        elif total and 10 * done // total > self._tenths:
            self._tenths = 10 * done // total
            share = f"{done / total:.0%}" if self._in_seconds else f"{done / 1e6:.0f} of {total / 1e6:.0f} MB"
            tell(f"{label}: {share}")

    def end(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._label, self._bar = "", None
