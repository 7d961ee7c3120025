"""What the user is looking at and pointing to."""

from collections.abc import Callable, Collection, Iterable

import msgspec
from msgspec.structs import replace

from yuu_shell.scene.changes import Edit, Look, Operation, Origin
from yuu_shell.scene.entities import MAX_ZOOM, MIN_ZOOM, SCRATCHPAD, Box, Camera, Entity
from yuu_shell.scene.scene import Scene

_MARGIN = 32


class Caret(msgspec.Struct, frozen=True):
    """Counted from the end, where it stays right while words are put in before it."""

    id: str = SCRATCHPAD
    from_end: int = 0


class View:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._selection: list[str] = []
        self._caret = Caret()
        self.listeners: list[Callable[[], None]] = []
        """Hear of each new selection and caret."""

    @property
    def selection(self) -> list[str]:
        return [id for id in self._selection if id in self._scene.entities]

    @property
    def caret(self) -> Caret:
        """Where speech goes."""
        return self._caret if self._caret.id in self._scene.entities else Caret()

    def point(self, selection: Iterable[str] | None = None, caret: Caret | None = None) -> None:
        if selection is not None:
            self._selection = list(dict.fromkeys(selection))
        self._caret = caret or self._caret
        for listener in self.listeners:
            listener()

    def visible(self, among: Iterable[Entity]) -> list[Entity]:
        """Any overlap with the window counts, and pinned entities are always in view."""
        overlaps = self._scene.camera.box.overlaps
        return [entity for entity in among if entity.pinned or overlaps(entity)]

    def clear_area(self) -> Box:
        """The part of the window, in its pixels, that the scratchpad does not lie across."""
        camera, pad = self._scene.camera, self._scene.entities[SCRATCHPAD]
        above = Box(0, 0, camera.width, pad.y)
        below = Box(0, pad.y + pad.height, camera.width, camera.height - pad.y - pad.height)
        area = max(above, below, key=lambda box: box.height).grown(-_MARGIN)
        return area._replace(width=max(area.width, 1), height=max(area.height, 1))

    def look(self, camera: Camera, origin: Origin = "user") -> None:
        camera = replace(camera, zoom=min(max(camera.zoom, MIN_ZOOM), MAX_ZOOM))
        self._scene.change(origin, "durable", [Look(camera), *self._anchored(camera)])

    def fit(self, entities: Collection[Entity]) -> None:
        if not entities:
            self.look(replace(self._scene.camera, x=0, y=0, zoom=1))
            return
        x, y = min(e.x for e in entities), min(e.y for e in entities)
        right, bottom = max(e.x + e.width for e in entities), max(e.y + e.height for e in entities)
        box, area = Box(x, y, right - x, bottom - y), self.clear_area()
        zoom = max(MIN_ZOOM, min(1, area.width / box.width, area.height / box.height))
        camera = replace(self._scene.camera, x=0, y=0, zoom=zoom)
        middle = camera.to_world(area).centre
        self.look(replace(camera, x=box.centre[0] - middle[0], y=box.centre[1] - middle[1]))

    def reveal(self, box: Box) -> None:
        """Pans no further than it takes to show the box."""
        camera = self._scene.camera
        area = camera.to_world(self.clear_area())
        dx = min(box.x - area.x, max(0, box.x + box.width - area.x - area.width))
        dy = min(box.y - area.y, max(0, box.y + box.height - area.y - area.height))
        self.look(replace(camera, x=camera.x + dx, y=camera.y + dy), "yuu")

    def _anchored(self, new: Camera) -> list[Operation]:
        """In a window of a new size, the scratchpad keeps its share of the room beside it and its nearer edge."""
        old, pad = self._scene.camera, self._scene.entities[SCRATCHPAD]
        if (old.width, old.height) == (new.width, new.height):
            return []
        share = pad.x / (old.width - pad.width) if old.width > pad.width else 0.5
        y = pad.y + (new.height - old.height if pad.box.centre[1] > old.height / 2 else 0)
        return [Edit(pad.id, x=share * (new.width - pad.width), y=max(0, min(y, new.height - pad.height)))]
