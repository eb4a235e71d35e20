"""Copies the paint that a view shows out of the live arrays."""

from game.catalog.tables import traits_of
from game.kernels import Ints, Record, Records, inlined, kernel
from game.sim.query.inspection import LITRES_A_MINUTE
from game.sim.tick.live import LITRE, LiveArrays
from game.sim.tick.paint import capacity_of, rate_of

_TRICKLE = 0.01
"""The fill of a segment that is emptied as fast as it is filled."""


@kernel
def read_paint(
    live: LiveArrays, buildings: Records, numbers: Ints, left: int, top: int, paint: Records
) -> None:
    """Fill one record for each building, all of which have joints."""
    for row in range(len(numbers)):
        building, seen = buildings[numbers[row]], paint[row]
        traits = traits_of(building.kind)
        seen.x, seen.y = building.x - left, building.y - top
        seen.floor, seen.rotation, seen.kind = building.floor, building.rotation, building.kind
        last = live.joints[building.joint + traits.joints - 1]
        segment = live.segments[last.segment]
        level = segment.amount / segment.volume
        fill = max(level, _TRICKLE * (segment.moved > 0))
        if not traits.litres or traits.pairing:
            seen.colour, seen.level, seen.litres = segment.colour, level, level * traits.volume
            seen.flow = segment.moved * LITRES_A_MINUTE
            seen.colours[0], seen.fills[0] = segment.colour, fill
            continue
        seen.colour, seen.level = last.colour, last.amount / capacity_of(last)
        seen.litres, seen.flow = last.amount / LITRE, last.moved * LITRES_A_MINUTE
        if building.node:
            seen.colours[0], seen.fills[0] = last.colour, seen.level
            seen.colours[1], seen.fills[1] = segment.colour, fill
        else:
            for index in range(traits.joints):
                tap = live.joints[building.joint + index]
                seen.colours[index], seen.fills[index] = tap.colour, _fill(live, tap)


@inlined
def is_paintworks(building: Record) -> bool:
    """Whether it is a well, mixer or pump."""
    traits = traits_of(building.kind)
    return bool(traits.litres and not traits.pairing and not building.node)


@inlined
def _fill(live: LiveArrays, tap: Record) -> float:
    """A tank that passes on all that it gets is always empty, so what moves counts too."""
    passing = tap.moved / rate_of(tap, live.headway)
    return float(min(max(tap.amount / capacity_of(tap), passing), 1))
