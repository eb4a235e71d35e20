"""Kernels cannot allocate, so each edit must reserve all the rows that it will take."""

import pytest

from game.catalog.kind import FLOORS, MINE
from game.catalog.kinds import kinds_in_use
from game.sim.simulation import Simulation
from game.world.blocks import in_block
from game.world.commands import Build, Redo, Undo
from game.world.layout import Layout
from game.world.rig import rig_for

COPIES = 150


@pytest.mark.parametrize(
    "kind", [k for k in kinds_in_use() if not k.fixed], ids=lambda kind: kind.name
)
def test_many_of_one_kind_fit_into_an_empty_world(kind):
    """With bounds checks, a table that is too short raises an error."""
    for floor in (*range(FLOORS), MINE):
        row = Layout.of(in_block(kind.name, 2 * x, 0, floor) for x in range(COPIES))
        simulation = Simulation.on_rig(Layout.of([]), rig_for(row), threads=1)
        simulation.execute(Build(row))
        if placed := len(simulation.world.layout()):
            break
    assert placed == COPIES
    simulation.advance(40)
    simulation.execute(Undo())
    simulation.execute(Redo())
    assert Simulation.restore(simulation.state(), threads=1).hash() == simulation.hash()
