"""Turns a drag into belts: an L-shaped path whose ends bend to meet what already stands there."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from game.catalog.kind import EAST, NORTH, SOUTH, STEPS, WEST, Behaviour, Carries, Role, turned
from game.catalog.kinds import KINDS, NUMBER
from game.catalog.tables import REACH, TRAITS
from game.world.layout import Building

Cell = tuple[int, int]
Lookup = Callable[[int, int, int], Building | None]
"""What stands on a tile of a floor."""

_PIECES = {0: "belt", 3: "corner", 1: "corner-mirrored"}
"""By the quarter turns clockwise from the way in to the way out."""
_SINKS = (Behaviour.DELIVERY, Behaviour.TRASH)


class _Path(NamedTuple):
    cells: list[Cell]
    headings: list[int]
    """Into each cell, and out of the last."""
    is_clear: bool
    """It does not run through the machine that it leaves, or the one that it goes to."""
    ends_joined: int


@dataclass(frozen=True)
class Route:
    """A drag with the belt tool. A heading is the side towards which shapes move."""

    start: Cell
    end: Cell
    floor: int
    heading: int
    """For a belt of one tile."""
    across_first: bool = True
    """The first leg runs east or west."""

    def buildings(self, lookup: Lookup) -> list[Building]:
        ground = _Ground(cache(lookup), self.floor)
        if self.start == self.end:
            return [self._piece(self.start, ground.way_in(self.start, self.heading), self.heading)]
        start = ground.mouth(self.start, Role.OUT, self.end)
        end = ground.mouth(self.end, Role.IN, start)
        ways = (self.across_first, not self.across_first)
        paths = [self._path(ground, elbow(start, end, way)) for way in ways]
        if not any(path.is_clear for path in paths):
            paths += [self._path(ground, cells) for cells in _detours(start, end)]
        # The player's own elbow comes first, so it gives way only to a path that fits better.
        path = max(paths, key=lambda path: (path.is_clear, path.ends_joined))
        turns = zip(path.cells, pairwise(path.headings), strict=True)
        return [self._piece(cell, *turn) for cell, turn in turns]

    def _path(self, ground: "_Ground", cells: list[Cell]) -> _Path:
        while len(cells) > 1 and ground.is_beside_sink(cells[-2], self.end):
            cells.pop()
        headings = [_heading(*pair) for pair in pairwise(cells)]
        along = headings or [_heading(self.start, self.end)]
        first = ground.way_in(cells[0], along[0], self.start)
        last = ground.way_out(cells[-1], headings[-1] if headings else first, self.end, along[-1])
        ends = {ground.machine_at(self.start), ground.machine_at(self.end)} - {None}
        crosses = any(ground.machine_at(c) in ends for c in {*cells[:REACH], *cells[-REACH:]})
        joined = ground.is_fed(cells[0], first) + ground.is_taken(cells[-1], last)
        return _Path(cells, [first, *headings, last], not crosses, joined)

    def _piece(self, cell: Cell, way_in: int, way_out: int) -> Building:
        return Building(_PIECES[(way_out - way_in) % 4], *cell, self.floor, way_in)


def elbow(start: Cell, end: Cell, across_first: bool) -> list[Cell]:
    corner = (end[0], start[1]) if across_first else (start[0], end[1])
    return line(start, corner) + line(corner, end)[1:]


def _detours(start: Cell, end: Cell) -> list[list[Cell]]:
    """Paths that first step aside, to get round a machine that faces away. Shortest first."""
    paths = ([start, *elbow(_beyond(start, side), end, side % 2 == 1)] for side in range(4))
    return sorted((cells for cells in paths if len(set(cells)) == len(cells)), key=len)


def line(start: Cell, end: Cell) -> list[Cell]:
    """The cells from one to the other, with no gaps."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    steps = max(abs(dx), abs(dy))
    between = (
        (start[0] + round(dx * i / steps), start[1] + round(dy * i / steps)) for i in range(steps)
    )
    return [*between, end]


