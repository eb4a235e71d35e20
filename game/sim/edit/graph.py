"""Repairs the update graph after an edit: clusters, order and loops.

Between edits, a lane's consumer is seated before its producer unless both are in one loop, and
the nodes of a loop are seated together. A new lane that breaks this, a new node, or a loop that
lost a lane gives *roots*, and a *bound*: the earliest seat that is involved. Everything that the
roots feed without passing the bound is sorted by Tarjan's algorithm, which finds the loops as it
goes, and moved to just before the bound. Whatever those nodes feed is then before them, whatever
feeds them is still after them, and the rest of the cluster is never visited. What stays in a loop
that was there before keeps its seats, and the rest is moved round it to the same effect.
"""

from typing import NamedTuple

from game.kernels import Ints, Record, inlined, inner, kernel, prefetch
from game.sim.tick.lanes import wake
from game.sim.tick.live import NEVER, LiveArrays
from game.sim.tick.order import (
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
    """New nodes, which have no seat yet, and each node of a loop whose inlet was cut."""
    clusters: Ints
    path: Ints
    cursors: Ints
    """For each node on the path, the connector to follow next."""
    undecided: Ints
    sorted: Ints


@kernel
def repair(live: LiveArrays, work: Repair, now: int) -> None:
    _join_clusters(live, work, now)
    for at in each(work.nodes):
        node = live.nodes[work.nodes[at]]
        home, node.reach = node.reach, 0
        if node.seat:
            _lower_bound(live, work.nodes[at])
            _add_root(live, work, cluster_of(live, work.nodes[at]), work.nodes[at])
        else:
            _add_root(live, work, cluster_of(live, home) if home > 0 else -home, work.nodes[at])
    for at in each(work.lanes):
        lane = live.lanes[work.lanes[at]]
        if _out_of_order(live, lane):
            _lower_bound(live, lane.producer)
            _add_root(live, work, cluster_of(live, lane.producer), lane.consumer)
    for at in each(work.clusters):
        _resort(live, work, work.clusters[at])
    for at in each(work.lanes):
        lane = live.lanes[work.lanes[at]]
        _set_capacity(live, lane)
        wake(live, lane.producer, now)
        wake(live, lane.consumer, now)


@inner
def far_end(live: LiveArrays, node: Record, port: int) -> int:
    """The node at the other end of a connector's lane, or 0."""
    lane = live.lanes[node.lanes[port]]
    return int(lane.producer if port < node.inlets else lane.consumer)


@inner
def _join_clusters(live: LiveArrays, work: Repair, now: int) -> None:
    """Merge the clusters that new lanes and nodes connect, the downstream one first."""
    for at in each(work.lanes):
        lane = live.lanes[work.lanes[at]]
        downstream, upstream = cluster_of(live, lane.consumer), cluster_of(live, lane.producer)
        if downstream and upstream:
            merge(live, downstream, upstream)
    for at in each(work.nodes):
        node = live.nodes[work.nodes[at]]
        if not node.seat and not node.reach:
            _find_home(live, work.path, work.nodes[at], now)


@inner
def _find_home(live: LiveArrays, group: Ints, start: int, now: int) -> None:
    """Note in `reach` where a connected group of new nodes belongs.

    That is a seated neighbour, whose cluster may yet be merged, or minus a fresh cluster.
    """
    group[0], at, home = 0, 0, 0
    append(group, start)
    live.nodes[start].reach = 1
    while at < group[0]:
        at += 1
        node = live.nodes[group[at]]
        for port in range(node.ports):
            other = far_end(live, node, port)
            if live.nodes[other].seat:
                home = home or other
                own, theirs = cluster_of(live, home), cluster_of(live, other)
                feeds_us = port < node.inlets
                merge(live, own if feeds_us else theirs, theirs if feeds_us else own)
            elif other and not live.nodes[other].reach:
                live.nodes[other].reach = 1
                append(group, other)
    home = home or -new_cluster(live, now)
    for at in each(group):
        live.nodes[group[at]].reach = home
    group[0] = 0


@inner
def _in_loop(live: LiveArrays, lane: Record) -> bool:
    loop = live.nodes[lane.producer].loop
    return bool(lane.producer == lane.consumer or (loop and loop == live.nodes[lane.consumer].loop))


@inner
def _out_of_order(live: LiveArrays, lane: Record) -> bool:
    if not live.nodes[lane.producer].seat or not lane.consumer or _in_loop(live, lane):
        return False
    unseated = not live.nodes[lane.consumer].seat
    return unseated or position(live, lane.consumer) > position(live, lane.producer)


@inner
def _set_capacity(live: LiveArrays, lane: Record) -> None:
    if lane.producer and lane.consumer:
        lane.capacity = lane.length + _in_loop(live, lane)


@inner
def _lower_bound(live: LiveArrays, node: int) -> None:
    first = live.nodes[node].loop or node
    cluster = live.clusters[cluster_of(live, node)]
    if not cluster.bound or position(live, first) < position(live, cluster.bound):
        cluster.bound = first


@inner
def _add_root(live: LiveArrays, work: Repair, number: int, root: int) -> None:
    """A cluster's roots are chained from its `next`."""
    node, cluster = live.nodes[root], live.clusters[number]
    if not node.queued:
        node.queued, node.next, cluster.next = 1, cluster.next, root
        list_cluster(live, number, work.clusters)


@inner
def _resort(live: LiveArrays, work: Repair, number: int) -> None:
    cluster = live.clusters[number]
    if cluster.bound:
        limit = position(live, cluster.bound)
        anchor = node_from(live, live.nodes[cluster.bound].seat, -1)
    else:
        limit, anchor = NEVER, last_node(live, cluster)
    work.sorted[0], largest = 0, (0, 0)
    while cluster.next:
        root = cluster.next
        node = live.nodes[root]
        cluster.next, node.next, node.queued = node.next, 0, 0
        if not node.mark:
            found = _sort_from(live, work, root, limit)
            largest = found if found[1] > largest[1] else largest
    kept = _loop_to_keep(live, work, cluster.bound, largest[0], largest[1])
    cluster.bound = cluster.listed = 0
    before, after, last = work.undecided, work.cursors, 0
    own, latest, after[0] = live.nodes[kept].reach if kept else -1, -NEVER, 0
    for at in each(work.sorted):
        moved = work.sorted[at]
        node = live.nodes[moved]
        loop, node.mark, node.reach = kept if node.reach == own else node.reach, 0, 0
        if kept and loop == kept == node.loop:
            if position(live, moved) > latest:
                last, latest = moved, position(live, moved)
        else:
            node.loop = loop
            append(after if kept and at >= largest[0] else before, moved)
    for at in each(work.path):
        append(after, work.path[at])
    work.path[0] = 0
    for listed in (before, after):
        for at in each(listed):
            _lift(live, listed[at], cluster.time)
    seat_after(live, number, anchor, before)
    if after[0]:
        seat_after(live, number, last, after)
    before[0] = 0


@inner
def _loop_to_keep(live: LiveArrays, work: Repair, bound: int, start: int, size: int) -> int:
    """The old loop that the largest new one goes on from, or 0. That one has a place and a size
    among the sorted. The unsorted nodes between the bound and the old loop are left in `path`."""
    member = live.nodes[work.sorted[start + size // 2] if size > 1 else 0]
    loop, number = member.loop, bound
    if not loop or live.nodes[loop].reach != member.reach:
        return 0
    for _ in range(size):
        if number == loop:
            return int(loop)
        if not live.nodes[number].mark:
            append(work.path, number)
        number = node_from(live, live.nodes[number].seat, 1)
    work.path[0] = 0
    return 0


@inner
def _lift(live: LiveArrays, number: int, now: int) -> None:
    """Take a node from its seat. Its lanes may have joined or left a loop."""
    node = live.nodes[number]
    if node.seat:
        unseat(live, number)
    for port in range(node.ports):
        lane = live.lanes[node.lanes[port]]
        _set_capacity(live, lane)
        if live.nodes[lane.producer].seat:
            wake(live, lane.producer, now)


@inner
def _sort_from(live: LiveArrays, work: Repair, root: int, limit: int) -> tuple[int, int]:
    """Tarjan's algorithm. `mark` is a node's place among the undecided, or -1 once sorted.

    Returns where the largest loop begins among the sorted, and its size.
    """
    entering, largest = root, (0, 0)
    while entering or work.path[0]:
        if entering:
            append(work.path, entering)
            append(work.undecided, entering)
            fresh = live.nodes[entering]
            fresh.mark = fresh.reach = work.undecided[0]
            work.cursors[work.path[0]], entering = fresh.inlets, 0
            for port in range(fresh.inlets + 1, fresh.ports):
                prefetch(live.lanes, fresh.lanes[port])
        depth = work.path[0]
        node = live.nodes[work.path[depth]]
        if work.cursors[depth] < node.ports:
            number = live.lanes[node.lanes[work.cursors[depth]]].consumer
            other = live.nodes[number]
            if number and not other.mark:
                # No bound lies within a loop.
                is_mate = other.loop and other.loop == node.loop
                if is_mate or not other.seat or position(live, number) >= limit:
                    entering = number
                    continue
            if other.mark > 0:
                node.reach = min(node.reach, other.reach)
            work.cursors[depth] += 1
        else:
            work.path[0] -= 1
            if node.reach == node.mark:
                size = work.undecided[0] - node.mark + 1
                largest = (work.sorted[0] + 1, size) if size > largest[1] else largest
                _close_loop(live, work, node.mark)
    return largest


@inlined
def _close_loop(live: LiveArrays, work: Repair, start: int) -> None:
    """The undecided nodes from `start` on are one loop, or a single node. `reach` names it."""
    top = work.undecided[0]
    for at in range(top, start - 1, -1):
        node = live.nodes[work.undecided[at]]
        node.mark, node.reach = -1, work.undecided[top] if top > start else 0
        append(work.sorted, work.undecided[at])
    work.undecided[0] = start - 1
