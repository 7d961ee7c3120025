"""What Yuu has to tell the user that belongs to no card: downloads, offers and failures."""

from collections.abc import Callable
from typing import Literal

import msgspec

from yuu_shell.runtimes.downloads import Progress

Topic = Literal[
    "window",
    "speech",
    "dictation",
    "model",
    "offer",
    "settings",
    "shortcuts",
    "saving",
    "workspace",
    "catalog",
    "memory",
    "routing",
    "answer",
    "done",
]


class Notice(msgspec.Struct, frozen=True):
    topic: Topic
    kind: Literal["progress", "offer", "error", "flash"]
    text: str
    done: int = 0
    total: int = 0
    action: str = ""
    """The label of a button that runs `command`."""
    command: str = ""


class Cue(msgspec.Struct):
    """Something for the page to carry out."""

    command: str
    argument: str = ""


class Notices:
    """At most one for each topic."""

    def __init__(self) -> None:
        self.current: dict[Topic, Notice] = {}
        self.listeners: list[Callable[[Topic], None]] = []
        self.on_flash: Callable[[Notice], None] = lambda _: None

    def show(self, notice: Notice) -> None:
        if self.current.get(notice.topic) != notice:
            self.current[notice.topic] = notice
            self._announce(notice.topic)

    def flash(self, text: str, action: str = "", command: str = "") -> None:
        """Says that something was done. Open pages show it for a moment, and it is not kept."""
        self.on_flash(Notice("done", "flash", text, action=action, command=command))

    def point_out(self, text: str, command: str) -> None:
        """Like a flash, for something out of sight that wants the user."""
        self.on_flash(Notice("done", "offer", text, action="Show it", command=command))

    def progress(self, topic: Topic, step: Progress) -> None:
        self.show(Notice(topic, "progress", step.label, step.done, step.total))

    def error(self, topic: Topic, text: str, retry: str = "") -> None:
        """An empty text says that all is well again."""
        if text:
            self.show(Notice(topic, "error", text, action="Retry" if retry else "", command=retry))
        else:
            self.clear(topic)

    def clear(self, topic: Topic) -> None:
        if self.current.pop(topic, None):
            self._announce(topic)

    def _announce(self, topic: Topic) -> None:
        for listener in self.listeners:
            listener(topic)
