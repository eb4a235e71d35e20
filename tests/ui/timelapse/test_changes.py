import random

import pytest

from game.sim.simulation import Simulation
from game.storage.saves.read_write import read_save
from game.ui.factory.opening import examples
from game.ui.timelapse.changes import Changes
from game.world.blocks import in_block
from game.world.commands import Build
from game.world.diagrams import diagram
from game.world.layout import Building, Layout


def go(simulation, changes, done, wanted):
    for edit in changes.edits(done, wanted):
        simulation.reenact(edit)
    return set(simulation.world.layout())


def built(layout):
    simulation = Simulation.new(7, threads=1)
    assert len(simulation.execute(Build(layout)).placed) == len(layout)
    return simulation


def test_what_changed_goes_in_reverse_order_and_then_the_new_comes_in_order():
    before = diagram("I> > > >", I=("item-source", "CuCuCuCu")).moved(9, 9)
    after = diagram("I> > v R>", I=("item-source", "SuSuSuSu")).moved(9, 9)
    simulation = built(before)
    changes = Changes(simulation.world, built(after).world.layout())
    seen = [go(simulation, changes, step, step + 1) for step in range(len(changes))]
    columns = [sorted(b.x for b in standing if b.kind != "vortex") for standing in seen]
    assert columns == [[9, 10, 11], [9, 10], [10], [9, 10], [9, 10, 11], [9, 10, 11, 12]]
    assert seen[-1] > set(after)


def test_a_trunk_takes_the_place_of_belts_and_gives_it_back():
    belts = Layout.of(Building("belt", 41 + x, 45) for x in range(5))
    simulation, later = built(belts), built(Layout.of([in_block("trunk", 2, 2)])).world.layout()
    before, changes = set(simulation.world.layout()), Changes(simulation.world, later)
    assert go(simulation, changes, 0, len(changes)) == set(later)
    assert go(simulation, changes, len(changes), 0) == before


@pytest.mark.parametrize("name", ["railway", "wired-to-order", "paint-and-mixing"])
def test_a_running_factory_can_be_scrubbed_into_another_and_back(name):
    states = {path.stem: read_save(path).state for path in examples()}
    simulation, later = Simulation.restore(states[name], 1), states["on-two-floors"].layout
    changes, rng, done = Changes(simulation.world, later), random.Random(name), 0
    for wanted in (*rng.sample(range(len(changes)), 6), len(changes)):
        standing, done = go(simulation, changes, done, wanted), wanted
        simulation.advance(40)
    assert standing == set(later)
    assert go(simulation, changes, done, 0) == set(states[name].layout)


def test_a_large_factory_begins_with_single_buildings_and_a_close_view():
    later = built(Layout.of(Building("belt", 9 + x % 99, 9 + x // 99) for x in range(9900)))
    changes = Changes(Simulation.new(7, threads=1).world, later.world.layout())
    steps = [changes.steps_at(share / 100) for share in range(101)]
    assert steps[:2] == [0, 1] and steps == sorted(steps) and steps[-1] == 9900
    assert changes.area_at(0.1).width < 40 and changes.area_at(1).height >= 97
