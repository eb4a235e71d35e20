"""Where the tiles and connectors of a `Building` are, read straight from the catalog."""

from functools import cache

from game.catalog.kind import STEPS, Carries, Role, turned
from game.catalog.kinds import KINDS, NUMBER


def kind_of(building):
    return KINDS[NUMBER[building.kind]]


def tile_at(building, tile):
    x, y, z = turned(tile, building.rotation)
    return building.x + x, building.y + y, building.floor + z


def tiles_of(building):
    return [tile_at(building, tile) for tile in kind_of(building).tiles]


def ports_of(building):
    """Belt connectors as (is an inlet, tile, side)."""
    return [
        (c.role == Role.IN, tile_at(building, c.tile), (c.side + building.rotation) % 4)
        for c in kind_of(building).connectors
        if c.carries == Carries.SHAPES
    ]


def across(tile, side, distance=1):
    dx, dy = STEPS[side]
    return tile[0] + dx * distance, tile[1] + dy * distance, tile[2]


def plugs_of(building):
    return flanges_of(building, Carries.SIGNAL)


@cache
def flanges_of(building, carries=Carries.PAINT):
    """Paint connectors, or others, as (role, tile, side)."""
    return [
        (c.role, tile_at(building, c.tile), (c.side + building.rotation) % 4)
        for c in kind_of(building).connectors
        if c.carries == carries
    ]


def pairs(buildings, sender, receiver):
    """Each sender that has a receiver, that receiver, and the distance between them."""
    free = {(b[1:4], b.rotation): b for b in buildings if b.kind == receiver}
    senders = [b for b in buildings if b.kind == sender]
    senders.sort(key=lambda b: b.x * STEPS[b.rotation][0] + b.y * STEPS[b.rotation][1])
    for building in senders:
        for distance in (5, 4, 3, 2):
            spot = across(building[1:4], building.rotation, distance), building.rotation
            if spot in free:
                yield building, free.pop(spot), distance
                break
