"""What the user is looking at and pointing to."""

from collections.abc import Callable, Collection, Iterable, Iterator

import msgspec
from msgspec.structs import replace

from yuu_shell.scene.changes import Edit, Look, Operation, Origin, Select
from yuu_shell.scene.entities import MAX_ZOOM, MIN_ZOOM, SCRATCHPAD, Box, Camera, Entity, Kind, bounds, in_the_world
from yuu_shell.scene.scene import Scene

_READABLE = 0.6
_CLOSE_UP = 0.4
"""Further out, the page draws only a card's title."""
_MARGIN, _TOOLBAR = 32, 40


class Caret(msgspec.Struct, frozen=True):
    """Counted from the end, where it stays right while words are put in before it."""

    id: str = SCRATCHPAD
    from_end: int = 0
    selected: int = 0
    """How many characters before it are selected, for speech to replace."""
    comment: str = ""
    """It is in this unsent comment of a plan, and not in the plan's text."""


class View:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._caret = Caret()
        self.on_leaving: Callable[[Caret], None] = lambda _: None
        """Hears where the caret was, as it goes to another entity."""
        self.moves = 0
        """Counts the times that the user has moved the camera."""
        self.link = ""
        """The selected link."""

    @property
    def caret(self) -> Caret:
        """Where speech goes."""
        return self._caret if self._caret.id in self._scene.entities else Caret()

    @caret.setter
    def caret(self, caret: Caret) -> None:
        left, self._caret = self._caret, caret
        if left.id != caret.id:
            self.on_leaving(left)

    def select(self, ids: Iterable[str], link: str = "") -> None:
        self.link = link
        self._scene.change("user", "durable", [Select(list(ids))])

    def visible(self, kind: Kind | None = None) -> list[Entity]:
        """Any overlap with the window counts, and pinned entities are always in view. Parked ones never are."""
        scene = self._scene
        pinned = [entity for entity in scene.pinned.values() if kind in (None, entity.kind)]
        return pinned + [entity for entity in scene.within(scene.camera.box, kind) if not entity.home]

    def clear_area(self) -> Box:
        """The part of the window, in its pixels, that the scratchpad and the toolbar do not lie across."""
        camera, pad = self._scene.camera, self._scene.entities[SCRATCHPAD]
        above = Box(0, _TOOLBAR, camera.width, pad.y - _TOOLBAR)
        below = Box(0, pad.y + pad.height, camera.width, camera.height - pad.y - pad.height)
        area = max(above, below, key=lambda box: box.height).grown(-_MARGIN)
        return area._replace(width=max(area.width, 1), height=max(area.height, 1))

    @property
    def tallest(self) -> int:
        """The most height that a card can have and still be shown whole and readable."""
        return int(self.clear_area().height / _READABLE) - 1

    def look(self, camera: Camera, origin: Origin = "user") -> None:
        self.moves += origin == "user"
        width, height = (in_the_world(max(side, 1)) for side in (camera.width, camera.height))
        zoom = min(max(camera.zoom, MIN_ZOOM), MAX_ZOOM)
        camera = Camera(in_the_world(camera.x), in_the_world(camera.y), zoom, width, height)
        self._scene.change(origin, "durable", [Look(camera), *self._anchored(camera)])

    def go_to(self, earlier: Camera) -> None:
        """The window may have had another size then."""
        self.look(replace(self._scene.camera, x=earlier.x, y=earlier.y, zoom=earlier.zoom))

    def fit(self, entities: Collection[Entity]) -> None:
        if not entities:
            self.look(replace(self._scene.camera, x=0, y=0, zoom=1))
            return
        self.look(self._framing(bounds(entities), 1))

    def make_room(self, box: Box) -> None:
        """Shows the box with what is in full view now, if that leaves them readable. Otherwise only the box."""
        scene = self._scene
        if scene.camera.to_world(self.clear_area()).grown(1).holds(box):
            return
        near = scene.within(scene.camera.box) if scene.camera.zoom >= _READABLE else []
        camera = self._framing(bounds([box, *(e for e in near if scene.camera.box.holds(e))]), scene.camera.zoom)
        alone = self._framing(box, scene.camera.zoom)
        if camera.zoom >= _READABLE:
            self.look(camera, "yuu")
        elif _CLOSE_UP <= alone.zoom < scene.camera.zoom:
            self.look(alone, "yuu")
        else:
            self.reveal(box)

    def _framing(self, box: Box, largest_zoom: float) -> Camera:
        area = self.clear_area()
        zoom = max(MIN_ZOOM, min(largest_zoom, area.width / box.width, area.height / box.height))
        camera = replace(self._scene.camera, x=0, y=0, zoom=zoom)
        middle = camera.to_world(area).centre
        return replace(camera, x=box.centre[0] - middle[0], y=box.centre[1] - middle[1])

    def reveal(self, box: Box) -> None:
        """Pans no further than it takes to show the box."""
        camera = self._scene.camera
        area = camera.to_world(self.clear_area())
        dx = min(box.x - area.x, max(0, box.x + box.width - area.x - area.width))
        dy = min(box.y - area.y, max(0, box.y + box.height - area.y - area.height))
        self.look(replace(camera, x=camera.x + dx, y=camera.y + dy), "yuu")

    def _anchored(self, new: Camera) -> Iterator[Operation]:
        """In a window of a new size, a pinned entity keeps its share of the room beside it and its nearer edge."""
        old = self._scene.camera
        for e in self._scene.pinned.values() if (old.width, old.height) != (new.width, new.height) else ():
            share = e.x / (old.width - e.width) if old.width > e.width else 0.5
            y = e.y + (new.height - old.height if e.box.centre[1] > old.height / 2 else 0)
            yield Edit(e.id, x=max(0, share * (new.width - e.width)), y=max(0, min(y, new.height - e.height)))
