"""Splits clusters that edits have disconnected. Until then they are only slower, never wrong."""

import numpy as np

from game.catalog.kind import Behaviour
from game.kernels import Ints, inlined, inner, kernel
from game.sim.edit.graph import far_end
from game.sim.tick import logic
from game.sim.tick.live import NEVER, SEATS, LiveArrays, Tables, Wiring
from game.sim.tick.order import last_node, new_cluster, node_from, seat_after, unseat
from game.sim.tick.paint import tied_node
from game.world.table import append, each, new_list


def split_clusters(tables: Tables, now: int) -> None:
    """Split each cluster whose time for it has come."""
    clusters = tables.clusters.rows[: tables.clusters.used]
    due = np.flatnonzero((clusters["split_at"] <= now) & (clusters["size"] > 0))
    if len(due):
        sizes = clusters["size"][due]
        tables.clusters.reserve(int(sizes.sum()))
        tables.blocks.reserve(int(sizes.sum()))
        _split(tables.live, tables.wiring, due, new_list(int(sizes.max())), new_list(SEATS + 1))


@kernel
def _split(live: LiveArrays, wiring: Wiring, due: Ints, members: Ints, run: Ints) -> None:
    """Union-find. `mark` leads towards a part's root, and the root's `reach` is its cluster."""
    for number in due:
        cluster = live.clusters[number]
        cluster.split_at, members[0] = NEVER, 0
        node = last_node(live, cluster)
        while node:
            append(members, node)
            _unite_with_ties(live, wiring, node)
            node = node_from(live, live.nodes[node].seat, -1)
        # Moving nodes in their old order keeps each part's order valid.
        for at in range(members[0], 0, -1):
            root = live.nodes[_root(live, members[at])]
            if not root.reach:
                root.reach = number if at == members[0] else new_cluster(live, cluster.time)
            if root.reach != number:
                unseat(live, members[at])
                run[0], run[1] = 1, members[at]
                seat_after(live, root.reach, last_node(live, live.clusters[root.reach]), run)
        for at in each(members):
            live.nodes[members[at]].mark = live.nodes[members[at]].reach = 0


@inlined
def _unite_with_ties(live: LiveArrays, wiring: Wiring, number: int) -> None:
    node = live.nodes[number]
    for port in range(node.inlets):
        _unite(live, number, far_end(live, node, port))
    tap = live.segments[node.segment].first if node.behaviour == Behaviour.PIPE else 0
    while tap:
        for tie in range(live.joints[tap].count):
            _unite(live, number, tied_node(live, tap, tie))
        tap = live.joints[tap].next
    circuit = wiring.circuits[node.circuit if node.behaviour == Behaviour.CIRCUIT else 0]
    for step in wiring.steps[circuit.first : circuit.first + circuit.length]:
        _unite(live, number, logic.tied_node(live, wiring.terminals[abs(step.terminal)]))


@inner
def _unite(live: LiveArrays, one: int, other: int) -> None:
    one, other = _root(live, one), _root(live, other)
    if other and other != one:
        live.nodes[other].mark = one


@inlined
def _root(live: LiveArrays, number: int) -> int:
    while live.nodes[number].mark:
        node = live.nodes[number]
        number = node.mark = live.nodes[node.mark].mark or node.mark
    return number
