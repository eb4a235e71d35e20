"""Finds the way that a drag means: L-shaped legs, whose ends bend to meet what stands there."""

from dataclasses import dataclass
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple

from game.catalog.kind import EAST, NORTH, SOUTH, WEST, Behaviour, Carries, Role, Tile
from game.planning.ground import Cell, Ground, Port, behaviour_of, beyond
from game.world.layout import Building

_SINKS = (Behaviour.DELIVERY, Behaviour.TRASH)
_GROWS_BY = {Behaviour.SPLITTER: Role.OUT, Behaviour.MERGER: Role.IN}
_AT_ITS_END = 3
"""So many tiles at each end of a path count as its way out of a machine or into one."""


class Leg(NamedTuple):
    """A leg bends once at most. Where two legs lie on different floors, a lift joins them."""

    start: Cell
    end: Cell
    floor: int = 0
    across_first: bool = True
    """The leg sets off east or west, and not north or south."""

    def reversed(self) -> "Leg":
        return Leg(self.end, self.start, self.floor, not self.across_first)


class PathCell(NamedTuple):
    """The two connectors that a path needs on one cell."""

    inlet: Port
    outlet: Port


@dataclass(frozen=True)
class DragPath:
    """A drag with a belt or another line. A heading is the side towards which it leads."""

    legs: tuple[Leg, ...]
    heading: int = EAST
    """A path of only one cell faces this way."""
    backwards: bool = False

    def steps(self, ground: Ground) -> list[PathCell]:
        legs = list(self.legs)
        if self.backwards != _runs_upstream(ground, legs):
            legs = [leg.reversed() for leg in reversed(legs)]
        source, target = _ends(legs)
        if all(leg.start == leg.end for leg in legs):
            return _single_step(ground, source, target, self.heading)
        tiles: list[Tile] = []
        for place, leg in enumerate(legs):
            extend(tiles, _best_way(ground, leg, place == 0, place == len(legs) - 1))
        return steps_along(ground, _resumed(ground, tiles), source, target)


