"""The time of a turn, by which the most recent conversation is known."""

import math
import time

from yuu_shell.scene.scene import Scene


def turn_time(scene: Scene) -> float:
    """The clock's, unless that has been set back: a new turn is always the latest."""
    return max(time.time(), math.nextafter(scene.latest, math.inf))
