"""A lane of a run is a queue that holds due strides, so its work is per shape and not per cell.

A run of n cells has one more at its start, its mouth. A cell holds four shapes of each lane. In a
stride, shapes pass from cell 0 of one run to the mouth of another, and then each moves up a cell
if there is room. So the k-th shape stands in cell `max(due - stride, k // 4)`.

A junction only ever takes from a cell 0 and gives to a mouth, and both are counted before any
junction moves. The order of junctions therefore cannot matter, and loops need no special rule.
"""

from game.catalog.kind import BELTS_A_LANE, LANES
from game.kernels import Record, inlined, inner
from game.shapes.value import Shape
from game.sim.tick.lanes import shape_in
from game.sim.tick.trunk_rows import MEASURED_STRIDES, TrunkArrays


@inlined
def ring_size(length: int) -> int:
    return BELTS_A_LANE * (length + 1)


@inlined
def slot_in(trunks: TrunkArrays, run: Record, lane: int, index: int) -> Record:
    """The slot of the shape that has `index` others ahead of it."""
    size, at = ring_size(run.length), run.head[lane] + index
    return trunks.slots[run.base + lane * size + (at if at < size else at - size)]


@inlined
def cell_of(trunks: TrunkArrays, run: Record, lane: int, index: int) -> int:
    due = int(slot_in(trunks, run, lane, index).stamp)
    return max(due - run.clock, index // BELTS_A_LANE)


@inner
def count_nearer(trunks: TrunkArrays, run: Record, lane: int, cell: int) -> int:
    """How many of a lane's shapes stand nearer to its end than a cell."""
    low, high = 0, min(run.count[lane], cell * BELTS_A_LANE)
    while low < high:
        middle = (low + high) >> 1
        if cell_of(trunks, run, lane, middle) < cell:
            low = middle + 1
        else:
            high = middle
    return low


@inlined
def ready_in(trunks: TrunkArrays, run: Record, lane: int) -> int:
    """How many may leave a lane in the coming stride."""
    ready = min(run.count[lane], BELTS_A_LANE)
    while ready and slot_in(trunks, run, lane, ready - 1).stamp > run.clock:
        ready -= 1
    return int(ready)


@inlined
def room_in(trunks: TrunkArrays, run: Record, lane: int) -> int:
    """How many may enter. Only a queue, or an edit, can leave any standing in the mouth."""
    count, waiting = run.count[lane], 0
    while waiting < min(count, BELTS_A_LANE):
        if cell_of(trunks, run, lane, count - 1 - waiting) < run.length:
            break
        waiting += 1
    return BELTS_A_LANE - waiting


@inlined
def measure(trunks: TrunkArrays, run: Record) -> None:
    """Count what may leave and enter each lane, before anything moves."""
    run.entries[run.clock % MEASURED_STRIDES] = run.exits[run.clock % MEASURED_STRIDES] = 0
    for lane in range(LANES):
        run.ready[lane], run.room[lane] = ready_in(trunks, run, lane), room_in(trunks, run, lane)
        run.left_before[lane], run.left[lane] = run.left[lane], 0


@inlined
def enter(trunks: TrunkArrays, run: Record, lane: int, shape: Shape) -> None:
    _store(trunks, run, lane, shape, run.length)
    run.room[lane] -= 1
    run.entries[run.clock % MEASURED_STRIDES] += 1


@inlined
def leave(trunks: TrunkArrays, run: Record, lane: int) -> Shape:
    shape = shape_in(slot_in(trunks, run, lane, 0))
    run.head[lane] = run.head[lane] + 1 if run.head[lane] + 1 < ring_size(run.length) else 0
    run.count[lane] -= 1
    run.ready[lane] -= 1
    run.left[lane] += 1
    run.exits[run.clock % MEASURED_STRIDES] += 1
    return shape


@inlined
def lay(trunks: TrunkArrays, run: Record, lane: int, shape: Shape, cell: int) -> bool:
    """Put a shape behind those already laid, as near its cell as fits. False if it cannot."""
    count = run.count[lane]
    if count:
        cell = max(cell, cell_of(trunks, run, lane, count - 1))
    if count >= BELTS_A_LANE:
        cell = max(cell, cell_of(trunks, run, lane, count - BELTS_A_LANE) + 1)
    if cell <= run.length:
        _store(trunks, run, lane, shape, cell)
    return bool(cell <= run.length)


@inlined
def _store(trunks: TrunkArrays, run: Record, lane: int, shape: Shape, cell: int) -> None:
    slot = slot_in(trunks, run, lane, run.count[lane])
    slot.low, slot.high, slot.stamp = shape[0], shape[1], run.clock + cell
    run.count[lane] += 1
