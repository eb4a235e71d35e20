"""Visits all that lies upstream of some streams, in slices, and works each out after its inputs."""

from typing import NamedTuple

import numpy as np

from game.kernels import Ints, Records, inner, kernel
from game.sim.query.ahead.streams import (
    MORE,
    MOST_FIXED_INPUTS,
    STREAM,
    Plant,
    list_inputs,
    work_out,
)
from game.world.table import append, new_list

_UNKNOWN = 1
"""The row of every stream that there is no room for. Row 0 carries nothing."""
_USED, _WORKED, _LOOP, _CHANGED = range(4)
"""The rows taken, how many of `order` are worked out, the first of those that a loop feeds or 0,
and whether any has changed in this round."""


class Walk(NamedTuple):
    rows: Records
    slots: Ints
    """A hash table of the rows, by stream."""
    edges: Ints
    """A list of inputs. Each is a stream until it has been visited, and then a row."""
    path: Ints
    order: Ints
    """A list of the rows, each after those that it is made from, but for loops."""
    counts: Ints


def new_walk(rows: int) -> Walk:
    """`rows` is a power of two. Those that are never used cost no memory."""
    lists = new_list(4 * rows), new_list(rows), new_list(rows)
    walk = Walk(np.empty(rows, STREAM), np.empty(2 * rows, np.int32), *lists, np.empty(4, np.int64))
    walk.rows[:2] = np.zeros(2, STREAM)
    walk.rows["doubts"][_UNKNOWN] = MORE
    restart(walk)
    return walk


def restart(walk: Walk) -> None:
    walk.slots[:] = walk.edges[0] = walk.path[0] = walk.order[0] = 0
    walk.counts[:] = 2, 0, 0, 0


@kernel
def advance(plant: Plant, walk: Walk, streams: Ints, found: Ints, steps: int) -> bool:
    """Give each stream's row, if about so many steps are enough. Otherwise it can be called again.

    What an earlier call left half done is finished first, so every row that is found is final.
    """
    at = 0
    while steps > 0:
        if walk.path[0]:
            steps -= _visit_next(plant, walk)
        elif walk.counts[_WORKED] < walk.order[0]:
            steps -= _work_next(plant, walk)
        elif at == len(streams):
            return True
        else:
            found[at], cost = _row_of(plant, walk, streams[at])
            at, steps = at + 1, steps - cost
    return False


@inner
def _row_of(plant: Plant, walk: Walk, stream: int) -> tuple[int, int]:
    """Its row and the steps that it took. A stream that is new is put on the path."""
    slot = (stream * 0x9E3779B1 >> 12) & len(walk.slots) - 1
    while walk.slots[slot] and walk.rows[walk.slots[slot]].stream != stream:
        slot = slot + 1 & len(walk.slots) - 1
    if walk.slots[slot] or not stream:
        return walk.slots[slot], 0
    number = walk.counts[_USED]
    if number == len(walk.rows) or walk.edges[0] + MOST_FIXED_INPUTS >= len(walk.edges):
        return _UNKNOWN, 0
    walk.counts[_USED], walk.slots[slot], walk.rows[number] = number + 1, number, walk.rows[0]
    row = walk.rows[number]
    row.stream, row.is_open = stream, 1
    row.first = row.next = walk.edges[0] + 1
    steps = list_inputs(plant, row, walk.edges)
    row.stop = walk.edges[0] + 1
    append(walk.path, number)
    return number, steps


@inner
def _visit_next(plant: Plant, walk: Walk) -> int:
    number = walk.path[walk.path[0]]
    row = walk.rows[number]
    if row.next == row.stop:
        row.is_open = 0
        walk.path[0] -= 1
        append(walk.order, number)
        return 1
    used = walk.counts[_USED]
    source, steps = _row_of(plant, walk, walk.edges[row.next])
    walk.edges[row.next] = source
    row.next += 1
    if source < used and walk.rows[source].is_open and not walk.counts[_LOOP]:
        walk.counts[_LOOP] = walk.order[0] + 1
    return 1 + steps


@inner
def _work_next(plant: Plant, walk: Walk) -> int:
    counts = walk.counts
    counts[_WORKED] += 1
    row = walk.rows[walk.order[counts[_WORKED]]]
    before = row.count, row.doubts
    work_out(plant, walk.rows, row, walk.edges[row.first : row.stop])
    counts[_CHANGED] |= before != (row.count, row.doubts)
    if counts[_WORKED] == walk.order[0]:
        if counts[_LOOP] and counts[_CHANGED]:
            counts[_WORKED] = counts[_LOOP] - 1
        else:
            counts[_LOOP] = 0
        counts[_CHANGED] = 0
    return int(1 + row.stop - row.first + row.count)
