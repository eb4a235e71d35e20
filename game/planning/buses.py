"""Lays several belts or pipes in one drag, as a bus.

The drag gives the way of the lane under the mouse. Every other lane keeps its distance from that
one, so corners nest, and a stretch is made as long as the innermost lane needs.
"""

from dataclasses import replace
from itertools import pairwise, product
from typing import NamedTuple

from game.catalog.kind import EAST, FLOORS, NORTH, SOUTH, STEPS, WEST, Role, Tile
from game.planning.ground import Cell, Ground, beyond
from game.planning.open_ends import MOST_LANES, OpenEnds, Place, across, open_ends
from game.planning.pairs import half_at
from game.planning.routing import DragPath, Leg, PathCell


class Bus(NamedTuple):
    """The size of what a drag lays."""

    lanes: int = 1
    floors: int = 1

    def widened(self, more: int) -> "Bus":
        return self._replace(lanes=min(max(self.lanes + more, 1), MOST_LANES))

    def stacked(self, more: int) -> "Bus":
        """After all floors comes a single one again."""
        return self._replace(floors=(self.floors - 1 + more) % FLOORS + 1)


SINGLE = Bus()


class _Stretch(NamedTuple):
    """A straight part of the way. It begins on the cell where the one before ends."""

    heading: int
    across: int
    """The lanes' places are counted towards this side."""
    end: Cell
    floor: int
    """The bus's lowest lanes run on this floor."""

    def then(self, heading: int, end: Cell, floor: int) -> "_Stretch":
        turn = heading - self.heading
        return _Stretch(heading, (self.across + turn) % 4 if turn % 2 else self.across, end, floor)


def ends_at(ground: Ground, route: DragPath) -> OpenEnds | None:
    """Find the open ends that a drag can take all at once."""
    ends = _ends_under(ground, route)
    if not ends or len(ends.ahead) == 1:
        return None
    kept = _places(Bus(MOST_LANES, FLOORS), route.legs[0].floor, ends)
    return ends._replace(ahead={place: ends.ahead[place] for place in kept if place in ends.ahead})


def lanes_along(ground: Ground, route: DragPath, bus: Bus | OpenEnds) -> list[list[PathCell]]:
    """Give the steps of each lane. A bus lines up with the open ends that it starts at, and with
    the launchers, catchers, entrances or exits that it ends at."""
    port = _port_under(ground, route.legs[-1])
    if port and isinstance(bus, Bus) and not _ends_under(ground, route):
        back = replace(route, legs=tuple(leg.reversed() for leg in reversed(route.legs)))
        route, port = (
            replace(
                back, legs=(back.legs[0]._replace(start=port.pointed.tile[:2]), *back.legs[1:])
            ),
            None,
        )
    legs = list(route.legs)
    if isinstance(bus, OpenEnds):
        ends: OpenEnds | None = bus
        ahead = bus.ahead
    else:
        ends = _ends_under(ground, route)
        places = _places(bus, legs[0].floor, ends)
        ahead = {place: ends.ahead.get(place, 0) if ends else 0 for place in places}
    ups = [up for _, up in ahead]
    low, height = min(ups), max(ups) - min(ups) + 1
    legs = [leg._replace(floor=min(max(leg.floor + low, 0), FLOORS - height)) for leg in legs]
    offsets = [lane for lane, _ in ahead]
    start = ends.pointed.outside[:2] if ends else legs[0].start
    heading = _set_off(legs, ends, route.heading, len(set(offsets)))
    first = _Stretch(heading, across(heading), start, legs[0].floor)
    if port:
        legs = _led_into(port, first, legs, offsets, height)
    way = _with_room(start, _stretches(first, legs, offsets, height), ahead, height)
    is_upstream = route.backwards
    if ends and ground.line.is_one_way:
        is_upstream = ends.pointed.role == Role.IN
    lanes = []
    for (lane, up), further in ahead.items():
        cells = _cells(_moved(start, (first.across, lane), (heading, further)), way, lane)
        lanes.append(_trimmed(ground, _steps(ground, cells, way[0], up - low, height, is_upstream)))
    return lanes


def _ends_under(ground: Ground, route: DragPath) -> OpenEnds | None:
    leg = route.legs[0]
    headings = (heading for leg in route.legs for heading in _headings(leg.start, leg))
    return open_ends(ground, (*leg.start, leg.floor), next(headings, route.heading))


