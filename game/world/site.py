"""Lays out a factory in code: machines by place, and belts and pipes by where they turn."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from game.catalog.kind import STEPS, Behaviour, Carries, Family, Role, Track, turned
from game.catalog.kinds import KINDS, NUMBER
from game.world.layout import Building, Layout

Spot = tuple[int, int]
_Cell = tuple[int, int, int]
_End = tuple[Carries, int, Role]
"""What a connector carries, its side and its role."""

_JOINERS = (Behaviour.BELT, Behaviour.SPLITTER, Behaviour.MERGER, Behaviour.PIPE)
_PIECES = {
    frozenset((c.carries, (c.side + turns) % 4, c.role) for c in kind.connectors): (
        kind.name,
        turns,
    )
    for kind in reversed(KINDS)
    if kind.behaviour in _JOINERS or kind.track in (Track.RAIL, Track.CROSSING)
    if len(kind.tiles) == 1 and kind.family != Family.LOGIC
    for turns in (3, 2, 1, 0)
}
"""The first kind and rotation that has just these connectors."""
_ROLES = {Carries.SHAPES: (Role.OUT, Role.IN), Carries.PAINT: (Role.BOTH, Role.BOTH)}
_CROSSINGS = {
    Carries.SHAPES: ("launcher", "catcher"),
    Carries.PAINT: ("pipe-entrance", "pipe-exit"),
}


class Site:
    """A run joins whatever it starts, turns or ends on, and crosses whatever else is there.

    Where runs join, they get the splitter, merger or junction that fits. The vortex is there
    from the start, and is no part of the layout.
    """

    def __init__(self) -> None:
        self._buildings: list[Building] = []
        self._covered: set[_Cell] = set()
        self._ends: defaultdict[_Cell, set[_End]] = defaultdict(set)
        self._cover("vortex", (0, 0), 0, 0)

    def put(self, kind: str, spot: Spot, facing: int = 0, floor: int = 0, text: str = "") -> None:
        self._buildings.append(Building(kind, *spot, floor, facing, text))
        self._cover(kind, spot, facing, floor)

    def add(self, layout: Layout, at: Spot) -> None:
        for b in layout.moved(*at):
            self.put(b.kind, (b.x, b.y), b.rotation, b.floor, b.setting)

    def belt(self, *spots: Spot, floor: int = 0) -> None:
        self._run(Carries.SHAPES, spots, floor)

    def pipe(self, *spots: Spot, floor: int = 0) -> None:
        self._run(Carries.PAINT, spots, floor)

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
        pieces = (
            Building(kind, *cell, rotation)
            for cell, ends in self._ends.items()
            if cell not in self._covered
            for kind, rotation in [_PIECES[frozenset(ends)]]
        )
        return Layout.of([*self._buildings, *pieces])

    def _cover(self, kind: str, spot: Spot, facing: int, floor: int) -> None:
        for tile in KINDS[NUMBER[kind]].tiles:
            x, y, z = turned(tile, facing)
            self._covered.add((spot[0] + x, spot[1] + y, floor + z))

    def _run(self, carries: Carries, spots: tuple[Spot, ...], floor: int) -> None:
        (leaving, arriving), (sender, receiver) = _ROLES[carries], _CROSSINGS[carries]
        for start, stop in pairwise(spots):
            side = STEPS.index((_sign(stop[0] - start[0]), _sign(stop[1] - start[1])))
            for here, there in pairwise(list(self._landings(start, stop, side, floor))):
                if abs(there[0] - here[0]) + abs(there[1] - here[1]) > 1:
                    self.put(sender, here, side, floor)
                    self.put(receiver, there, side, floor)
                self._ends[*here, floor].add((carries, side, leaving))
                self._ends[*there, floor].add((carries, side ^ 2, arriving))

    def _landings(self, start: Spot, stop: Spot, side: int, floor: int) -> Iterator[Spot]:
        """The two ends of a straight stretch, and the free tiles between them."""
        (x, y), (dx, dy) = start, STEPS[side]
        yield start
        while (x := x + dx, y := y + dy) != stop:
            if (x, y, floor) not in self._covered and (x, y, floor) not in self._ends:
                yield x, y
        yield stop


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