@dataclass(frozen=True)
class _Ground:
    """The connectors of one floor."""

    lookup: Lookup
    floor: int

    def machine_at(self, cell: Cell) -> Building | None:
        """A building that a belt cannot replace."""
        building = self.lookup(*cell, self.floor)
        return None if building is None or TRAITS[NUMBER[building.kind]]["plain_belt"] else building

    def mouth(self, cell: Cell, role: Role, towards: Cell) -> Cell:
        """Where a belt meets the machine on a cell: outside its handiest connector."""

        def cost(port: tuple[Cell, int]) -> tuple[bool, int, int, bool]:
            outside, off = _beyond(*port), _apart(port[0], cell)
            bends = outside[0] != towards[0] and outside[1] != towards[1]
            return self.machine_at(outside) is not None, off + _apart(outside, towards), off, bends

        machine = self.machine_at(cell)
        ports = list(self._ports(machine, role)) if machine else []
        return _beyond(*min(ports, key=cost)) if ports else cell

    def is_beside_sink(self, cell: Cell, target: Cell) -> bool:
        """Whether a cell touches a vortex or trash on `target`. Any inlet of those will do."""
        sink = self.machine_at(target)
        if sink is None or KINDS[NUMBER[sink.kind]].behaviour not in _SINKS:
            return False
        return any(self.machine_at(_beyond(cell, side)) == sink for side in range(4))

    def is_fed(self, cell: Cell, heading: int) -> bool:
        return self._has_port(_beyond(cell, heading + 2), heading, Role.OUT)

    def is_taken(self, cell: Cell, heading: int) -> bool:
        return self._has_port(_beyond(cell, heading), (heading + 2) % 4, Role.IN)

    def way_in(self, cell: Cell, way_out: int, source: Cell | None = None) -> int:
        """Come from a neighbour's outlet, best of all from the building where the drag began."""
        fed = [way for way in _ahead_or_aside(way_out) if self.is_fed(cell, way)]
        chosen = [way for way in fed if self._same(_beyond(cell, way + 2), source)]
        return [*chosen, *fed, way_out][0]

    def way_out(self, cell: Cell, way_in: int, target: Cell, otherwise: int) -> int:
        """Lead into a neighbour's inlet, best of all into the building where the drag ended."""
        ways = _ahead_or_aside(way_in)
        taken = [way for way in ways if self.is_taken(cell, way)]
        chosen = [way for way in taken if self._same(_beyond(cell, way), target)]
        return [*chosen, *taken, otherwise if otherwise in ways else way_in][0]

    def _same(self, cell: Cell, other: Cell | None) -> bool:
        return other is not None and self.lookup(*cell, self.floor) == self.lookup(
            *other, self.floor
        )

    def _has_port(self, cell: Cell, side: int, role: Role) -> bool:
        building = self.lookup(*cell, self.floor)
        return building is not None and (cell, side) in self._ports(building, role)

    def _ports(self, building: Building, role: Role) -> Iterator[tuple[Cell, int]]:
        for port in KINDS[NUMBER[building.kind]].connectors:
            x, y, z = turned(port.tile, building.rotation)
            if (port.carries, port.role, building.floor + z) == (Carries.SHAPES, role, self.floor):
                yield (building.x + x, building.y + y), (port.side + building.rotation) % 4


def _ahead_or_aside(heading: int) -> list[int]:
    return [heading, (heading + 3) % 4, (heading + 1) % 4]


def _beyond(cell: Cell, side: int) -> Cell:
    dx, dy = STEPS[side % 4]
    return cell[0] + dx, cell[1] + dy


def _apart(first: Cell, second: Cell) -> int:
    return abs(first[0] - second[0]) + abs(first[1] - second[1])


def _heading(start: Cell, end: Cell) -> int:
    """The side that points most nearly from one cell to the other."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    if abs(dx) >= abs(dy):
        return EAST if dx > 0 else WEST
    return SOUTH if dy > 0 else NORTH