def _port_under(ground: Ground, leg: Leg) -> OpenEnds | None:
    """A drag may end on the halves of a port, or just before them."""
    if leg.start == leg.end:
        return None
    ends = open_ends(ground, (*leg.end, leg.floor), _headings(leg.start, leg)[-1] ^ 2)
    return ends if ends and half_at(ground, ends.pointed.tile) else None


def _led_into(
    port: OpenEnds, first: _Stretch, legs: list[Leg], offsets: list[int], height: int
) -> list[Leg]:
    """Change the last leg, so that the bus runs straight into a port and meets most of its
    lanes."""
    last, inward, side = legs[-1], port.pointed.side ^ 2, across(port.pointed.side)
    before = _stretches(first, legs[:-1], offsets, height)[-1]
    mouth, lanes = port.pointed.outside[:2], {lane for lane, _ in port.ahead}
    halfway = max(_along(before.end, mouth, inward) // 2, 0) * (before.heading == inward)
    bend = _moved(before.end, (inward, halfway))

    def into(shift: int) -> list[Leg]:
        turn = Leg(bend, _moved(mouth, (side, shift)), last.floor, inward % 2 == 1)
        return [*legs[:-1], last._replace(start=before.end, end=bend), turn]

    def merit(shift: int) -> tuple[int, int]:
        arrival = _stretches(first, into(shift), offsets, height)[-1]
        off, way = _along(mouth, arrival.end, side), 1 if arrival.across == side else -1
        met = lanes.intersection(off + way * lane for lane in offsets)
        return len(met) * (arrival.heading == inward), -abs(shift)

    best = max(range(-MOST_LANES, MOST_LANES + 1), key=merit)
    return into(best) if merit(best)[0] else legs


def _places(bus: Bus, floor: int, ends: OpenEnds | None) -> list[Place]:
    """A bus is centred on the mouse and rises from its floor, unless it can meet more ends."""

    def block(lane: int, up: int) -> list[Place]:
        return list(product(range(lane, lane + bus.lanes), range(up, up + bus.floors)))

    def merit(corner: Place) -> tuple[int, int, int]:
        met = len(ends.ahead.keys() & block(*corner)) if ends else 0
        return met, -abs(corner[0] + (bus.lanes - 1) // 2), corner[1]

    ups = [up for up in range(1 - bus.floors, 1) if 0 <= floor + up <= FLOORS - bus.floors]
    return block(*max(product(range(1 - bus.lanes, 1), ups), key=merit))


def _headings(start: Cell, leg: Leg) -> list[int]:
    """Give the one or two headings that lead to a leg's end, in the leg's order."""
    dx, dy = leg.end[0] - start[0], leg.end[1] - start[1]
    both = [(EAST if dx > 0 else WEST, dx), (SOUTH if dy > 0 else NORTH, dy)]
    return [heading for heading, far in both[:: 1 if leg.across_first else -1] if far]


def _set_off(legs: list[Leg], ends: OpenEnds | None, facing: int, width: int) -> int:
    """Give the first heading. The first leg is bent the other way if it would start by running
    back over the ends, or by a step aside that stays within the bus."""
    for number, leg in enumerate(legs):
        if not (headings := _headings(leg.start, leg)):
            continue
        first, last = (_along(leg.start, leg.end, headings[place]) for place in (0, -1))
        is_back = ends and headings[0] == (ends.pointed.side + 2) % 4
        if is_back or (not ends and first <= (width - 1) // 2 and first < last):
            legs[number], headings = leg._replace(across_first=not leg.across_first), headings[::-1]
        facing = headings[0]
        break
    return ends.pointed.side if ends else facing


def _stretches(first: _Stretch, legs: list[Leg], offsets: list[int], height: int) -> list[_Stretch]:
    """A leg's last turn is left out while the mouse is still over the bus, so an unsteady hand
    draws a straight one."""
    way = [first]
    for leg in legs:
        settled = len(way)
        for heading in _headings(way[-1].end, leg):
            last = way[-1]
            end = _moved(last.end, (heading, _along(last.end, leg.end, heading)))
            turn = (heading - last.heading) % 4
            if turn % 2 or (leg.floor != last.floor and (turn == 0 or height == 1)):
                way.append(last.then(heading, end, leg.floor))
            elif leg.floor == last.floor:
                way[-1] = last._replace(end=end)
        while len(way) > settled:
            before, last = way[-2:]
            width = max(_gain(before, last, lane, last.heading) for lane in offsets)
            if _along(before.end, last.end, last.heading) > width:
                break
            way.pop()
        if way[-1].floor != leg.floor:
            way.append(way[-1]._replace(floor=leg.floor))
    return way


def _with_room(
    start: Cell, way: list[_Stretch], ahead: dict[Place, int], height: int
) -> list[_Stretch]:
    """Lengthen each stretch on which some lane would have to run backwards."""
    roomy: list[_Stretch] = []
    for number, this in enumerate(way):
        before, after = way[max(number - 1, 0)], way[min(number + 1, len(way) - 1)]
        lacking = max(
            (_gain(before, this, lane, this.heading) if number else further)
            - _gain(this, after, lane, this.heading)
            for (lane, _), further in ahead.items()
        )
        if number < len(way) - 1:
            lacking += number > 0
        elif this.floor != before.floor:
            lacking += height - 1
        start = _moved(start, (this.heading, max(_along(start, this.end, this.heading), lacking)))
        roomy.append(this._replace(end=start))
    return roomy


def _corner(before: _Stretch, after: _Stretch, lane: int) -> Cell:
    """Give the cell on which a lane passes from one stretch to the next."""
    return _moved(before.end, *{(before.across, lane), (after.across, lane)})


def _gain(before: _Stretch, after: _Stretch, lane: int, heading: int) -> int:
    """Tell how far a lane's corner lies ahead of the mouse's."""
    return _along(before.end, _corner(before, after, lane), heading)


def _cells(start: Cell, way: list[_Stretch], lane: int) -> list[tuple[Cell, _Stretch]]:
    """Give each cell of a lane, with the stretch on which the lane leaves it."""
    cells = []
    for this, after in pairwise([*way, way[-1]]):
        (x, y), (dx, dy), corner = start, STEPS[this.heading], _corner(this, after, lane)
        length = _along(start, corner, this.heading)
        cells += [((x + dx * step, y + dy * step), this) for step in range(length)]
        start = corner
    return [*cells, (start, way[-1])]


def _steps(
    ground: Ground,
    cells: list[tuple[Cell, _Stretch]],
    first: _Stretch,
    layer: int,
    height: int,
    is_upstream: bool,
) -> list[PathCell]:
    """Lanes above each other take their lifts one cell apart: the top one first on the way up,
    and the bottom one first on the way down."""
    steps, heading, floor = [], first.heading, first.floor + layer
    recent = [first.floor] * height
    for cell, stretch in cells:
        recent = [*recent[1:], stretch.floor]
        near: Tile = (*cell, floor)
        floor = sorted(recent)[layer] + layer
        far: Tile = (*cell, floor)
        if is_upstream:
            step = PathCell(
                ground.inlet(far, stretch.heading + 2), ground.outlet(near, heading + 2)
            )
        else:
            step = PathCell(ground.inlet(near, heading), ground.outlet(far, stretch.heading))
        steps.append(step)
        heading = stretch.heading
    return steps[::-1] if is_upstream else steps


def _trimmed(ground: Ground, steps: list[PathCell]) -> list[PathCell]:
    """A lane that is dragged onto a machine stops at the connector that it meets."""
    bare = [place for place, step in enumerate(steps) if not ground.is_terminal(step.inlet.tile)]
    if not bare:
        return steps
    first = bare[0] if ground.is_linked(steps[bare[0]].inlet) else 0
    last = bare[-1] if ground.is_linked(steps[bare[-1]].outlet) else len(steps)
    return steps[first : last + 1]


def _along(start: Cell, end: Cell, heading: int) -> int:
    dx, dy = STEPS[heading]
    return (end[0] - start[0]) * dx + (end[1] - start[1]) * dy


def _moved(cell: Cell, *moves: tuple[int, int]) -> Cell:
    """Each move is a side and a distance."""
    tile = (*cell, 0)
    for side, distance in moves:
        tile = beyond(tile, side, distance)
    return tile[:2]
