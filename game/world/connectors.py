"""Finds the connector that another is linked to, whatever the two carry."""

from game.catalog.kind import STEPS, Carries, Role
from game.catalog.tables import linked_connectors, traits_of
from game.kernels import Record, Records, inlined, inner
from game.world.grid import Chunks, number_at

BELT, PIPE, WIRE = Carries.SHAPES.value, Carries.PAINT.value, Carries.SIGNAL.value


@inner
def connector_of(building: Record, carries: int, index: int) -> tuple[int, int, int, int, int]:
    """Its tile, side and role. `index` counts the building's connectors that carry the same."""
    at = linked_connectors()[_run_of(building, carries).start + index, building.rotation]
    return building.x + at.x, building.y + at.y, building.floor + at.z, at.side, at.role


@inner
def connector_beyond(
    chunks: Chunks, buildings: Records, building: Record, carries: int, index: int
) -> tuple[int, int]:
    """The building that a connector is linked to, and which of its connectors; or zeros."""
    x, y, floor, side, role = connector_of(building, carries, index)
    x, y = x + STEPS[side][0], y + STEPS[side][1]
    number = number_at(chunks, x, y, floor)
    for facing in range(len(_run_of(buildings[number], carries)) if number else 0):
        theirs = connector_of(buildings[number], carries, facing)
        if theirs[:4] == (x, y, floor, side ^ 2) and (theirs[4] != role or role == Role.BOTH):
            return number, facing
    return 0, 0


@inlined
def _run_of(building: Record, carries: int) -> range:
    traits = traits_of(building.kind)
    if carries == BELT:
        return range(traits.first_port, traits.first_port + traits.ports)
    if carries == PIPE:
        return range(traits.first_flange, traits.first_flange + traits.flanges)
    return range(traits.first_plug, traits.first_plug + traits.plugs)
