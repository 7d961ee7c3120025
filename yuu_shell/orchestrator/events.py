"""The ring of recent events, for the inspector and `yuu events`."""

import time
from collections import deque
from collections.abc import Callable
from typing import Any

Event = dict[str, Any]
RING = 512


class Events:
    def __init__(self) -> None:
        self.ring: deque[Event] = deque(maxlen=RING)
        self.listeners: list[Callable[[Event], None]] = []

    def record(self, type: str, /, **details: object) -> Event:
        event = {"time": time.time(), "type": type, **details}
        self.ring.append(event)
        for listener in self.listeners:
            listener(event)
        return event
