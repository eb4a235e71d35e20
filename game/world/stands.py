"""A machine by itself with short belts, for the rig to feed."""

from game.catalog.kind import STEPS, Carries, Kind, Role
from game.world.layout import Building, Layout
from game.world.rig import Rig

STAND_RIG = Rig(("CrRgSbWy",) * 4, ("m",) * 4, True, True, True, True)
"""Its shape has four different quarters, so that any turn or cut shows."""


def stand_for(kind: Kind, length: int = 2) -> Layout:
    """A belt stops short of whatever else is in its way."""
    buildings, taken = [Building(kind.name, 0, 0)], set(kind.tiles)
    for port in kind.connectors:
        (x, y, floor), (dx, dy) = port.tile, STEPS[port.side]
        if port.carries != Carries.SHAPES:
            continue
        for step in range(1, length + 1):
            if (tile := (x + step * dx, y + step * dy, floor)) in taken:
                break
            taken.add(tile)
            buildings.append(Building("belt", *tile, port.side ^ 2 * (port.role == Role.IN)))
    return Layout.of(buildings)
