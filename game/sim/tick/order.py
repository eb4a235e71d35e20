"""A cluster's update order: a list of blocks of seats, in which any two nodes compare at once."""

from game.catalog.kind import Behaviour
from game.kernels import Ints, Record, inlined, inner
from game.sim.tick.lanes import wake
from game.sim.tick.live import BLOCKS, CLUSTERS, NEVER, NODES, SEATS, LiveArrays
from game.world.table import append, each, give_back, take

_SPACING = 1 << 20
_SPLIT_PACE = 64
"""A cluster waits a tick for this many nodes after an edit before it is searched for splits."""


@inner
def cluster_of(live: LiveArrays, node: int) -> int:
    """0 for a node that has no seat."""
    return int(live.blocks[live.nodes[node].seat // SEATS].cluster)


@inner
def position(live: LiveArrays, node: int) -> int:
    seat = live.nodes[node].seat
    return int(live.blocks[seat // SEATS].label + seat % SEATS)


@inner
def node_from(live: LiveArrays, seat: int, step: int) -> int:
    """The nearest node past a seat, forwards for a step of 1 and backwards for -1; or 0."""
    number, index = seat // SEATS, seat % SEATS + step
    while number:
        block = live.blocks[number]
        while 0 <= index < SEATS:
            if block.node[index]:
                return int(block.node[index])
            index += step
        number, index = (block.next, 0) if step > 0 else (block.previous, SEATS - 1)
    return 0


@inner
def last_node(live: LiveArrays, cluster: Record) -> int:
    seat = cluster.last * SEATS + SEATS - 1
    return int(live.blocks[cluster.last].node[SEATS - 1] or node_from(live, seat, -1))


@inner
def new_cluster(live: LiveArrays, time: int) -> int:
    number = take(live.clusters, live.free_lists[CLUSTERS], 1)
    live.clusters[number].time = time
    return number


@inner
def list_cluster(live: LiveArrays, number: int, clusters: Ints) -> None:
    """Add a cluster to a list, once. Whoever reads the list clears `listed`."""
    if number and not live.clusters[number].listed:
        live.clusters[number].listed = 1
        append(clusters, number)


@inner
def loosen(live: LiveArrays, node: int, remove: bool, now: int) -> None:
    """Note that a node's cluster may have come apart, and remove the node if asked."""
    number = cluster_of(live, node)
    cluster = live.clusters[number]
    cluster.split_at = now + cluster.size // _SPLIT_PACE
    if remove:
        unseat(live, node)
        give_back(live.nodes, live.free_lists[NODES], node, 1)
        if not cluster.size:
            give_back(live.clusters, live.free_lists[CLUSTERS], number, 1)


@inner
def new_node(live: LiveArrays, nodes: Ints, behaviour: int, inlets: int, ports: int) -> int:
    number = take(live.nodes, live.free_lists[NODES], 1)
    node = live.nodes[number]
    node.behaviour, node.inlets, node.ports = behaviour, inlets, ports
    append(nodes, number)
    return number


@inner
def unseat(live: LiveArrays, node: int) -> None:
    seat = live.nodes[node].seat
    live.nodes[node].seat = 0
    block = live.blocks[seat // SEATS]
    block.node[seat % SEATS], block.wake[seat % SEATS] = 0, NEVER
    block.count -= 1
    cluster = live.clusters[block.cluster]
    cluster.size -= 1
    _count_circuit(live, block, node, -1)
    if not block.count:
        _join(live, cluster, block.previous, block.next)
        give_back(live.blocks, live.free_lists[BLOCKS], seat // SEATS, 1)


@inner
def seat_after(live: LiveArrays, number: int, anchor: int, run: Ints) -> None:
    """Seat a list of nodes straight after `anchor`, or first in the cluster if that is 0.

    The nodes behind the anchor in its block are seated anew: the list needs room for them.
    """
    cluster = live.clusters[number]
    block, index = live.nodes[anchor].seat // SEATS, live.nodes[anchor].seat % SEATS + 1
    fresh = run[0]
    for behind in range(index, SEATS if anchor else 0):
        if live.blocks[block].node[behind]:
            append(run, live.blocks[block].node[behind])
            unseat(live, run[run[0]])
    # If they do not all fit, those behind start a block, which leaves room for the next edit.
    split = fresh + 1 if index + run[0] > SEATS else 0
    previous, added = block, 0
    for at in each(run):
        if not block or index == SEATS or at == split:
            block, index, added = _add_block(live, number, block), 0, added + 1
        live.blocks[block].node[index] = run[at]
        live.blocks[block].count += 1
        _count_circuit(live, live.blocks[block], run[at], 1)
        live.nodes[run[at]].seat = block * SEATS + index
        wake(live, run[at], cluster.time)
        index += 1
    cluster.size += run[0]
    if added:
        _label(live, cluster, previous, live.blocks[block].next, added)


@inner
def merge(live: LiveArrays, earlier: int, later: int) -> None:
    """Make one cluster of two that are at the same tick, at the cost of the smaller."""
    if earlier == later:
        return
    one, two = live.clusters[earlier], live.clusters[later]
    forwards = one.size >= two.size
    kept, lost = (earlier, later) if forwards else (later, earlier)
    block = two.first if forwards else one.last
    label = live.blocks[one.last if forwards else two.first].label
    while block:
        moving = live.blocks[block]
        label += _SPACING if forwards else -_SPACING
        moving.cluster, moving.label = kept, label
        block = moving.next if forwards else moving.previous
    whole = live.clusters[kept]
    _join(live, whole, one.last, two.first)
    whole.first, whole.last = one.first, two.last
    whole.size, whole.split_at = one.size + two.size, min(one.split_at, two.split_at)
    whole.circuits = one.circuits + two.circuits
    give_back(live.clusters, live.free_lists[CLUSTERS], lost, 1)


@inlined
def _count_circuit(live: LiveArrays, block: Record, node: int, change: int) -> None:
    if live.nodes[node].behaviour == Behaviour.CIRCUIT:
        block.circuits += change
        live.clusters[block.cluster].circuits += change


@inner
def _join(live: LiveArrays, cluster: Record, before: int, after: int) -> None:
    if before:
        live.blocks[before].next = after
    else:
        cluster.first = after
    if after:
        live.blocks[after].previous = before
    else:
        cluster.last = before


@inner
def _add_block(live: LiveArrays, number: int, before: int) -> int:
    cluster = live.clusters[number]
    block = take(live.blocks, live.free_lists[BLOCKS], 1)
    live.blocks[block].cluster = number
    _join(live, cluster, block, live.blocks[before].next if before else cluster.first)
    _join(live, cluster, before, block)
    return block


@inner
def _label(live: LiveArrays, cluster: Record, before: int, after: int, count: int) -> None:
    """Label the `count` blocks between two others, or all blocks if they leave no room."""
    label, step = live.blocks[before].label, _SPACING
    if not before:
        label = live.blocks[after].label - (count + 1) * step
    elif after:
        step = (live.blocks[after].label - label) // (count + 1)
    if step < SEATS:
        before, after, label, step = 0, 0, 0, _SPACING
    block = live.blocks[before].next if before else cluster.first
    while block != after:
        label += step
        live.blocks[block].label = label
        block = live.blocks[block].next
