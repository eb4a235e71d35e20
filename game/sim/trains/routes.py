"""Finds the shortest way along the rails. What it has found is kept until a rail changes."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from game.catalog.kind import STEPS, Track
from game.catalog.rails import TILES_A_SECOND
from game.catalog.schedule import MAX_WAGONS
from game.catalog.tables import TRAITS, WAYS
from game.kernels import Ints, Records, inner, kernel
from game.sim.flow import TICKS_A_SECOND, WINDOW
from game.world.grid import Chunks, number_at
from game.world.world import World

LONGEST_ROUTE = 1 << 24
FINE = 256
"""A train's progress is counted in these parts of a tile."""
_RAMP = 2 * TICKS_A_SECOND
"""Ticks to gather speed, and to lose it."""
_OVERHANG = MAX_WAGONS // 2 + 1
_CORNERS_A_LEG = 1024

Corner = tuple[int, int, int]
"""A tile, and how many tiles along the route it is."""


class Pose(NamedTuple):
    x: int
    y: int
    floor: int
    heading: int


@dataclass(frozen=True, eq=False)
class Route:
    corners: Ints
    """[corner]: two or more. They run on past both ends, for the cars before and behind."""
    length: int
    """The middle of the train goes from 0 tiles along to this many."""

    @classmethod
    def standing(cls, pose: Pose) -> "Route":
        dx, dy = STEPS[pose.heading]
        return cls(np.array([(pose.x, pose.y, 0), (pose.x + dx, pose.y + dy, 1)], np.int32), 0)

    @cached_property
    def end(self) -> tuple[int, int, int]:
        """Its last tile, and a heading along the track there."""
        at = max(int(self.corners[:, 2].searchsorted(self.length)), 1)
        (x, y, along), (next_x, next_y, next_along) = self.corners[at - 1 : at + 1].tolist()
        dx, dy = (next_x - x) // (next_along - along), (next_y - y) // (next_along - along)
        return x + dx * (self.length - along), y + dy * (self.length - along), STEPS.index((dx, dy))

    @cached_property
    def box(self) -> tuple[int, int, int, int]:
        (left, top, _), (right, bottom, _) = (
            self.corners.min(0).tolist(),
            self.corners.max(0).tolist(),
        )
        return left, top, right + 1, bottom + 1

    @cached_property
    def ticks(self) -> int:
        """How long it takes. That is whole windows, and longer than `DELAY`."""
        return -(-(self.length * TICKS_A_SECOND // TILES_A_SECOND + _RAMP) // WINDOW) * WINDOW

    def tiles_within(self, low: tuple[int, int], high: tuple[int, int]) -> tuple[Ints, Ints, Ints]:
        """The x, y and distance along of each tile, from its first in a box to its last."""
        corners = self.corners.astype(np.int64)
        starts, ends = corners[:-1, :2], corners[1:, :2]
        meets = ((np.minimum(starts, ends) <= high) & (np.maximum(starts, ends) >= low)).all(1)
        entries, exits = (
            (corners[:-1, 2] + np.abs(each.clip(low, high) - starts).sum(1))[meets]
            for each in (starts, ends)
        )
        first, last = entries.min(initial=self.length + 1), exits.max(initial=-1)
        along = np.arange(max(first, 0), min(last, self.length) + 1)
        x, y = (np.interp(along, corners[:, 2], corners[:, axis]) for axis in (0, 1))
        return x.astype(np.int64), y.astype(np.int64), along


@kernel
def progress(length: int, ticks: int, elapsed: int) -> int:
    """How far a train has come on a route of so many tiles and ticks."""
    ramp, whole = min(_RAMP, ticks // 2), length * FINE
    elapsed = min(max(elapsed, 0), ticks)
    nearer = min(elapsed, ticks - elapsed)
    if nearer >= ramp:
        return whole * (2 * elapsed - ramp) // (2 * (ticks - ramp))
    eased = whole * nearer * nearer // (2 * ramp * (ticks - ramp))
    return eased if nearer == elapsed else whole - eased


class _Leg(NamedTuple):
    corners: list[Corner]
    """Counted from its start, which is left out. There are none if no track leads that way."""
    end: Pose
    exits: tuple[int, ...]
    station: int


class Router:
    def __init__(self, world: World) -> None:
        self._world = world
        self._legs: dict[tuple[Pose, int], _Leg] = {}
        self._routes: dict[tuple[Pose, str | None], tuple[Route, int] | None] = {}
        self._hopeless: defaultdict[str, set[Pose]] = defaultdict(set)
        """By a station's name: where no rail leads to one from."""
        self._corners = np.empty((_CORNERS_A_LEG, 3), np.int32)

    def forget(self) -> None:
        self._legs.clear()
        self._routes.clear()
        self._hopeless.clear()

    def find(self, start: Pose, name: str | None) -> tuple[Route, int] | None:
        """The route to the nearest station of a name, and that station; or one that goes nowhere,
        and 0. None if there is no track at the start."""
        if (start, name) not in self._routes:
            here = self._leg(start, 0)
            self._routes[start, name] = self._search(here, name) if here.exits else None
        return self._routes[start, name]

    def _search(self, here: _Leg, name: str | None) -> tuple[Route, int]:
        """Dijkstra's algorithm over junctions and stations. Ties go by place."""
        world, start = self._world, here.end
        before: dict[Pose, tuple[Pose, _Leg]] = {}
        waiting: list[tuple[int, Pose, Pose, Pose, _Leg]] = []
        distance, leg, ways = 0, here, [start._replace(heading=side) for side in here.exits]
        while name and not (leg.station and world.setting_of(leg.station) == name):
            for way in ways:
                ahead = self._leg(way, LONGEST_ROUTE)
                if ahead.corners and ahead.end not in self._hopeless[name]:
                    heappush(
                        waiting, (distance + ahead.corners[-1][2], ahead.end, way, leg.end, ahead)
                    )
            while waiting and waiting[0][1] in before:
                heappop(waiting)
            if not waiting:
                self._hopeless[name].update(before)
            if not waiting or waiting[0][0] > LONGEST_ROUTE:
                leg, name = here, None
                break
            distance, _, _, previous, leg = heappop(waiting)
            before[leg.end] = previous, leg
            ways = [leg.end._replace(heading=side) for side in leg.exits]
        return self._joined(here, leg, before, distance if name else 0), leg.station if name else 0

    def _joined(
        self, here: _Leg, last: _Leg, before: dict[Pose, tuple[Pose, _Leg]], length: int
    ) -> Route:
        corners: list[Corner] = []
        at, along = last.end, length
        while along:
            at, leg = before[at]
            along -= leg.corners[-1][2]
            corners += [(x, y, along + own) for x, y, own in reversed(leg.corners)]
        corners = [(at.x, at.y, 0), *reversed(corners)]
        heading = _straightest(here.exits, at.heading)
        if length:
            x, y, along = corners[1]
            heading = STEPS.index(((x - at.x) // along, (y - at.y) // along))
        others = tuple(side for side in here.exits if side != heading)
        behind = self._beyond(at._replace(heading=heading ^ 2), others)
        ahead = self._beyond(last.end, last.exits if length else (heading,))
        corners = [(x, y, -own) for x, y, own in reversed(behind)] + corners
        corners += [(x, y, length + own) for x, y, own in ahead]
        if len(corners) == 1:
            return Route.standing(at._replace(heading=heading))
        return Route(np.array(corners, np.int32), length)

    def _beyond(self, end: Pose, exits: tuple[int, ...]) -> list[Corner]:
        """The track that half a train may stand on."""
        corners: list[Corner] = []
        along = 0
        while along < _OVERHANG:
            way = end._replace(heading=_straightest(exits, end.heading))
            own, end, exits, _ = self._leg(way, _OVERHANG - along)
            if not own:
                break
            corners += [(x, y, along + tiles) for x, y, tiles in own]
            along = corners[-1][2]
        return corners

    def _leg(self, start: Pose, most: int) -> _Leg:
        """With `most` 0, what the start itself is: then its exits lead back as well."""
        if (start, most) not in self._legs:
            world, buffer = self._world, self._corners
            chunks, buildings = world.grid.chunks, world.buildings.rows
            count, heading, ways, station = _follow(chunks, buildings, *start, most, buffer)
            corners = [(x, y, along) for x, y, along in buffer[:count].tolist()]
            x, y, _ = corners[-1] if corners else (start.x, start.y, 0)
            exits = tuple(s for s in range(4) if ways >> s & 1 and (s != heading ^ 2 or not most))
            self._legs[start, most] = _Leg(
                corners, Pose(x, y, start.floor, heading), exits, station
            )
        return self._legs[start, most]


def _straightest(exits: tuple[int, ...], heading: int) -> int:
    return heading if heading in exits else exits[0]


@kernel
def _follow(
    chunks: Chunks,
    buildings: Records,
    x: int,
    y: int,
    floor: int,
    heading: int,
    most: int,
    corners: Ints,
) -> tuple[int, int, int, int]:
    """Go to the next junction, station or end of the track, but at most so many tiles.

    Returns the corners written, and the heading, the ways and the station there.
    """
    start, count, along = (x, y), 0, 0
    ways, station = _track_at(chunks, buildings, x, y, floor, heading)
    while along < most and count < len(corners) - 1:
        onward = ways & ~(1 << (heading ^ 2)) if along else 1 << heading
        if along and (station or onward & onward - 1 or (x, y) == start):
            break
        turned = 0
        while onward >> turned + 1:
            turned += 1
        dx, dy = STEPS[turned]
        ahead = _track_at(chunks, buildings, x + dx, y + dy, floor, turned)
        if not ahead[0] >> (turned ^ 2) & 1:
            break
        if turned != heading:
            corners[count, 0], corners[count, 1], corners[count, 2] = x, y, along
            count += 1
        x, y, along, heading, (ways, station) = x + dx, y + dy, along + 1, turned, ahead
    corners[count, 0], corners[count, 1], corners[count, 2] = x, y, along
    return count + (along > 0), heading, ways, station


@inner
def track_beyond(chunks: Chunks, buildings: Records, number: int, side: int) -> int:
    """The building that one's track is linked to on a side, or 0."""
    building, other = buildings[number], number
    x, y, floor = int(building.x), int(building.y), int(building.floor)
    while other == number:
        x, y = x + STEPS[side][0], y + STEPS[side][1]
        other = number_at(chunks, x, y, floor)
    theirs = _track_at(chunks, buildings, x, y, floor, side)[0] >> (side ^ 2)
    return other if WAYS[building.kind, building.rotation] >> side & theirs & 1 else 0


@inner
def _track_at(
    chunks: Chunks, buildings: Records, x: int, y: int, floor: int, heading: int
) -> tuple[int, int]:
    """The sides of a tile that a train with this heading can use, and the station there."""
    number = number_at(chunks, x, y, floor)
    building = buildings[number]
    track, ways = TRAITS[building.kind].track, int(WAYS[building.kind, building.rotation])
    if not number or (x != building.x if ways & 2 else y != building.y):
        return 0, 0
    stops = track >= Track.LOADING and (x, y) == (building.x, building.y)
    return 5 << heading % 2 if track == Track.CROSSING else ways, number if stops else 0
