"""Lays out a factory in code: machines by place, and belts and pipes by where they turn."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from game.catalog.kind import FLOORS, STEPS, Behaviour, Carries, Family, Role, Track, turned
from game.catalog.kinds import KINDS, NUMBER, OWN_PACK
from game.catalog.tables import THROWS
from game.world.layout import Building, Layout

Spot = tuple[int, int]
_Cell = tuple[int, int, int]
_End = tuple[Carries, int, Role]
"""What a connector carries, its side and its role."""

_JOINERS = (Behaviour.BELT, Behaviour.SPLITTER, Behaviour.MERGER, Behaviour.PIPE, Behaviour.TRUNK)
_PIECES = {
    frozenset(
        (c.carries, (c.side + turns) % 4, c.role, c.tile[2] - lowest) for c in kind.connectors
    ): (kind.name, -lowest, turns)
    for kind in reversed(OWN_PACK.kinds)
    if kind.behaviour in _JOINERS or kind.track in (Track.RAIL, Track.CROSSING)
    if all(tile[:2] == (0, 0) for tile in kind.tiles) and kind.family != Family.LOGIC
    for lowest in [min(tile[2] for tile in kind.tiles)]
    for turns in (3, 2, 1, 0)
}
"""The first kind, origin floor and rotation that has just these connectors. Floors count from the
piece's lowest."""
_CROSSINGS = {
    Carries.SHAPES: ("launcher", "catcher"),
    Carries.PAINT: ("pipe-entrance", "pipe-exit"),
}


class Site:
    """A run joins whatever it starts, turns or ends on, and crosses whatever else is there.

    Where runs join, they get the splitter, merger or junction that fits. The vortex is no part of
    the layout, and runs cross it unless the site is meant for elsewhere.
    """

    def __init__(self, has_vortex: bool = True) -> None:
        self._buildings: list[Building] = []
        self._covered: set[_Cell] = set()
        self._ends: defaultdict[_Cell, set[_End]] = defaultdict(set)
        self._lifts: dict[_Cell, range] = {}
        """By its lowest cell, the floors that each spans."""
        if has_vortex:
            self._cover("vortex", (0, 0), 0, 0)

    def put(self, kind: str, spot: Spot, facing: int = 0, floor: int = 0, text: str = "") -> None:
        self._buildings.append(Building(kind, *spot, floor, facing, text))
        self._cover(kind, spot, facing, floor)

    def add(self, layout: Layout, at: Spot) -> None:
        for b in layout.moved(*at):
            self.put(b.kind, (b.x, b.y), b.rotation, b.floor, b.setting)

    def belt(self, *spots: Spot, floor: int = 0) -> None:
        self.run(Carries.SHAPES, *((*spot, floor) for spot in spots))

    def pipe(self, *spots: Spot, floor: int = 0) -> None:
        self.run(Carries.PAINT, *((*spot, floor) for spot in spots))

    def run(self, carries: Carries, *cells: _Cell) -> None:
        """A change of floor is a lift. For trunks and mains, the tiles stand for blocks."""
        for start, stop in pairwise(cells):
            if start[:2] != stop[:2]:
                self._stretch(carries, start[:2], stop[:2], start[2])
            elif start != stop:
                floors = range(min(start[2], stop[2]), max(start[2], stop[2]) + 1)
                self._lifts[*start[:2], floors.start] = floors
                self._covered.update((*start[:2], floor) for floor in floors)

    def leave_open(self, spot: Spot) -> None:
        """Build nothing on a tile, so that a run which ends on it has an open end beside it."""
        self._covered.update((*spot, floor) for floor in range(FLOORS))

    def rail(self, *spots: Spot, floor: int = 0) -> None:
        """It runs through the stations and depots on its way, and crosses only rails."""
        for (x, y), stop in pairwise(spots):
            side = STEPS.index((_sign(stop[0] - x), _sign(stop[1] - y)))
            while (x, y) != stop:
                self._ends[x, y, floor].add((Carries.TRAINS, side, Role.BOTH))
                x, y = x + STEPS[side][0], y + STEPS[side][1]
                self._ends[x, y, floor].add((Carries.TRAINS, side ^ 2, Role.BOTH))
        for end in (self._ends[*spot, floor] for spot in (spots[0], spots[-1])):
            if len(end) == 1:
                end |= {(carries, side ^ 2, role) for carries, side, role in end}

    def layout(self) -> Layout:
        flat = {
            cell: range(cell[2], cell[2] + 1) for cell in self._ends if cell not in self._covered
        }
        pieces = (self._piece(*cell[:2], floors) for cell, floors in (flat | self._lifts).items())
        return Layout.of([*self._buildings, *pieces])

    def _piece(self, x: int, y: int, floors: range) -> Building:
        ends = ((*end, z - floors.start) for z in floors for end in self._ends.get((x, y, z), ()))
        kind, above, rotation = _PIECES[frozenset(ends)]
        return Building(kind, x, y, floors.start + above, rotation)

    def _cover(self, kind: str, spot: Spot, facing: int, floor: int) -> None:
        for tile in KINDS[NUMBER[kind]].tiles:
            x, y, z = turned(tile, facing)
            self._covered.add((spot[0] + x, spot[1] + y, floor + z))

    def _stretch(self, carries: Carries, start: Spot, stop: Spot, floor: int) -> None:
        leaving, arriving = (Role.BOTH,) * 2 if carries == Carries.PAINT else (Role.OUT, Role.IN)
        side = STEPS.index((_sign(stop[0] - start[0]), _sign(stop[1] - start[1])))
        for here, there in pairwise(list(self._landings(start, stop, side, floor))):
            if abs(there[0] - here[0]) + abs(there[1] - here[1]) > 1:
                for kind, spot in zip(_CROSSINGS[carries], (here, there), strict=True):
                    self.put(kind, spot, side, floor)
            self._ends[*here, floor].add((carries, side, leaving))
            self._ends[*there, floor].add((carries, side ^ 2, arriving))

    def _landings(self, start: Spot, stop: Spot, side: int, floor: int) -> Iterator[Spot]:
        """The two ends of a straight stretch, and the free tiles between them.

        A launcher takes the furthest catcher in reach, so one throw clears all that it can.
        """
        (x, y), (dx, dy) = start, STEPS[side]
        length = abs(stop[0] - x) + abs(stop[1] - y)
        cells = ((x + dx * step, y + dy * step, floor) for step in range(length))
        taken = {n for n, cell in enumerate(cells) if cell in self._covered or cell in self._ends}
        free = [0, *(step for step in range(1, length) if step not in taken), length]
        at = 0
        yield start
        while at < length:
            beyond = [step for step in free if step > at]
            cleared = [step for step in beyond if step - at in THROWS and step - 1 in taken]
            at = max(cleared) if cleared and beyond[0] > at + 1 else beyond[0]
            yield x + dx * at, y + dy * at


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
