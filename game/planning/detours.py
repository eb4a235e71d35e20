"""Finds a wire a way round, where the one that was dragged would be cut.

A filter or a reader stands in a belt and has its connector on one side. A wire from the other side
has to swing out, since the pair that leaps the belt needs a straight tile at each end.
"""

from collections.abc import Iterator
from itertools import islice, product

from game.catalog.kind import Role, Tile
from game.planning.fitting import is_whole
from game.planning.ground import Ground, Port, beyond
from game.planning.routing import PathCell, elbow, steps_along

_LONGEST = 64
_MOST_FITTED = 3
"""These two bound the search, which runs whenever the mouse reaches another tile."""


def made_whole(ground: Ground, steps: list[PathCell], is_varied: bool) -> list[PathCell]:
    """Give the steps of one leg, or else those of the shortest way round that is not cut."""
    if not 1 < len(steps) <= _LONGEST or is_whole(ground, steps, is_varied):
        return steps
    first, last = steps[0].inlet, steps[-1].outlet
    ways = sorted(_ways(first.tile, last.tile), key=lambda way: (len(way), _bends(way)))
    # A way that set off through its own machine would not be linked to it.
    ways = [way for way in ways if way[1] != first.outside and way[-2] != last.outside]
    for tiles in islice((way for way in ways if _is_open(ground, way)), _MOST_FITTED):
        detour = steps_along(ground, tiles, first.outside, last.outside)
        if is_whole(ground, detour, is_varied):
            return detour
    return steps


def _ways(start: Tile, end: Tile) -> Iterator[list[Tile]]:
    """Give the ways round. Each takes one or two steps aside at one end, and bends once more."""
    for order, across_first in product((1, -1), (True, False)):
        here, there = (start, end)[::order]
        for near in (beyond(here, side) for side in range(4)):
            yield [here, *elbow(near, there, across_first)][::order]
            for side in range(4):
                yield [here, near, *elbow(beyond(near, side), there, across_first)][::order]


def _bends(tiles: list[Tile]) -> int:
    return sum(a[0] != b[0] and a[1] != b[1] for a, b in zip(tiles, tiles[2:], strict=False))


def _is_open(ground: Ground, tiles: list[Tile]) -> bool:
    """Tell whether a way has room to leap what it meets, and joins nothing between its ends."""
    if len(set(tiles)) < len(tiles):
        return False
    for place, tile in enumerate(tiles[1:-1], 1):
        if building := ground.at(tile):
            xs, ys, _ = zip(*tiles[max(place - 2, 0) : place + 3], strict=True)
            if ground.is_line(building) or (len(set(xs)) > 1 and len(set(ys)) > 1):
                return False
        elif any(
            port.outside not in (tiles[0], tiles[-1]) and ground.is_linked(port)
            for port in (Port(tile, side, Role.BOTH) for side in range(4))
        ):
            return False
    return True
