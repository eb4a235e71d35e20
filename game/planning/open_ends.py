"""Finds the belts or pipes that end side by side where a drag starts."""

from typing import NamedTuple

from game.catalog.kind import EAST, FLOORS, SOUTH, Role, Tile
from game.planning.ground import Ground, Port, beyond

MOST_LANES = 16
"""A bus has at most so many lanes on a floor."""
_RAGGED = 6
"""A lane still counts if it ends within so many tiles of its neighbour's end."""

Place = tuple[int, int]
"""A place in a bus is counted in tiles east or south of the lane under the mouse, and floors up."""


class OpenEnds(NamedTuple):
    pointed: Port
    ahead: dict[Place, int]
    """Each lane ends so many tiles beyond the one that is pointed at."""


def across(heading: int) -> int:
    """Give the side towards which the places of a bus with this heading are counted."""
    return EAST if heading % 2 else SOUTH


def open_ends(ground: Ground, start: Tile, heading: int) -> OpenEnds | None:
    """A drag may start on an end or just before it. Of several, it means the one that points its
    way."""
    if building := ground.at(start):
        ports = [port for port in ground.ports(building) if port.tile == start]
    else:
        facing = (ground.facing(Port(start, side, Role.BOTH)) for side in range(4))
        ports = [port for port in facing if port]
    loose = [port for port in ports if not ground.is_linked(port)]
    if not loose:
        return None
    pointed = max(loose, key=lambda port: (port.side == heading, port.role != Role.IN))
    ahead, found = {(0, 0): 0}, [(0, 0)]
    for lane, up in found:
        for place in ((lane - 1, up), (lane + 1, up), (lane, up - 1), (lane, up + 1)):
            floor = start[2] + place[1]
            if place in ahead or abs(place[0]) >= MOST_LANES or not 0 <= floor < FLOORS:
                continue
            level = beyond(pointed.tile, pointed.side, ahead[lane, up])
            beside = pointed._replace(
                tile=(*beyond(level, across(pointed.side), place[0])[:2], floor)
            )
            further = _end_near(ground, beside, _RAGGED if place[1] == up else 0)
            if further is not None:
                ahead[place] = ahead[lane, up] + further
                found.append(place)
    return OpenEnds(pointed, ahead)


def _end_near(ground: Ground, port: Port, reach: int) -> int | None:
    """Follow a lane on to its end, or bare ground back to one. Tell how far ahead that lies."""
    way = 1 if ground.at(port.tile) else -1
    for distance in range(0, way * (reach + 1), way):
        here = port._replace(tile=beyond(port.tile, port.side, distance))
        building = ground.at(here.tile)
        if here in ground.ports(building):
            if not ground.is_linked(here):
                return distance
        elif building:
            return None
    return None
