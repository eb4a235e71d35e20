"""Splits clusters that edits have disconnected. Until then they are only slower, never wrong."""

import numpy as np

from game.catalog.kind import Behaviour
from game.kernels import Ints, inlined, inner, kernel
from game.sim.flow import NEVER, SEATS, Flow, Tables, Wiring
from game.sim.graph import far_end
from game.sim.order import last_node, new_cluster, node_from, seat_after, unseat
from game.sim.paint import tied_node
from game.sim.wires import logic
from game.world.table import append, each, new_list


def split_clusters(tables: Tables, now: int) -> None:
    """Split each cluster whose time for it has come."""
    clusters = tables.clusters.rows[: tables.clusters.used]
    due = np.flatnonzero((clusters["split_at"] <= now) & (clusters["size"] > 0))
    if len(due):
        sizes = clusters["size"][due]
        tables.clusters.reserve(int(sizes.sum()))
        tables.blocks.reserve(int(sizes.sum()))
        _split(tables.flow, tables.wiring, due, new_list(int(sizes.max())), new_list(SEATS + 1))


@kernel
def _split(flow: Flow, wiring: Wiring, due: Ints, members: Ints, run: Ints) -> None:
    """Union-find. `mark` leads towards a part's root, and the root's `reach` is its cluster."""
    for number in due:
        cluster = flow.clusters[number]
        cluster.split_at, members[0] = NEVER, 0
        node = last_node(flow, cluster)
        while node:
            append(members, node)
            _unite_with_ties(flow, wiring, node)
            node = node_from(flow, flow.nodes[node].seat, -1)
        # Moving nodes in their old order keeps each part's order valid.
        for at in range(members[0], 0, -1):
            root = flow.nodes[_root(flow, members[at])]
            if not root.reach:
                root.reach = number if at == members[0] else new_cluster(flow, cluster.time)
            if root.reach != number:
                unseat(flow, members[at])
                run[0], run[1] = 1, members[at]
                seat_after(flow, root.reach, last_node(flow, flow.clusters[root.reach]), run)
        for at in each(members):
            flow.nodes[members[at]].mark = flow.nodes[members[at]].reach = 0


@inlined
def _unite_with_ties(flow: Flow, wiring: Wiring, number: int) -> None:
    node = flow.nodes[number]
    for port in range(node.inlets):
        _unite(flow, number, far_end(flow, node, port))
    tap = flow.segments[node.high].first if node.behaviour == Behaviour.PIPE else 0
    while tap:
        for tie in range(flow.joints[tap].count):
            _unite(flow, number, tied_node(flow, tap, tie))
        tap = flow.joints[tap].next
    circuit = wiring.circuits[node.high if node.behaviour == Behaviour.CIRCUIT else 0]
    for step in wiring.steps[circuit.first : circuit.first + circuit.length]:
        _unite(flow, number, logic.tied_node(flow, wiring.terminals[abs(step.terminal)]))


@inner
def _unite(flow: Flow, one: int, other: int) -> None:
    one, other = _root(flow, one), _root(flow, other)
    if other and other != one:
        flow.nodes[other].mark = one


@inlined
def _root(flow: Flow, number: int) -> int:
    while flow.nodes[number].mark:
        node = flow.nodes[number]
        number = node.mark = flow.nodes[node.mark].mark or node.mark
    return number
