"""Advances clusters: one pass over the update order for each window of ticks.

Nodes run downstream first, so each sees the room that opened ahead of it in this window. Lanes
within a loop need no order, because room that opens in them is a whole headway away.
"""

from game.kernels import Ints, Record, below, fetch_and_add, inlined, kernel, lowest_bit, prefetch
from game.sim.tick.docks import is_stride
from game.sim.tick.lanes import row_of
from game.sim.tick.ledger import HANDOVERS, Tally, discard
from game.sim.tick.live import NEVER, SEATS, WINDOW, LiveArrays, Wiring
from game.sim.tick.logic import settle_cluster
from game.sim.tick.nodes import visit
from game.sim.tick.repeating import replay_stride, skip_towards

REHEARSE = -1
"""In place of a tick, it runs each resting cluster for one period."""


@kernel
def advance(
    live: LiveArrays, wiring: Wiring, tally: Tally, queue: Ints, cursor: Ints, batch: int, to: int
) -> None:
    """Take batches from the queue of clusters until it is empty. Every worker runs this.

    No lane joins two clusters, so each cluster's rows have one writer at a time. What a resting
    cluster delivers has been counted already, so it is discarded, unless this is a rehearsal.
    """
    start = fetch_and_add(cursor, batch)
    while start < len(queue):
        stop = min(start + batch, len(queue))
        for index in range(start, stop):
            cluster = live.clusters[queue[index]]
            upcoming = live.clusters[queue[min(index + 1, stop - 1)]].first
            goal, before = to, tally.counts[HANDOVERS]
            if to == REHEARSE:
                goal = cluster.time + cluster.period
            elif cluster.period:
                tally.counts[HANDOVERS] += (
                    skip_towards(live, wiring, cluster, to) * cluster.handovers
                )
            while cluster.time < goal:
                if cluster.owes_stride:
                    replay_stride(live, cluster)
                end = min(goal, cluster.time - cluster.time % WINDOW + WINDOW)
                if cluster.circuits:
                    end = min(end, settle_cluster(live, wiring, tally, cluster))
                _run_window(live, tally, cluster, upcoming, end)
                cluster.time = end
                if cluster.period:
                    cluster.owes_stride = cluster.first_dock > 0 and is_stride(end, live.headway)
                    if to != REHEARSE:
                        discard(tally)
            if to == REHEARSE:
                cluster.handovers = tally.counts[HANDOVERS] - before
            elif cluster.owes_stride and to <= live.strode:
                replay_stride(live, cluster)
        start = fetch_and_add(cursor, batch)


@inlined
def _run_window(live: LiveArrays, tally: Tally, cluster: Record, upcoming: int, end: int) -> None:
    """`upcoming` is the first block of the cluster that runs next."""
    number = cluster.first
    while number:
        block = live.blocks[number]
        _fetch(live, block, upcoming, end)
        if block.soonest < end:
            due = below(block.wake, end)
            while due:
                seat = lowest_bit(due)
                node = live.nodes[block.node[seat]]
                block.soonest = NEVER
                block.wake[seat] = visit(live, tally, node, cluster.time, end)
                # It may have woken a node further on in this block.
                due = (below(block.wake, end) if block.soonest < end else due) & -2 << seat
            soonest = NEVER
            for seat in range(SEATS):
                soonest = min(soonest, block.wake[seat])
            block.soonest = soonest
        number = block.next


@inlined
def _fetch(live: LiveArrays, block: Record, upcoming: int, end: int) -> None:
    """A node leads to its lanes, and they to their slots. Each of the next three blocks has one
    of those steps loaded side by side, where a visit would wait for one miss after another."""
    first = live.blocks[block.next or upcoming]
    second = live.blocks[first.next or upcoming]
    third = live.blocks[second.next or upcoming]
    fourth = live.blocks[third.next or upcoming]
    for seat in (-4, 4, 12):
        prefetch(fourth.wake, seat)
    prefetch(fourth.node, 8)
    due = _due(third, end)
    while due:
        prefetch(live.nodes, third.node[lowest_bit(due)])
        due &= due - 1
    due = _due(second, end)
    while due:
        for number in live.nodes[second.node[lowest_bit(due)]].lanes:
            prefetch(live.lanes, number)
        due &= due - 1
    due = _due(first, end)
    while due:
        node = live.nodes[first.node[lowest_bit(due)]]
        for port in range(node.ports):
            lane = live.lanes[node.lanes[port]]
            is_inlet = port < node.inlets
            prefetch(live.slots, row_of(lane, 0 if is_inlet else lane.count))
            if is_inlet:
                prefetch(live.slots, row_of(lane, 1))
                prefetch(live.nodes, lane.producer)
        due &= due - 1


@inlined
def _due(block: Record, end: int) -> int:
    return below(block.wake, end) if block.soonest < end else 0
