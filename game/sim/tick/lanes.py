"""Lanes hold timestamps, not positions, so their work is per handover and never per tick.

With headway H, the k-th shape of a lane of n half tiles obeys

    enter(k) >= enter(k-1) + H        enter(k) >= leave(k-n)
    leave(k) >= enter(k) + n*H        leave(k) >= leave(k-1) + H

and in a loop `enter(k) >= leave(k-n-1) + H` replaces the second rule. `ready` and `opens` hold
what these say about the next shape to leave and to enter. Both follow from the shapes' places
alone, which is why `lay` can rebuild a lane from places and change nothing.
"""

from game.kernels import Record, inlined, inner, kernel
from game.shapes.value import Shape
from game.sim.tick.live import LANES, NEVER, NODES, SEATS, LiveArrays

_LARGEST_STAMP = 2**32 - 1
_SMOOTHING = 1 / 8


@inlined
def room(lane: Record) -> int:
    """When a shape may enter, as far as is known."""
    return int(lane.opens) if lane.count < lane.capacity else NEVER


@inlined
def row_of(lane: Record, index: int) -> int:
    ring = lane.head + index
    return int(lane.base + (ring if ring <= lane.length else ring - lane.length - 1))


@inlined
def slot_of(live: LiveArrays, lane: Record, index: int) -> Record:
    """The slot of the shape that has `index` others ahead of it."""
    return live.slots[row_of(lane, index)]


@inlined
def shape_in(holder: Record) -> Shape:
    """The shape in any record that has its two words."""
    return holder.low, holder.high & 0xFFFFFFFF


@inlined
def push(live: LiveArrays, lane: Record, shape: Shape, tick: int) -> None:
    due = tick + lane.length * live.headway
    if due - lane.epoch > _LARGEST_STAMP:
        _renew_epoch(live, lane, tick)
    gap, lane.entered = _since_last_entry(lane, tick), tick + 1
    steady = gap < 4 * lane.pace and lane.pace < 4 * gap
    lane.pace += (gap - lane.pace) * (_SMOOTHING if steady else 1)
    _store(live, lane, shape, due)
    if lane.count == 1:
        wake(live, lane.consumer, due)


@inlined
def pop(live: LiveArrays, lane: Record, tick: int) -> None:
    lane.head = lane.head + 1 if lane.head < lane.length else 0
    lane.count -= 1
    lane.ready = NEVER
    if lane.count:
        lane.ready = max(tick + live.headway, lane.epoch + slot_of(live, lane, 0).stamp)
    if lane.count >= lane.capacity - 1:
        lane.opens = max(lane.opens, tick + (lane.count + 1 - lane.length) * live.headway)
        wake(live, lane.producer, lane.opens)


@inlined
def wake(live: LiveArrays, node: int, tick: int) -> None:
    """Have a node looked at no later than the tick."""
    if node:
        seat = live.nodes[node].seat
        block = live.blocks[seat // SEATS]
        block.wake[seat % SEATS] = min(block.wake[seat % SEATS], tick)
        block.soonest = min(block.soonest, tick)


@inlined
def place_of(live: LiveArrays, lane: Record, index: int, now: int) -> int:
    """How many ticks of travel a shape stands before the lane's end."""
    queued = max(lane.ready, now) + index * live.headway
    return int(max(queued, lane.epoch + slot_of(live, lane, index).stamp) - now)


@inlined
def shapes_on(live: LiveArrays, piece: Record, now: int) -> range:
    """Which of its lane's shapes stand on a piece.

    A shape on the edge between two pieces belongs to the one that it is leaving. One on the
    lane's very start, where the spare slot of a loop waits, belongs to the first piece.
    """
    lane = live.lanes[piece.lane]
    start = piece.offset + piece.length
    first = _count_nearer(live, lane, piece.offset * live.headway, now)
    if start == lane.length:
        return range(first, lane.count)
    stop = first
    while stop < lane.count and place_of(live, lane, stop, now) < start * live.headway:
        stop += 1
    return range(first, stop)


@inner
def lay(live: LiveArrays, lane: Record, shape: Shape, place: int, now: int) -> bool:
    """Put a shape behind those already laid, as near its place as fits. False if it cannot."""
    if lane.count:
        place = max(place, place_of(live, lane, lane.count - 1, now) + live.headway)
    if place > lane.length * live.headway:
        return False
    _store(live, lane, shape, now + place)
    return True


@kernel
def rate_through(live: LiveArrays, number: int, now: int) -> float:
    """Shapes a tick that have been entering a lane. It fades, and then stops, when they do."""
    lane = live.lanes[number]
    gap = _since_last_entry(lane, now)
    if lane.pace <= 0 or gap > 4 * lane.pace:
        return 0.0
    return float(1 / max(lane.pace, gap / 2, live.headway))


@kernel
def change_headway(live: LiveArrays, changed: LiveArrays, now: int) -> None:
    """Scale every remaining wait, rounding up. The two flows differ only in their headway."""
    old, new = live.headway, changed.headway
    for lane in live.lanes[1 : live.free_lists[LANES, 0]]:
        for index in range(lane.count):
            place = -(-place_of(live, lane, index, now) * new // old)
            slot_of(live, lane, index).stamp = place
        count, lane.count, lane.epoch, lane.opens = lane.count, 0, now, now
        for index in range(count):
            slot = slot_of(live, lane, index)
            _store(changed, lane, shape_in(slot), now + slot.stamp)
    for number in range(1, live.free_lists[NODES, 0]):
        node = live.nodes[number]
        if node.seat:
            node.free_at = now - (now - node.free_at) * new // old
            wake(live, number, now)


@inlined
def _store(live: LiveArrays, lane: Record, shape: Shape, due: int) -> None:
    slot = slot_of(live, lane, lane.count)
    slot.low, slot.high, slot.stamp = shape[0], shape[1], due - lane.epoch
    if not lane.count:
        lane.ready = due
    lane.count += 1
    lane.opens = due - (lane.length - 1) * live.headway
    if lane.count == lane.length:
        lane.opens = max(lane.opens, lane.ready)


@inlined
def _since_last_entry(lane: Record, tick: int) -> int:
    """0 if there has been none."""
    return int(tick + 1 - lane.entered & _LARGEST_STAMP) if lane.entered else 0


@inner
def _renew_epoch(live: LiveArrays, lane: Record, tick: int) -> None:
    """Keep stamps within 32 bits. How long ago a waiting shape was due makes no difference."""
    for index in range(lane.count):
        slot = slot_of(live, lane, index)
        slot.stamp = max(0, lane.epoch + slot.stamp - tick)
    lane.epoch = tick


@inlined
def _count_nearer(live: LiveArrays, lane: Record, place: int, now: int) -> int:
    low, high = 0, min(lane.count, place // live.headway + 1)
    # A full lane, which most are, has the answer in its last two places.
    if high > 2 and place_of(live, lane, high - 3, now) < place:
        low = high - 2
    while low < high:
        middle = (low + high) >> 1
        if place_of(live, lane, middle, now) < place:
            low = middle + 1
        else:
            high = middle
    return low