def line(start: Cell, end: Cell) -> list[Cell]:
    """Give the cells from one end to the other, with no gaps."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    steps = max(abs(dx), abs(dy))
    between = (
        (start[0] + round(dx * i / steps), start[1] + round(dy * i / steps)) for i in range(steps)
    )
    return [*between, end]


def _ends(legs: list[Leg]) -> tuple[Tile, Tile]:
    return (*legs[0].start, legs[0].floor), (*legs[-1].end, legs[-1].floor)


def _single_step(ground: Ground, source: Tile, target: Tile, heading: int) -> list[PathCell]:
    """On a machine, a click lays the first step of a drag from there, unless that place is
    taken."""
    if ports := ground.ports(_machine_at(ground, source)):
        source = target = _mouth(ground, source, Role.OUT, beyond(source, heading))
        if ground.at(source):
            return []
        heading = next(port.side for port in ports if port.outside == source)
    way_in = _way_in(ground, source, heading, source)
    return [PathCell(ground.inlet(source, way_in), ground.outlet(target, heading))]


def _runs_upstream(ground: Ground, legs: list[Leg]) -> bool:
    """Whether a belt or wire is dragged from what only takes, or to what only gives."""
    first, last = ({port.role for port in ground.ports(ground.at(end))} for end in _ends(legs))
    upstream = first == {Role.IN} or last == {Role.OUT}
    return ground.carries in (Carries.SHAPES, Carries.SIGNAL) and upstream and first != last


def extend(tiles: list[Tile], more: list[Tile]) -> None:
    """A leg that goes back over the one before takes that stretch away."""
    for tile in more:
        if tiles[-2:-1] == [tile]:
            tiles.pop()
        elif tiles[-1:] != [tile]:
            tiles.append(tile)


def _resumed(ground: Ground, tiles: list[Tile]) -> list[Tile]:
    """A belt that begins just past one which bent into a sink carries that one on."""
    if ground.at(tiles[0]) or any(ground.is_linked(ground.inlet(tiles[0], s)) for s in range(4)):
        return tiles
    for heading in range(4):
        behind = beyond(tiles[0], heading + 2)
        ports = ground.ports(ground.at(behind))
        is_in_line = ground.inlet(behind, heading) in ports and behind not in tiles
        if (
            is_in_line
            and tiles[1:2] == [beyond(tiles[0], heading)]
            and any(map(ground.is_dumped, ports))
        ):
            return [behind, *tiles]
    return tiles


def _best_way(ground: Ground, leg: Leg, is_first: bool, is_last: bool) -> list[Tile]:
    source, target = _ends([leg])
    if source == target:
        return [source]
    # A wire between two machines runs from an output to an input. Any other may mean either.
    is_directed = ground.carries == Carries.SIGNAL and all(
        ground.is_terminal(tile) for tile in (source, target)
    )
    mouth = partial(_mouth, ground, is_directed=is_directed)
    start = mouth(source, Role.OUT, target) if is_first else source
    bend = (target[0], start[1], leg.floor) if leg.across_first else (start[0], *target[1:])
    end = mouth(target, Role.IN, start if bend == target else bend) if is_last else target
    machines = {_machine_at(ground, tile) for tile in {source, target} - {start, end}} - {None}

    def trimmed(tiles: list[Tile]) -> list[Tile]:
        while is_last and len(tiles) > 1 and _is_beside_sink(ground, tiles[-2], target):
            tiles.pop()
        return tiles

    def is_clear(tiles: list[Tile]) -> bool:
        return not any(
            ground.at(tile) in machines for tile in {*tiles[:_AT_ITS_END], *tiles[-_AT_ITS_END:]}
        )

    def merit(tiles: list[Tile]) -> tuple[bool, int]:
        first, last = _outer_ports(ground, tiles, source, target)
        joined = (is_first and ground.is_linked(first)) + (is_last and ground.is_linked(last))
        return is_clear(tiles), joined

    ways = [elbow(start, end, way) for way in (leg.across_first, not leg.across_first)]
    ways = [*map(trimmed, ways)]
    if is_clear(ways[0]) and _follows_a_bend(ground, ways[0]):
        return ways[0]
    if not any(map(is_clear, ways)):
        ways += map(trimmed, _detours(start, end))
    # The player's own elbow comes first, so it gives way only to one that fits better.
    return max(ways, key=merit)


def _follows_a_bend(ground: Ground, tiles: list[Tile]) -> bool:
    """Whether a way turns where a standing line does, so that the player is tracing that line."""
    for before, bend, after in zip(tiles, tiles[1:], tiles[2:], strict=False):
        if before[0] != after[0] and before[1] != after[1]:
            return {before, after} <= {port.outside for port in ground.ports(ground.at(bend))}
    return False


def elbow(start: Tile, end: Tile, across_first: bool) -> list[Tile]:
    corner = (end[0], start[1]) if across_first else (start[0], end[1])
    return [(*cell, start[2]) for cell in line(start[:2], corner) + line(corner, end[:2])[1:]]


def _detours(start: Tile, end: Tile) -> list[list[Tile]]:
    """These ways first step aside, to get round a machine that faces away. The shortest comes
    first."""
    ways = ([start, *elbow(beyond(start, side), end, side % 2 == 1)] for side in range(4))
    return sorted((tiles for tiles in ways if len(set(tiles)) == len(tiles)), key=len)


def steps_along(ground: Ground, tiles: list[Tile], source: Tile, target: Tile) -> list[PathCell]:
    shafts = [list(shaft) for _, shaft in groupby(tiles, lambda tile: tile[:2])]
    first, last = _outer_ports(ground, tiles, source, target)
    inlets, outlets = [first], []
    for before, after in pairwise(shafts):
        heading = _heading(before[-1], after[0])
        outlets.append(ground.outlet(before[-1], heading))
        inlets.append(ground.inlet(after[0], heading))
    return [PathCell(*ports) for ports in zip(inlets, [*outlets, last], strict=True)]


def _outer_ports(
    ground: Ground, tiles: list[Tile], source: Tile, target: Tile
) -> tuple[Port, Port]:
    """Find where a path takes from whatever is before it, and gives to whatever is after."""
    onward = next((tile for tile in tiles if tile[:2] != tiles[0][:2]), None)
    behind = next((tile for tile in reversed(tiles) if tile[:2] != tiles[-1][:2]), None)
    direct = _heading(source, target)
    way_in = _way_in(ground, tiles[0], _heading(tiles[0], onward) if onward else direct, source)
    arriving = _heading(behind, tiles[-1]) if behind else way_in
    ways = _ahead_or_aside(arriving)
    taken = [way for way in ways if ground.is_linked(ground.outlet(tiles[-1], way))]
    meant = [way for way in taken if ground.at(beyond(tiles[-1], way)) == ground.at(target)]
    way_out = [*meant, *taken, direct if not behind and direct in ways else arriving][0]
    return ground.inlet(tiles[0], way_in), ground.outlet(tiles[-1], way_out)


def _way_in(ground: Ground, tile: Tile, way_out: int, source: Tile) -> int:
    """Come from a neighbour's outlet, best of all from the building where the drag began."""
    fed = [way for way in _ahead_or_aside(way_out) if ground.is_linked(ground.inlet(tile, way))]
    meant = [way for way in fed if ground.at(beyond(tile, way + 2)) == ground.at(source)]
    return [*meant, *fed, way_out][0]


