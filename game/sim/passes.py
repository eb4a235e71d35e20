"""Advances clusters: one pass over the update order for each window of ticks.

Nodes run downstream first, so each sees the room that opened ahead of it in this window. Lanes
within a loop need no order, because room that opens in them is a whole headway away.
"""

from game.kernels import Ints, Record, fetch_and_add, inlined, kernel, prefetch
from game.sim.flow import NEVER, SEATS, WINDOW, Flow, Wiring
from game.sim.lanes import row_of
from game.sim.ledger import Tally
from game.sim.nodes import visit
from game.sim.wires.logic import settle_cluster


@kernel
def advance(
    flow: Flow, wiring: Wiring, tally: Tally, queue: Ints, cursor: Ints, batch: int, to: int
) -> None:
    """Take batches from the queue of clusters until it is empty. Every worker runs this.

    No lane joins two clusters, so each cluster's rows have one writer at a time.
    """
    start = fetch_and_add(cursor, batch)
    while start < len(queue):
        for index in range(start, min(start + batch, len(queue))):
            cluster = flow.clusters[queue[index]]
            while cluster.time < to:
                end = min(to, cluster.time - cluster.time % WINDOW + WINDOW)
                if cluster.circuits:
                    end = min(end, settle_cluster(flow, wiring, tally, cluster))
                _run_window(flow, tally, cluster, end)
                cluster.time = end
        start = fetch_and_add(cursor, batch)


@inlined
def _run_window(flow: Flow, tally: Tally, cluster: Record, end: int) -> None:
    number = cluster.first
    while number:
        block = flow.blocks[number]
        if block.soonest < end:
            _fetch(flow, block, end)
            for seat in range(SEATS):
                if block.wake[seat] < end:
                    node = flow.nodes[block.node[seat]]
                    block.wake[seat] = visit(flow, tally, node, cluster.time, end)
            soonest = NEVER
            for seat in range(SEATS):
                soonest = min(soonest, block.wake[seat])
            block.soonest = soonest
        number = block.next


@inlined
def _fetch(flow: Flow, block: Record, end: int) -> None:
    """Load what a block's due nodes will touch side by side, not one cache miss after another."""
    following = flow.blocks[block.next]
    prefetch(flow.blocks, following.next)
    for seat in range(SEATS):
        if following.wake[seat] < end:
            prefetch(flow.nodes, following.node[seat])
    for seat in range(SEATS):
        if block.wake[seat] < end:
            for number in flow.nodes[block.node[seat]].lanes:
                prefetch(flow.lanes, number)
    for seat in range(SEATS):
        if block.wake[seat] < end:
            for number in flow.nodes[block.node[seat]].lanes:
                lane = flow.lanes[number]
                prefetch(flow.slots, lane.base + lane.head)
                prefetch(flow.slots, row_of(lane, lane.count))
