"""The building in the player's hand, and what a drag with it lays."""

from dataclasses import dataclass
from typing import NamedTuple

from game.catalog.kinds import KINDS, NUMBER, mirror_of
from game.catalog.tables import EXTENTS
from game.ui.routing import Cell, Lookup, Route
from game.world.layout import Building

LONGEST_DRAG = 2000
"""In tiles along each axis."""


class Tool(NamedTuple):
    kind: str
    rotation: int = 0
    setting: str = ""

    @property
    def routes(self) -> bool:
        """Whether dragging lays a path, and not a row."""
        return self.kind == "belt"

    def turned(self, quarters: int) -> "Tool":
        return self._replace(rotation=(self.rotation + quarters) % 4)

    def mirrored(self) -> "Tool":
        return self._replace(kind=KINDS[mirror_of(NUMBER[self.kind])].name)

    def stroke(self, start: Cell, end: Cell, floor: int, across_first: bool) -> "Stroke":
        x, y = (
            min(max(to, at - LONGEST_DRAG), at + LONGEST_DRAG)
            for at, to in zip(start, end, strict=True)
        )
        if self.routes:
            return Route(start, (x, y), floor, self.rotation, across_first)
        return Row(Building(self.kind, *start, floor, self.rotation, self.setting), (x, y))


@dataclass(frozen=True)
class Row:
    """Copies of a building, side by side along the axis on which the drag went further."""

    first: Building
    end: Cell

    def buildings(self, lookup: Lookup) -> list[Building]:
        first = self.first
        left, top, right, bottom = EXTENTS[NUMBER[first.kind], first.rotation].tolist()
        dx, dy = self.end[0] - first.x, self.end[1] - first.y
        if abs(dx) >= abs(dy):
            return [first._replace(x=first.x + by) for by in _paces(dx, right - left)]
        return [first._replace(y=first.y + by) for by in _paces(dy, bottom - top)]


Stroke = Route | Row


def _paces(distance: int, size: int) -> range:
    return range(0, distance + 1, size) if distance >= 0 else range(0, distance - 1, -size)
