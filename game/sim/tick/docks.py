"""A dock parts a cluster from a trunk, so that neither has to wait for the other.

Trunks move at the present, which no cluster has passed, so what a trunk does to a slot counts at
once. Clusters may lag, so what a cluster does to a slot counts only `DELAY` ticks later. Until
then the slot looks the same to the trunk whether the cluster has done it yet or not.
"""

from game.kernels import Record, inlined, inner
from game.shapes.value import Shape
from game.sim.tick.lanes import pop, push, room, shape_in, slot_of
from game.sim.tick.ledger import HANDOVERS, Tally
from game.sim.tick.live import DELAY, LITRE, NEVER, WINDOW, LiveArrays
from game.sim.tick.trunk_rows import DOCK_SLOTS, REMEMBERED_STRIDES

PACKET = 60 * LITRE
"""A main carries paint in these, as a trunk carries shapes."""


@inlined
def free_at(dock: Record) -> int:
    return NEVER if dock.is_full[dock.put] else int(dock.stamp[dock.put])


@inlined
def ready_at(dock: Record) -> int:
    return int(dock.stamp[dock.take]) if dock.is_full[dock.take] else NEVER


@inlined
def put_in(dock: Record, shape: Shape, stamp: int) -> None:
    at = dock.put
    dock.low[at], dock.high[at], dock.stamp[at], dock.is_full[at] = shape[0], shape[1], stamp, 1
    dock.put = (at + 1) % DOCK_SLOTS


@inlined
def take_from(dock: Record, stamp: int) -> Shape:
    at = dock.take
    dock.stamp[at], dock.is_full[at], dock.take = stamp, 0, (at + 1) % DOCK_SLOTS
    return dock.low[at], dock.high[at] & 0xFFFFFFFF


@inlined
def is_stride(tick: int, headway: int) -> bool:
    """Trunks move at the start of the first window of each headway."""
    return tick % WINDOW == 0 and tick % headway < WINDOW


@inlined
def recalled(dock: Record, tick: int, headway: int) -> tuple[int, int]:
    """What the dock of a resting cluster can pass in a stride, and what it must."""
    stride = dock.anchor - (dock.anchor - tick // headway) % dock.strides
    both = dock.history[stride % REMEMBERED_STRIDES]
    return both >> 3, both & 7


@inlined
def visit_dock(live: LiveArrays, tally: Tally, node: Record, start: int, end: int) -> int:
    dock, lane = live.docks[node.dock], live.lanes[node.lanes[0]]
    tick = max(start, _due(dock, lane))
    if tick >= end:
        return tick
    if dock.sends:
        put_in(dock, shape_in(slot_of(live, lane, 0)), tick + DELAY)
        pop(live, lane, tick)
    else:
        push(live, lane, take_from(dock, tick + DELAY), tick)
    tally.counts[HANDOVERS] += 1
    return _due(dock, lane)


@inner
def trade_paint(dock: Record, tap: Record, tick: int) -> None:
    """Pass a packet between a dock and the own tank of its entrance or exit."""
    if dock.sends:
        if tap.amount >= PACKET and free_at(dock) <= tick:
            put_in(dock, (0, tap.colour & 0xF), tick + DELAY)
            tap.amount -= PACKET
        return
    mixes = tap.amount and tap.colour != dock.high[dock.take]
    if tap.amount <= PACKET and ready_at(dock) <= tick and not mixes:
        tap.colour = take_from(dock, tick + DELAY)[1]
        tap.amount += PACKET


@inlined
def _due(dock: Record, lane: Record) -> int:
    return max(lane.ready, free_at(dock)) if dock.sends else max(room(lane), ready_at(dock))
