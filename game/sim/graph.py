"""Repairs the update graph after an edit: clusters, order and loops.

Between edits, a lane's consumer is seated before its producer unless both are in one loop, and
the nodes of a loop are seated together. A new lane that breaks this, a new node, or a loop that
lost a lane gives *roots*, and a *bound*: the earliest seat that is involved. Everything that the
roots feed without passing the bound is sorted by Tarjan's algorithm, which finds the loops as it
goes, and moved to just before the bound. Whatever those nodes feed is then before them, whatever
feeds them is still after them, and the rest of the cluster is never visited.
"""

from typing import NamedTuple

from game.kernels import Ints, Record, inner, kernel
from game.sim.flow import NEVER, Flow
from game.sim.lanes import wake
from game.sim.order import (
    cluster_of,
    last_node,
    list_cluster,
    merge,
    new_cluster,
    node_from,
    position,
    seat_after,
    unseat,
)
from game.world.table import append, each


class Repair(NamedTuple):
    """Lists: what an edit made, then room to work."""

    lanes: Ints
    nodes: Ints
    """New nodes, which have no seat yet, and the nodes of loops that lost a lane."""
    clusters: Ints
    path: Ints
    undecided: Ints
    sorted: Ints


@kernel
def repair(flow: Flow, work: Repair, now: int) -> None:
    _join_clusters(flow, work, now)
    for at in each(work.nodes):
        node = flow.nodes[work.nodes[at]]
        home, node.reach = node.reach, 0
        if node.seat:
            _lower_bound(flow, work.nodes[at])
            _add_root(flow, work, cluster_of(flow, work.nodes[at]), work.nodes[at])
        else:
            _add_root(flow, work, cluster_of(flow, home) if home > 0 else -home, work.nodes[at])
    for at in each(work.lanes):
        lane = flow.lanes[work.lanes[at]]
        if _out_of_order(flow, lane):
            _lower_bound(flow, lane.producer)
            _add_root(flow, work, cluster_of(flow, lane.producer), lane.consumer)
    for at in each(work.clusters):
        _resort(flow, work, work.clusters[at])
    for at in each(work.lanes):
        lane = flow.lanes[work.lanes[at]]
        _set_capacity(flow, lane)
        wake(flow, lane.producer, now)
        wake(flow, lane.consumer, now)


@inner
def far_end(flow: Flow, node: Record, port: int) -> int:
    """The node at the other end of a connector's lane, or 0."""
    lane = flow.lanes[node.lanes[port]]
    return int(lane.producer if port < node.inlets else lane.consumer)


@inner
def _join_clusters(flow: Flow, work: Repair, now: int) -> None:
    """Merge the clusters that new lanes and nodes connect, the downstream one first."""
    for at in each(work.lanes):
        lane = flow.lanes[work.lanes[at]]
        downstream, upstream = cluster_of(flow, lane.consumer), cluster_of(flow, lane.producer)
        if downstream and upstream:
            merge(flow, downstream, upstream)
    for at in each(work.nodes):
        node = flow.nodes[work.nodes[at]]
        if not node.seat and not node.reach:
            _find_home(flow, work.path, work.nodes[at], now)


@inner
def _find_home(flow: Flow, group: Ints, start: int, now: int) -> None:
    """Note in `reach` where a connected group of new nodes belongs.

    That is a seated neighbour, whose cluster may yet be merged, or minus a fresh cluster.
    """
    group[0], at, home = 0, 0, 0
    append(group, start)
    flow.nodes[start].reach = 1
    while at < group[0]:
        at += 1
        node = flow.nodes[group[at]]
        for port in range(node.ports):
            other = far_end(flow, node, port)
            if flow.nodes[other].seat:
                home = home or other
                own, theirs = cluster_of(flow, home), cluster_of(flow, other)
                feeds_us = port < node.inlets
                merge(flow, own if feeds_us else theirs, theirs if feeds_us else own)
            elif other and not flow.nodes[other].reach:
                flow.nodes[other].reach = 1
                append(group, other)
    home = home or -new_cluster(flow, now)
    for at in each(group):
        flow.nodes[group[at]].reach = home
    group[0] = 0


