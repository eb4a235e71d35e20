"""Splits clusters that edits have disconnected. Until then they are only slower, never wrong."""

import numpy as np

from game.catalog.kind import Behaviour
from game.kernels import Ints, inlined, inner, kernel
from game.sim.flow import NEVER, SEATS, Flow, Tables
from game.sim.graph import far_end
from game.sim.order import last_node, new_cluster, node_from, seat_after, unseat
from game.sim.paint import tied_node
from game.world.table import append, new_list


def split_clusters(tables: Tables, now: int) -> None:
    """Split each cluster whose time for it has come."""
    clusters = tables.clusters.rows[: tables.clusters.used]
    due = np.flatnonzero((clusters["split_at"] <= now) & (clusters["size"] > 0))
    if len(due):
        sizes = clusters["size"][due]
        tables.clusters.reserve(int(sizes.sum()))
        tables.blocks.reserve(int(sizes.sum()))
        room = int(sizes.max()) + SEATS
        _split(tables.flow, due, new_list(room), new_list(room))


@kernel
def _split(flow: Flow, due: Ints, members: Ints, group: Ints) -> None:
    for number in due:
        cluster = flow.clusters[number]
        cluster.split_at, members[0] = NEVER, 0
        node = last_node(flow, cluster)
        while node:
            append(members, node)
            if not flow.nodes[node].mark:
                home = number if members[0] == 1 else new_cluster(flow, cluster.time)
                _flood(flow, group, node, home)
            node = node_from(flow, flow.nodes[node].seat, -1)
        # Moving nodes in their old order keeps each part's order valid.
        for at in range(members[0], 0, -1):
            home, flow.nodes[members[at]].mark = flow.nodes[members[at]].mark, 0
            if home != number:
                unseat(flow, members[at])
                group[0], group[1] = 1, members[at]
                seat_after(flow, home, last_node(flow, flow.clusters[home]), group)


@inner
def _flood(flow: Flow, waiting: Ints, start: int, home: int) -> None:
    flow.nodes[start].mark = home
    waiting[0], waiting[1] = 1, start
    while waiting[0]:
        node = flow.nodes[waiting[waiting[0]]]
        waiting[0] -= 1
        for port in range(node.ports):
            _reach(flow, waiting, far_end(flow, node, port), home)
        if node.behaviour == Behaviour.MACHINE:
            _reach(flow, waiting, flow.segments[flow.joints[node.high].segment].node, home)
        tap = flow.segments[node.high].first if node.behaviour == Behaviour.PIPE else 0
        while tap:
            for tie in range(flow.joints[tap].count):
                _reach(flow, waiting, tied_node(flow, tap, tie), home)
            tap = flow.joints[tap].next


@inlined
def _reach(flow: Flow, waiting: Ints, node: int, home: int) -> None:
    if node and not flow.nodes[node].mark:
        flow.nodes[node].mark = home
        append(waiting, node)
