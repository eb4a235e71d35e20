"""What the wires on a tile, or in a view, carry."""

from dataclasses import dataclass

import numpy as np

from game.catalog.tables import TRAITS
from game.kernels import Ints, Records, kernel
from game.shapes.signals import Signal
from game.sim.tick.live import Tables, Wiring
from game.sim.tick.logic import signal_at
from game.world.layout import Layout
from game.world.world import World


@dataclass(frozen=True)
class Net:
    buildings: Layout
    signal: Signal


def nets_of(world: World, tables: Tables, number: int) -> list[Net]:
    """One for each of a building's terminals. Its clusters are at the present."""
    rows, building = tables.terminals.rows[: tables.terminals.used], world.buildings.rows[number]
    own = rows[building["terminal"] :][: TRAITS["terminals"][building["kind"]] if number else 0]
    return [
        Net(
            world.layout_of(np.unique(rows["building"][rows["net"] == net])),
            rows[net][["net_low", "net_high"]].item(),
        )
        for net in own["net"]
    ]


@kernel
def read_signals(
    wiring: Wiring, buildings: Records, numbers: Ints, left: int, top: int, signals: Records
) -> None:
    """Fill one record for each building, all of which have terminals."""
    for row in range(len(numbers)):
        building, seen = buildings[numbers[row]], signals[row]
        seen.x, seen.y = building.x - left, building.y - top
        seen.floor, seen.rotation, seen.kind = building.floor, building.rotation, building.kind
        for index in range(wiring.terminals[building.terminal].count):
            seen.low[index], seen.high[index] = signal_at(wiring, building.terminal + index)
