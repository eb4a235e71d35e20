"""Feeds a row of painters or crystal generators from one pipe that is dragged along it.

Each machine's belt cuts across the pipe's way, and tunnels under those belts leave no tile to
branch from. So the pipe stands back from the row, the belts leap it, and a branch leads to each.
"""

from collections import defaultdict
from itertools import product

from game.catalog.kind import Behaviour, Tile
from game.planning.fitting import is_whole
from game.planning.ground import Ground, Port, behaviour_of, beyond, tiles_of
from game.planning.pairs import make_way
from game.planning.routing import PathCell, elbow, extend, steps_along
from game.world.layout import Building

_SETBACKS = (2, 3)
"""The pipe may run so far from the machines. The tile next to them is for a belt's catcher."""

Row = dict[Building, Port]
"""A row holds machines in line, each with its connector on the same side."""


def feeding_row(ground: Ground, steps: list[PathCell]) -> list[PathCell]:
    """Give the steps of a pipe that feeds the row beside these steps, or else the same ones.

    It lays the branches and the belts' leaps on the ground.
    """
    tiles, before = [step.inlet.tile for step in steps], dict(ground.laid)
    if len(steps) < 2 or any(step.inlet.tile != step.outlet.tile for step in steps):
        return steps
    for row in _rows_beside(ground, steps):
        if all(port.outside in tiles for port in row.values()) and is_whole(ground, steps):
            return steps
        side, tile = next((port.side, port.tile) for port in row.values())
        on_path = set(tiles)
        for setback in sorted(_SETBACKS, key=lambda n: beyond(tile, side, n) not in on_path):
            if way := _way_along(ground, tiles, row, setback):
                fed = steps_along(ground, way, steps[0].inlet.outside, steps[-1].outlet.outside)
                if is_whole(ground, fed):
                    return fed
            ground.laid = dict(before)
    return steps


def _rows_beside(ground: Ground, steps: list[PathCell]) -> list[Row]:
    """Find the rows with a machine that has no pipe yet. The longest comes first."""
    rows: dict[tuple[int, int], Row] = defaultdict(dict)
    for step in steps:
        ways = {(port.side + turn) % 4 for port in step for turn in (1, 3)}
        for side, distance in product(sorted(ways), range(max(_SETBACKS) + 1)):
            machine = ground.at(beyond(step.inlet.tile, side + 2, distance))
            if machine and behaviour_of(machine) == Behaviour.MACHINE:
                for port in ground.ports(machine):
                    # A connector on the machine's flank looks along the row, not out of it.
                    if port.side == side and side % 2 == machine.rotation % 2:
                        rows[side, port.tile[side % 2]][machine] = port
    wanting = (r for r in rows.values() if len(r) > 1 and any(_is_dry(ground, m) for m in r))
    return sorted(wanting, key=len, reverse=True)


def _is_dry(ground: Ground, machine: Building) -> bool:
    """Tell whether no pipe reaches a machine, even through the machines that it passes paint to."""
    joined = [machine]
    for each in joined:
        if behaviour_of(each) != Behaviour.MACHINE:
            return False
        beside = (ground.at(p.outside) for p in ground.ports(each) if ground.is_linked(p))
        joined += [other for other in beside if other and other not in joined]
    return True


def _way_along(ground: Ground, tiles: list[Tile], row: Row, setback: int) -> list[Tile]:
    """Give the path, with its stretch beside the row set back. It is empty if there is no room."""
    front, side, _ = next(iter(row.values()))
    along = 1 - side % 2
    covered = [tile[along] for machine in row for tile in tiles_of(machine)]
    lanes = {beyond(front, side, n)[side % 2] for n in range(max(_SETBACKS) + 1)}
    beside = [
        place
        for place, tile in enumerate(tiles)
        if min(covered) <= tile[along] <= max(covered) and tile[side % 2] in lanes
    ]
    if not beside:
        return []
    # An end that lies on a pipe is kept, since the paint comes or goes that way.
    first, last = (
        bool((old := ground.at(t)) and ground.is_line(old)) for t in (tiles[0], tiles[-1])
    )
    before = tiles[: beside[0]] or tiles[:first]
    after = tiles[beside[-1] + 1 :] or tiles[len(tiles) - last :]
    dry = [port for machine, port in row.items() if _is_dry(ground, machine)]
    is_backwards = tiles[beside[0]][along] > tiles[beside[-1]][along]
    forks = sorted((beyond(port.tile, side, setback) for port in dry), reverse=is_backwards)
    way = list(before)
    if before:
        extend(way, elbow(before[-1], forks[0], side % 2 == 0))
    extend(way, elbow(forks[0], forks[-1], True))
    if after:
        extend(way, elbow(forks[-1], after[0], side % 2 == 1) + after)
    if len(way) < 2 or len(set(way)) < len(way) or not set(forks) <= set(way):
        return []
    branches = {beyond(port.tile, side, n) for port in dry for n in range(1, setback)} - set(way)
    if any(map(ground.at, branches)):
        return []
    for tile in sorted(branches):
        ground.lay(Building(ground.line.tool, *tile, side % 2))
    for tile in way:
        is_main = tile[side % 2] == forks[0][side % 2]
        if (
            is_main
            and min(covered) <= tile[along] <= max(covered)
            and make_way(ground, tile, along)
        ):
            ground.lay(Building(ground.line.tool, *tile, along))
    return way
