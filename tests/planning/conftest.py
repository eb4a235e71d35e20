from contextlib import closing

import pytest

from game.sim.simulation import Simulation


@pytest.fixture
def sim():
    with closing(Simulation.new(0, threads=1)) as simulation:
        yield simulation
