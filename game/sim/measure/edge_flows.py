"""Measures what goes in and out at each port of a module, on the rig."""

from contextlib import closing
from typing import NamedTuple

import numpy as np

from game.catalog.kind import Carries, Role
from game.sim.measure.settling import Settling
from game.sim.measure.trial import Progress, Stopwatch, Trial, count_when_warm, run_for
from game.sim.simulation import Simulation
from game.sim.tick.docks import PACKET
from game.sim.tick.live import LITRE
from game.sim.tick.trunk_rows import MEASURED_STRIDES
from game.world.blocks import on_grid
from game.world.edges import Edge, Outline
from game.world.layout import Layout
from game.world.rig import Rig
from game.world.trunk_pieces import Arm, piece_in


class EdgeFlows(NamedTuple):
    rates: dict[Edge, int]
    """Shapes or litres a minute. Of two ports that face one block, only the first is measured."""
    trial: Trial


def measure_edges(
    layout: Layout, rig: Rig, belt_speed: int, told: Progress | None = None
) -> EdgeFlows:
    """Each open port gets a piece of trunk, which the rig feeds or empties and which counts what
    passes."""
    layout = on_grid(layout)
    edges = {(e.outside, e.arm.level): e for e in reversed(Outline.of(layout).open_edges())}
    pieces = {}
    for edge in sorted(edges.values()):
        arms = [edge.facing.arm], [Arm(edge.arm.side, edge.arm.level)]
        piece = piece_in(edge.outside, edge.carries, *arms[:: 1 if edge.role == Role.OUT else -1])
        assert piece
        pieces[edge] = piece

    def count(settling: Settling) -> EdgeFlows:
        stopwatch, rates = Stopwatch(simulation), dict.fromkeys(pieces, 0)
        world, tables = simulation.world, simulation.tables
        arms = world.buildings.rows["arm"][world.number_under_each(Layout.of(pieces.values()))]
        for _ in range(60):
            first = tables.strode // tables.headway
            run_for(simulation, 1, settling=settling)
            taken = np.arange(first - tables.strode // tables.headway, 0)
            for edge, run in zip(
                pieces, tables.runs.rows[tables.arms.rows["run"][arms]], strict=True
            ):
                counts = run["exits" if edge.role == Role.OUT else "entries"]
                loads = int(counts[(run["clock"] + taken) % MEASURED_STRIDES].sum())
                rates[edge] += loads * (PACKET // LITRE if edge.carries == Carries.MAIN else 1)
        return EdgeFlows(rates, stopwatch.trial(settling.settled()))

    whole = layout.joined(Layout.of(pieces.values()))
    with closing(Simulation.on_rig(whole, rig, belt_speed, threads=1)) as simulation:
        return count_when_warm(simulation, count, told=told)
