"""Questions about a running factory: what is connected, and what has stalled."""

import numpy as np

from game.catalog.kind import Behaviour
from game.catalog.tables import TRAITS
from game.kernels import Ints, Records, kernel
from game.sim.flow import NODES, TICKS_A_SECOND, Flow, Tables
from game.sim.nodes import inputs_ready
from game.world.table import append, contents, new_list
from game.world.world import World

STALL_REASONS = ("no input", "output blocked", "no shape to give")
_PATIENCE = 2 * TICKS_A_SECOND
"""A machine has stalled once it has been idle for this long."""


def connected(world: World, tables: Tables, start: int) -> Ints:
    """The buildings that shapes could pass between. A trash or the vortex ends the search."""
    found = new_list(world.count)
    if start:
        seen = np.zeros(world.buildings.used, np.bool_)
        _flood(world.buildings.rows, tables.pieces.rows, start, seen, found)
    return contents(found)


def stalled(tables: Tables, now: int) -> dict[str, int]:
    """How many machines have stalled for each reason. Every cluster is at the present."""
    counts = np.zeros(len(STALL_REASONS), np.int64)
    _count_stalls(tables.flow, now, counts)
    return {reason: n for reason, n in zip(STALL_REASONS, counts.tolist(), strict=True) if n}


@kernel
def _flood(buildings: Records, pieces: Records, start: int, seen: np.ndarray, found: Ints) -> None:
    seen[0] = seen[start] = True
    append(found, start)
    at = 0
    while at < found[0]:
        at += 1
        building = buildings[found[at]]
        traits = TRAITS[building.kind]
        if at == 1 or traits.is_lane or building.node:
            for piece in pieces[building.piece : building.piece + traits.pieces]:
                for linked in (piece.next, piece.previous):
                    if not seen[pieces[linked].building]:
                        seen[pieces[linked].building] = True
                        append(found, pieces[linked].building)


@kernel
def _count_stalls(flow: Flow, now: int, counts: Ints) -> None:
    for node in flow.nodes[1 : flow.books[NODES, 0]]:
        if node.period and node.behaviour != Behaviour.INERT and now - node.free_at >= _PATIENCE:
            if not node.inlets and not node.low:
                counts[2] += 1
            else:
                counts[0 if inputs_ready(flow, node) >= now else 1] += 1
