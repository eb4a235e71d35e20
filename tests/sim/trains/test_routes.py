"""Routes are kept between edits, and must always be those that a new search would find."""

import random

import pytest

from game.catalog.schedule import Schedule, Stop
from game.cli.bench.trains import network
from game.sim.simulation import Simulation
from game.sim.snapshot import Journey
from game.sim.trains.routes import Pose
from game.world.commands import Build, Remove, Replace
from game.world.layout import Building, Layout
from game.world.rig import Rig

SIZE = 14
TRACK = {"rail-t": 14, "rail-cross": 5, "rail": 2, "rail-corner": 2}


def some_track(rng, x, y):
    (kind,) = rng.choices(list(TRACK), list(TRACK.values()))
    return Building(kind, x, y, 0, rng.randrange(4))


def some_station(rng):
    x, y = rng.randrange(SIZE), rng.randrange(SIZE)
    return Building("loader", x, y, 0, rng.randrange(4), rng.choice("AB"))


def tangle(rng):
    rails = Layout.of(some_track(rng, x, y) for x in range(SIZE) for y in range(SIZE))
    simulation = Simulation.on_rig(rails, Rig(), threads=1)
    for _ in range(4):
        simulation.execute(Build(Layout.of([some_station(rng)]), Replace.ANYTHING))
    return simulation


def answers(simulation, questions):
    found = (simulation.railway.router.find(*question) for question in questions)
    rows = simulation.world.buildings.rows[["x", "y"]]
    return [f and (f[0].corners.tolist(), f[0].length, f[1] and rows[f[1]].item()) for f in found]


@pytest.mark.parametrize("seed", range(8))
def test_a_kept_route_is_the_one_that_a_new_search_finds(seed):
    rng, arrivals = random.Random(seed), 0
    simulation = tangle(rng)
    starts = [Pose(rng.randrange(SIZE), rng.randrange(SIZE), 0, n % 4) for n in range(30)]
    questions = [(start, name) for start in starts for name in "AB"]
    for _ in range(25):
        piece = some_track(rng, rng.randrange(-3, SIZE), rng.randrange(SIZE))
        edit = Layout.of([piece if rng.random() < 0.85 else some_station(rng)])
        simulation.execute(Remove(edit) if rng.random() < 0.2 else Build(edit, Replace.ANYTHING))
        asked = rng.sample(questions, 30)
        kept = answers(simulation, asked)
        assert kept == answers(Simulation.restore(simulation.state(), 1), asked[::-1])[::-1]
        arrivals += sum(bool(answer and answer[2]) for answer in kept)
    assert arrivals > 5


def test_a_rail_edit_searches_again_only_for_the_routes_that_it_can_change():
    near = Schedule(1, (Stop("Station 0", 1), Stop("Station 1", 1))).text
    layout = Layout.of(
        b._replace(kind="rail", setting="") if b.kind == "depot" else b for b in network(100)
    )
    simulation = Simulation.on_rig(layout, Rig(), threads=1)
    simulation.execute(Build(Layout.of([Building("depot", 22, 30, 0, 1, near)]), Replace.ANYTHING))
    router = simulation.railway.router
    simulation.advance(3600)
    tried = router.legs_tried
    simulation.execute(Build(Layout.of([Building("rail", 35, 25)])))
    simulation.execute(Remove(Layout.of([Building("rail", 185, 180)])))
    simulation.advance(3600)
    assert router.legs_tried == tried
    simulation.execute(Remove(Layout.of([Building("rail", 45, 20)])))
    simulation.advance(3600)
    assert router.legs_tried > tried
    assert simulation.train_of(22, 30, 0).status != Journey.NO_ROUTE
