import numpy as np
import pytest

from game.cli.factories.scenes import SCENES
from game.sim.query.gather import Gatherer
from game.sim.query.map_survey import MapSurvey
from game.sim.query.presence import SLICE
from game.sim.simulation import Simulation
from game.sim.snapshot import Detail, View
from game.world.area import Area
from game.world.rig import rig_for


@pytest.mark.parametrize("step", [1, 2])
def test_a_dense_factory_takes_several_turns_and_gives_the_same_map(step):
    layout = SCENES["mixed"](120_000)
    simulation = Simulation.on_rig(layout, rig_for(layout), threads=1)
    simulation.advance(300)
    area = Area(-102, -54, 810, 902)
    view = View(area, area, range(1), Detail.FAR, step)
    survey, turns = MapSurvey(view), 1
    while not (surveyed := survey.proceed(simulation)):
        turns += 1
    whole = Gatherer(simulation).gather(view).presence
    assert (surveyed.presence.area, surveyed.presence.step) == (area, step)
    assert (surveyed.presence.cells == whole.cells).all()
    assert turns > np.count_nonzero(whole.cells["figure"]) // (2 * SLICE) >= 1
