"""A cluster's update order: a list of blocks of seats, in which any two nodes compare at once."""

from game.catalog.kind import Behaviour
from game.kernels import Ints, Record, inlined, inner
from game.sim.flow import BLOCKS, CLUSTERS, NEVER, SEATS, Flow
from game.sim.lanes import wake
from game.world.table import append, each, give_back, take

_SPACING = 1 << 20


@inner
def cluster_of(flow: Flow, node: int) -> int:
    """0 for a node that has no seat."""
    return int(flow.blocks[flow.nodes[node].seat // SEATS].cluster)


@inner
def position(flow: Flow, node: int) -> int:
    seat = flow.nodes[node].seat
    return int(flow.blocks[seat // SEATS].label + seat % SEATS)


@inner
def node_from(flow: Flow, seat: int, step: int) -> int:
    """The nearest node past a seat, forwards for a step of 1 and backwards for -1; or 0."""
    number, index = seat // SEATS, seat % SEATS + step
    while number:
        block = flow.blocks[number]
        while 0 <= index < SEATS:
            if block.node[index]:
                return int(block.node[index])
            index += step
        number, index = (block.next, 0) if step > 0 else (block.previous, SEATS - 1)
    return 0


@inner
def last_node(flow: Flow, cluster: Record) -> int:
    seat = cluster.last * SEATS + SEATS - 1
    return int(flow.blocks[cluster.last].node[SEATS - 1] or node_from(flow, seat, -1))


@inner
def new_cluster(flow: Flow, time: int) -> int:
    number = take(flow.clusters, flow.books[CLUSTERS], 1)
    flow.clusters[number].time = time
    return number


@inner
def list_cluster(flow: Flow, number: int, clusters: Ints) -> None:
    """Add a cluster to a list, once. Whoever reads the list clears `listed`."""
    if number and not flow.clusters[number].listed:
        flow.clusters[number].listed = 1
        append(clusters, number)


@inner
def unseat(flow: Flow, node: int) -> None:
    seat = flow.nodes[node].seat
    flow.nodes[node].seat = 0
    block = flow.blocks[seat // SEATS]
    block.node[seat % SEATS], block.wake[seat % SEATS] = 0, NEVER
    block.count -= 1
    cluster = flow.clusters[block.cluster]
    cluster.size -= 1
    _count_circuit(flow, block, node, -1)
    if not block.count:
        _join(flow, cluster, block.previous, block.next)
        give_back(flow.blocks, flow.books[BLOCKS], seat // SEATS, 1)


@inner
def seat_after(flow: Flow, number: int, anchor: int, run: Ints) -> None:
    """Seat a list of nodes straight after `anchor`, or first in the cluster if that is 0.

    The nodes behind the anchor in its block are seated anew: the list needs room for them.
    """
    cluster = flow.clusters[number]
    block, index = flow.nodes[anchor].seat // SEATS, flow.nodes[anchor].seat % SEATS + 1
    fresh = run[0]
    for behind in range(index, SEATS if anchor else 0):
        if flow.blocks[block].node[behind]:
            append(run, flow.blocks[block].node[behind])
            unseat(flow, run[run[0]])
    # If they do not all fit, those behind start a block, which leaves room for the next edit.
    split = fresh + 1 if index + run[0] > SEATS else 0
    previous, added = block, 0
    for at in each(run):
        if not block or index == SEATS or at == split:
            block, index, added = _add_block(flow, number, block), 0, added + 1
        flow.blocks[block].node[index] = run[at]
        flow.blocks[block].count += 1
        _count_circuit(flow, flow.blocks[block], run[at], 1)
        flow.nodes[run[at]].seat = block * SEATS + index
        wake(flow, run[at], cluster.time)
        index += 1
    cluster.size += run[0]
    if added:
        _label(flow, cluster, previous, flow.blocks[block].next, added)


@inner
def merge(flow: Flow, earlier: int, later: int) -> None:
    """Make one cluster of two that are at the same tick, at the cost of the smaller."""
    if earlier == later:
        return
    one, two = flow.clusters[earlier], flow.clusters[later]
    forwards = one.size >= two.size
    kept, lost = (earlier, later) if forwards else (later, earlier)
    block = two.first if forwards else one.last
    label = flow.blocks[one.last if forwards else two.first].label
    while block:
        moving = flow.blocks[block]
        label += _SPACING if forwards else -_SPACING
        moving.cluster, moving.label = kept, label
        block = moving.next if forwards else moving.previous
    whole = flow.clusters[kept]
    _join(flow, whole, one.last, two.first)
    whole.first, whole.last = one.first, two.last
    whole.size, whole.split_at = one.size + two.size, min(one.split_at, two.split_at)
    whole.circuits = one.circuits + two.circuits
    give_back(flow.clusters, flow.books[CLUSTERS], lost, 1)


@inlined
def _count_circuit(flow: Flow, block: Record, node: int, change: int) -> None:
    if flow.nodes[node].behaviour == Behaviour.CIRCUIT:
        block.circuits += change
        flow.clusters[block.cluster].circuits += change


@inner
def _join(flow: Flow, cluster: Record, before: int, after: int) -> None:
    if before:
        flow.blocks[before].next = after
    else:
        cluster.first = after
    if after:
        flow.blocks[after].previous = before
    else:
        cluster.last = before


@inner
def _add_block(flow: Flow, number: int, before: int) -> int:
    cluster = flow.clusters[number]
    block = take(flow.blocks, flow.books[BLOCKS], 1)
    flow.blocks[block].cluster = number
    _join(flow, cluster, block, flow.blocks[before].next if before else cluster.first)
    _join(flow, cluster, before, block)
    return block


@inner
def _label(flow: Flow, cluster: Record, before: int, after: int, count: int) -> None:
    """Label the `count` blocks between two others, or all blocks if they leave no room."""
    label, step = flow.blocks[before].label, _SPACING
    if not before:
        label = flow.blocks[after].label - (count + 1) * step
    elif after:
        step = (flow.blocks[after].label - label) // (count + 1)
    if step < SEATS:
        before, after, label, step = 0, 0, 0, _SPACING
    block = flow.blocks[before].next if before else cluster.first
    while block != after:
        label += step
        flow.blocks[block].label = label
        block = flow.blocks[block].next