def _machine_at(ground: Ground, tile: Tile) -> Building | None:
    building = ground.at(tile)
    return None if building is None or ground.is_line(building) else building


def _mouth(
    ground: Ground, tile: Tile, role: Role, towards: Tile, is_directed: bool = False
) -> Tile:
    """Find where a path meets the machine on a tile: outside its handiest connector."""
    machine, is_two_way = _machine_at(ground, tile), not ground.line.is_one_way
    ports = [p for p in ground.ports(machine) if p.tile[2] == tile[2]]
    ports = [p for p in ports if is_two_way or p.role == role]
    if not machine or not ports:
        return tile
    grows = _GROWS_BY.get(behaviour_of(machine)) == role
    if grows and all(map(ground.is_linked, ports)):
        return tile

    def cost(port: Port) -> tuple[bool, bool, bool, bool, int, int, bool]:
        outside, off = port.outside, _apart(port.tile, tile)
        is_shut = _machine_at(ground, outside) is not None
        # A pipe may mean any connector, so it takes one on the tile that was pointed at.
        is_astray = off > 0 if is_two_way else False
        bends = outside[0] != towards[0] and outside[1] != towards[1]
        is_taken = (grows or (is_directed and role == Role.IN)) and ground.is_linked(port)
        is_contrary = is_directed and port.role not in (role, Role.BOTH)
        return is_shut, is_contrary, is_astray, is_taken, off + _apart(outside, towards), off, bends

    return min(ports, key=cost).outside


def _is_beside_sink(ground: Ground, tile: Tile, target: Tile) -> bool:
    """Whether a tile touches a vortex or trash on `target`. Any inlet of those will do."""
    sink = ground.at(target)
    if sink is None or behaviour_of(sink) not in _SINKS:
        return False
    return any(ground.at(beyond(tile, side)) == sink for side in range(4))


def _ahead_or_aside(heading: int) -> list[int]:
    return [heading, (heading + 3) % 4, (heading + 1) % 4]


def _apart(first: Tile, second: Tile) -> int:
    return abs(first[0] - second[0]) + abs(first[1] - second[1])


def _heading(start: Tile, end: Tile) -> int:
    """Give the side that points most nearly from one tile to the other."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    if abs(dx) >= abs(dy):
        return EAST if dx > 0 else WEST
    return SOUTH if dy > 0 else NORTH