@inner
def _in_loop(flow: Flow, lane: Record) -> bool:
    loop = flow.nodes[lane.producer].loop
    return bool(lane.producer == lane.consumer or (loop and loop == flow.nodes[lane.consumer].loop))


@inner
def _out_of_order(flow: Flow, lane: Record) -> bool:
    if not flow.nodes[lane.producer].seat or not lane.consumer or _in_loop(flow, lane):
        return False
    unseated = not flow.nodes[lane.consumer].seat
    return unseated or position(flow, lane.consumer) > position(flow, lane.producer)


@inner
def _set_capacity(flow: Flow, lane: Record) -> None:
    if lane.producer and lane.consumer:
        lane.capacity = lane.length + _in_loop(flow, lane)


@inner
def _lower_bound(flow: Flow, node: int) -> None:
    first = flow.nodes[node].loop or node
    cluster = flow.clusters[cluster_of(flow, node)]
    if not cluster.bound or position(flow, first) < position(flow, cluster.bound):
        cluster.bound = first


@inner
def _add_root(flow: Flow, work: Repair, number: int, root: int) -> None:
    """A cluster's roots are chained from its `next`."""
    node, cluster = flow.nodes[root], flow.clusters[number]
    if not node.queued:
        node.queued, node.next, cluster.next = 1, cluster.next, root
        list_cluster(flow, number, work.clusters)


@inner
def _resort(flow: Flow, work: Repair, number: int) -> None:
    cluster = flow.clusters[number]
    if cluster.bound:
        limit = position(flow, cluster.bound)
        anchor = node_from(flow, flow.nodes[cluster.bound].seat, -1)
    else:
        limit, anchor = NEVER, last_node(flow, cluster)
    work.sorted[0] = 0
    while cluster.next:
        root = cluster.next
        node = flow.nodes[root]
        cluster.next, node.next, node.queued = node.next, 0, 0
        if not node.mark:
            _sort_from(flow, work, root, limit)
    cluster.bound = cluster.listed = 0
    for at in each(work.sorted):
        node = flow.nodes[work.sorted[at]]
        node.mark = node.reach = 0
        if node.seat:
            unseat(flow, work.sorted[at])
        for port in range(node.inlets, node.ports):
            _set_capacity(flow, flow.lanes[node.lanes[port]])
    seat_after(flow, number, anchor, work.sorted)


@inner
def _sort_from(flow: Flow, work: Repair, root: int, limit: int) -> None:
    """Tarjan's algorithm. `mark` is a node's place among the undecided, or -1 once sorted."""
    entering = root
    while entering or work.path[0]:
        if entering:
            append(work.path, entering)
            append(work.undecided, entering)
            fresh = flow.nodes[entering]
            fresh.mark = fresh.reach = work.undecided[0]
            fresh.cursor, entering = fresh.inlets, 0
        node = flow.nodes[work.path[work.path[0]]]
        if node.cursor < node.ports:
            number = far_end(flow, node, node.cursor)
            other = flow.nodes[number]
            if number and not other.mark and (not other.seat or position(flow, number) >= limit):
                entering = number
                continue
            if other.mark > 0:
                node.reach = min(node.reach, other.reach)
            node.cursor += 1
        else:
            work.path[0] -= 1
            if node.reach == node.mark:
                _close_loop(flow, work, node.mark)


@inner
def _close_loop(flow: Flow, work: Repair, start: int) -> None:
    """The undecided nodes from `start` on are one loop, or a single node."""
    top = work.undecided[0]
    for at in range(top, start - 1, -1):
        node = flow.nodes[work.undecided[at]]
        node.mark, node.loop = -1, work.undecided[top] if top > start else 0
        append(work.sorted, work.undecided[at])
    work.undecided[0] = start - 1
