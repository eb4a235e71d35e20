"""Undo brings back what the buildings held, and never more."""

import random
from collections import Counter

import pytest

from game.sim.simulation import Simulation
from game.sim.state import TABLES
from game.storage.saves.state_checks import check_state
from game.world.area import Area
from game.world.commands import Build, Clear, Redo, Remove, Replace, Undo
from game.world.diagrams import diagram
from game.world.layout import Building, Layout
from game.world.rig import Rig
from tests.sim.audit import check_order
from tests.sim.factories import factory
from tests.sim.stories import RAILWAY
from tests.sim.test_promise import SEEDS, start, story

each_seed = pytest.mark.parametrize("seed", range(-len(SEEDS) // 5, len(SEEDS) // 3))


def held(simulation):
    state = simulation.state()
    check_state(state)
    buildings = list(state.layout)
    return {
        name: sorted(
            (buildings[row["building"]], *(row[n] for n in rows.dtype.names if n != "building"))
            for row in rows
        )
        for name in TABLES.keys() - {"journeys", "corners", "broadcasts"}
        for rows in [getattr(state, name)]
    }


def goods(simulation):
    """All the shapes, and all the paint."""
    state, found = simulation.state(), Counter()
    for rows in (state.cargo, state.freight, state.docked[state.docked["is_full"] > 0]):
        found.update(rows[["low", "high"]].tolist())
    for low, high, amount in state.stock[["low", "high", "amount"]].tolist():
        found["stock", low, high] += amount
    found["paint"] = int(state.paint["amount"].sum())
    return +found


@each_seed
def test_a_whole_factory_comes_back_as_it_was(seed):
    simulation = start(story(seed))
    simulation.advance(900 + seed)
    before = held(simulation)
    simulation.execute(Remove(simulation.world.layout()))
    assert not goods(simulation)
    for command in (Undo(), Redo(), Undo()):
        simulation.execute(command)
    assert held(simulation) == before


@each_seed
def test_undoing_makes_nothing_twice_and_leaves_a_sound_world(seed):
    rng, tale = random.Random(seed), story(seed)
    simulation = start(tale)
    for ticks, commands in tale.chapters[:10]:
        simulation.advance(ticks)
        for command in commands:
            before = goods(simulation)
            outcome = simulation.execute(command)
            if len(outcome.removed):
                simulation.execute(Undo())
                assert not goods(simulation) - before
                simulation.execute(Redo())
        if rng.random() < 0.5:
            simulation.advance(rng.randrange(200))
            simulation.execute(Undo())
        check_order(simulation)
        rebuilt = Simulation.restore(simulation.state(), 1)
        for each in (simulation, rebuilt):
            each.advance(70)
            each.execute(Undo())
        assert simulation.hash() == rebuilt.hash()


@pytest.mark.parametrize("wait", [0, 600])
def test_the_middle_of_a_full_belt_comes_back_full(wait):
    simulation = Simulation.on_rig(diagram("I> > > > > > > >"), Rig(), threads=1)
    simulation.advance(3000)
    before = goods(simulation)
    for x in (3, 4, 5):
        simulation.execute(Clear(Area(x, 0, x + 1, 1), 0, continues=x > 3))
    assert goods(simulation).total() == before.total() - 6
    simulation.advance(wait)
    simulation.execute(Undo())
    assert goods(simulation) == before


def test_a_belt_that_was_only_turned_gains_nothing():
    simulation = factory("I> > > >")
    simulation.advance(600)
    simulation.execute(Remove(Layout.of([Building("item-source", 0, 0)])))
    outcome = simulation.execute(Build(Layout.of([Building("belt", 2, 0, 0, 1)]), Replace.BELTS))
    assert len(outcome.removed) == 1 and not outcome.held


def test_a_train_and_its_stations_come_back_loaded():
    simulation = factory(RAILWAY)
    simulation.advance(2000)
    before = held(simulation)["stock"]
    simulation.execute(Remove(simulation.world.layout()))
    simulation.advance(100)
    simulation.execute(Undo())
    assert before and held(simulation)["stock"] == before
