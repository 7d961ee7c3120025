"""Finds the entities in a box without looking at the rest."""

from collections.abc import Iterator

from yuu_shell.scene.entities import Box, Entity

_SMALLEST_CELL = 1024


class Grid:
    """An entity is filed once, by its top left corner, among cells that are at least as large as it is."""

    def __init__(self) -> None:
        self._levels: dict[int, dict[tuple[int, int], dict[str, Entity]]] = {}

    def add(self, entity: Entity) -> None:
        size, key = _filing(entity)
        self._levels.setdefault(size, {}).setdefault(key, {})[entity.id] = entity

    def remove(self, entity: Entity) -> None:
        size, key = _filing(entity)
        cells = self._levels[size]
        del cells[key][entity.id]
        if not cells[key]:
            del cells[key]

    def within(self, box: Box) -> Iterator[Entity]:
        left, top, right, bottom = box.x, box.y, box.x + box.width, box.y + box.height
        for size, cells in self._levels.items():
            columns = range(int(left // size) - 1, int(right // size) + 1)
            rows = range(int(top // size) - 1, int(bottom // size) + 1)
            if len(columns) * len(rows) < len(cells):
                near = (cells.get((x, y), {}) for x in columns for y in rows)
            else:
                near = (cell for (x, y), cell in cells.items() if x in columns and y in rows)
            for cell in near:
                yield from [
                    e
                    for e in cell.values()
                    if e.x < right and e.y < bottom and left < e.x + e.width and top < e.y + e.height
                ]


def _filing(entity: Entity) -> tuple[int, tuple[int, int]]:
    size = _SMALLEST_CELL
    while size < entity.width or size < entity.height:
        size *= 4
    return size, (int(entity.x // size), int(entity.y // size))
