"""Works out how far each open machine is with its shape.

The tick moves a shape from inlet to outlet at one instant, so the work is shown before that
instant, from the shapes at the inlets. It follows from places, timers and tanks alone, which is why
neither an edit nor a reload makes it jump.
"""

from game.catalog.kinds import by_kind
from game.kernels import Ints, Record, Records, inlined, kernel
from game.shapes.operations import operate
from game.shapes.value import NOTHING, Shape
from game.sim.snapshot import DONE, HELD, LEAVING, MADE, TAKEN
from game.sim.tick.lanes import shape_in, slot_of
from game.sim.tick.live import LiveArrays
from game.sim.tick.nodes import period_of
from game.sim.tick.paint import dose_of

IS_OPEN = by_kind(lambda kind: kind.looks.is_open)
_DRAWN_IN = 0.45
"""A free machine draws a shape in within this share of the time that a belt would take. It fires
as soon as the belt would have brought it, so only the rest of that time is left for the work."""
_BEGINS = 0.25
"""The work begins at this share of the time before firing, when the shape is nearly in place."""


@kernel
def read_work(
    live: LiveArrays,
    buildings: Records,
    numbers: Ints,
    left: int,
    top: int,
    now: int,
    lag: float,
    work: Records,
) -> None:
    for i in range(len(numbers)):
        building, seen = buildings[numbers[i]], work[i]
        node = live.nodes[building.node]
        seen.x, seen.y = building.x - left, building.y - top
        seen.floor, seen.rotation, seen.kind = building.floor, building.rotation, building.kind
        for which in range(HELD):
            _hold(seen, which, NOTHING)
        period, headway = period_of(live, node), live.headway
        since = now - node.free_at + period - lag
        # The last result takes a headway to leave, and the rest of the period is the next one's.
        ripe = _share((since - headway) / (period - headway))
        ripe = _take_in(live, node, now, lag, ripe, seen)
        seen.progress = _share((ripe - _BEGINS) / (1 - _BEGINS))
        tap = live.joints[building.joint]
        if building.joint:
            seen.progress = min(seen.progress, tap.amount / dose_of(tap, node))
        if seen.progress > 0:
            taken = held_by(seen, TAKEN), held_by(seen, TAKEN + 1)
            first, second = operate(node.operation, taken[0], taken[1], tap.colour)
            _hold(seen, MADE, first)
            _hold(seen, MADE + 1, second)
        seen.phase = DONE * seen.progress
        if since < headway:
            seen.phase = DONE + (1 - DONE) * _share(since / headway)
        _let_go(live, live.lanes[node.lanes[node.inlets]], now, lag, seen)


@inlined
def held_by(seen: Record, which: int) -> Shape:
    """One of the shapes of a `WORK` record."""
    return seen.low[which], seen.high[which] & 0xFFFFFFFF


@inlined
def _take_in(
    live: LiveArrays, node: Record, now: int, lag: float, ripe: float, seen: Record
) -> float:
    """Note the shapes that are inside. Returns `ripe`, or less while one is still on its way."""
    least = ripe
    for inlet in range(node.inlets):
        lane, come = live.lanes[node.lanes[inlet]], 0.0
        if lane.count and lane.ready - now + lag < live.headway:
            come = _share(1 - (lane.ready - now + lag) / live.headway)
            _hold(seen, TAKEN + inlet, shape_in(slot_of(live, lane, 0)))
        seen.come[inlet], least = max(come, _drawn_in(min(come, ripe))), min(least, come)
    return least


@inlined
def _let_go(live: LiveArrays, lane: Record, now: int, lag: float, seen: Record) -> None:
    seen.gone = 1
    if lane.count:
        slot = slot_of(live, lane, lane.count - 1)
        queued = max(lane.ready - now + lag, 0) + (lane.count - 1) * live.headway
        gone = lane.length - max(queued, lane.epoch + slot.stamp - now + lag) / live.headway
        if gone < 1:
            seen.gone = _share(gone)
            _hold(seen, LEAVING, shape_in(slot))


@inlined
def _drawn_in(come: float) -> float:
    """A cubic that leaves the edge at the belt's speed, and comes to rest at the centre."""
    time = min(come / _DRAWN_IN, 1.0)
    return _DRAWN_IN * time * (1 - time) ** 2 + time * time * (3 - 2 * time)


@inlined
def _hold(seen: Record, which: int, shape: Shape) -> None:
    seen.low[which], seen.high[which] = shape


@inlined
def _share(number: float) -> float:
    return min(max(number, 0.0), 1.0)
