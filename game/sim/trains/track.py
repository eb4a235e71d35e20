"""Follows track from tile to tile."""

from typing import NamedTuple

from game.catalog.kind import IS_STATION, STEPS, Track
from game.catalog.tables import linked_extents, linked_ways, traits_of
from game.kernels import Ints, Records, inner
from game.world.grid import Chunks, number_at

CORNERS_A_LEG = 1024


class Rails(NamedTuple):
    chunks: Chunks
    buildings: Records


@inner
def follow(
    rails: Rails, x: int, y: int, floor: int, heading: int, most: int, corners: Ints
) -> tuple[int, int, int, int]:
    """Go to the next junction, station or end of the track, but at most so many tiles.

    Each corner gets its tile and the tiles travelled, and the last one is where it stopped.
    Returns how many those are, and the heading, the ways and the station there.
    """
    start, count, along = (x, y), 0, 0
    ways, station = track_at(rails, x, y, floor, heading)
    while along < most and count < CORNERS_A_LEG - 1:
        onward = ways & ~(1 << (heading ^ 2)) if along else 1 << heading
        if along and (station or onward & onward - 1 or (x, y) == start):
            break
        turned = 0
        while onward >> turned + 1:
            turned += 1
        dx, dy = STEPS[turned]
        ahead = track_at(rails, x + dx, y + dy, floor, turned)
        if not ahead[0] >> (turned ^ 2) & 1:
            break
        if turned != heading:
            corners[count, 0], corners[count, 1], corners[count, 2] = x, y, along
            count += 1
        x, y, along, heading, (ways, station) = x + dx, y + dy, along + 1, turned, ahead
    corners[count, 0], corners[count, 1], corners[count, 2] = x, y, along
    return count + (along > 0), heading, ways, station


@inner
def track_beyond(rails: Rails, number: int, side: int) -> int:
    """The building that one's track is linked to on a side, or 0. It may have been lifted."""
    building = rails.buildings[number]
    x, y, floor = int(building.x), int(building.y), int(building.floor)
    if not linked_ways()[building.kind, building.rotation] >> side & 1:
        return 0
    edge = linked_extents()[building.kind, building.rotation, side ^ 2] - (side >= 2)
    x, y = (x, y + edge) if side % 2 else (x + edge, y)
    linked = track_at(rails, x, y, floor, side)[0] >> (side ^ 2) & 1
    return number_at(rails.chunks, x, y, floor) if linked else 0


@inner
def track_at(rails: Rails, x: int, y: int, floor: int, heading: int) -> tuple[int, int]:
    """The sides of a tile that a train with this heading can use, and the station there."""
    number = number_at(rails.chunks, x, y, floor)
    building = rails.buildings[number]
    track, ways = (
        traits_of(building.kind).track,
        int(linked_ways()[building.kind, building.rotation]),
    )
    if not number or (x != building.x if ways & 2 else y != building.y):
        return 0, 0
    stops = IS_STATION[track] and (x, y) == (building.x, building.y)
    return 5 << heading % 2 if track == Track.CROSSING else ways, number if stops else 0
