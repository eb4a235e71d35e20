import numpy as np
import pytest

from game.shapes.codes import parse_shape
from game.sim.query.gather import Gatherer
from game.sim.simulation import Simulation
from game.sim.snapshot import DONE, LEAVING, MADE, TAKEN, Detail, View
from game.world.area import Area
from game.world.commands import Build, Replace
from game.world.diagrams import diagram
from game.world.rig import Rig
from tests.sim.factories import factory

AREA = Area(0, 0, 16, 16)
NEAR = View(AREA, AREA, range(3), Detail.NEAR)


def held(work, which):
    return int(work["low"][which]), int(work["high"][which])


def watch(simulation, ticks):
    """The one open machine at each tick."""
    gatherer, seen = Gatherer(simulation), []
    for _ in range(ticks):
        simulation.advance(1)
        seen.append(gatherer.gather(NEAR).work[0].copy())
    return np.array(seen)


@pytest.mark.parametrize("speed", [120, 180])
@pytest.mark.parametrize("feed", ["I> > >", "I> S> >"], ids=["full", "with gaps"])
@pytest.mark.parametrize("machine", ["R>", "H>", "P>"])
def test_the_work_runs_evenly_and_ends_as_the_machine_fires(machine, feed, speed):
    spill = ". T> \n" if "S" in feed else ".\n"
    seen = watch(factory(f"{spill}{feed} {machine} > T>", speed=speed), 700)
    steps = np.diff(seen["progress"])
    fired = np.flatnonzero(steps < 0)
    assert len(fired) > 4
    assert steps.max() < 0.07
    assert seen["progress"][fired] == pytest.approx(1)
    assert seen["come"][fired, 0] == pytest.approx(1)
    assert [held(seen[i], MADE) for i in fired] == [held(seen[i + 1], LEAVING) for i in fired]
    assert (np.diff(seen["phase"]) % 1).round(4).max() < 0.05


def test_a_blocked_machine_holds_its_finished_results():
    simulation = Simulation.on_rig(diagram("I> > C>", shape="RrRrCbCb"), Rig(), threads=1)
    simulation.advance(2000)
    snapshot = Gatherer(simulation).gather(NEAR)
    (work,) = snapshot.work
    assert (work["progress"], work["phase"]) == pytest.approx((1, DONE))
    shapes = [held(work, which) for which in (TAKEN, MADE, MADE + 1)]
    assert shapes == [parse_shape(code) for code in ("RrRrCbCb", "----CbCb", "RrRr----")]
    assert snapshot.items[snapshot.items["is_worked"]][["x", "y"]].tolist() == [(2.5, 0.5)]


@pytest.mark.parametrize("machine", ["F>", "K>"])
def test_a_shape_waits_untouched_for_paint_or_for_a_top(machine):
    simulation = Simulation.on_rig(diagram(f"I> > {machine} > T>"), Rig(), threads=1)
    seen = watch(simulation, 400)
    assert seen["come"][-1, 0] == 1
    assert not seen["progress"].any()


def test_an_edit_to_its_lane_does_not_restart_the_work():
    edited, left = (factory("I> > > H> > T>") for _ in range(2))
    for simulation in (edited, left):
        simulation.advance(640)
        while not 0.1 < watch(simulation, 1)["progress"][0] < 0.5:
            assert simulation.tick < 900
    edited.execute(Build(diagram("S>").moved(1, 0), Replace.ANYTHING))
    seen = watch(edited, 10)["progress"]
    assert 0 < seen[0] < 1
    assert np.array_equal(seen, watch(left, 10)["progress"])


def test_only_near_detail_has_work():
    simulation = factory("I> > R> > T>")
    assert len(Gatherer(simulation).gather(NEAR).work) == 1
    assert len(Gatherer(simulation).gather(NEAR._replace(detail=Detail.MIDDLE)).work) == 0
