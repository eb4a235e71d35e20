"""Undo brings back what the buildings held, and never more."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from game.sim.simulation import Simulation
from game.sim.state import TABLES
from game.storage.saves.state_checks import check_state
from game.world.area import Area
from game.world.arranging import Motion
from game.world.commands import Build, Clear, Redo, Remove, Replace, SetBeltSpeed, Undo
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


@each_seed
def test_undoing_drags_does_not_depend_on_the_order_of_building(seed):
    rng, tale = random.Random(seed), story(seed)
    shuffled = replace(tale, buildings=rng.sample(tale.buildings, len(tale.buildings)))
    simulations = start(tale), start(shuffled)
    for ticks, edits in tale.chapters[:10]:
        x, y = rng.choice(tale.buildings)[1:3]
        drag = [Clear(Area(x + i, y - 9, x + i + 2, y + 9), 0) for i in (0, 2, -2)] + [*edits]
        drag[1:] = (replace(c, continues=True) if hasattr(c, "continues") else c for c in drag[1:])
        speed, wait = SetBeltSpeed(rng.choice((120, 180))), rng.choice((0, 90))
        back = [Undo()] * rng.randint(1, 3) + [Redo(), Undo()] * rng.randint(0, 1)
        for simulation in simulations:
            simulation.advance(ticks)
            for command in (*drag, speed):
                simulation.execute(command)
            simulation.advance(wait)
            for command in back:
                simulation.execute(command)
        assert simulations[0].hash() == simulations[1].hash()
        check_state(state := simulations[0].state())
    assert Simulation.restore(state, 1).hash() == simulations[0].hash()


@pytest.mark.parametrize("speeds", [(120, 180), (180, 120), (150, 180), (180, 150)])
def test_shapes_come_back_in_their_places_after_the_belts_have_changed_speed(speeds):
    layout = diagram("> > L> .  .  .  .  C> >", L="launcher", C="catcher")
    source = Layout.of([Building("item-source", -1, 0, setting="CuCuCuCu")])
    simulation = Simulation.on_rig(layout.joined(source), Rig(), speeds[0], threads=1)
    simulation.advance(3000)
    cargo = held(simulation)["cargo"]
    before = [(*row[:-1], int(row[-1]) * speeds[0] // speeds[1]) for row in cargo]
    simulation.execute(Remove(layout))
    simulation.execute(SetBeltSpeed(speeds[1]))
    simulation.advance(100)
    simulation.execute(Undo())
    after = held(simulation)["cargo"]
    assert len(before) > 12
    assert [row for row in after if row[0] in layout] == [row for row in before if row[0] in layout]


def test_which_pipes_get_paint_back_does_not_depend_on_the_order_of_building():
    """Two full segments each lose a pipe, and a new one makes room for the paint of one."""
    rows, hashes = list(diagram("Q> -> -> ->\n.\nQ> -> -> ->")), set()
    for order in (rows, rows[::-1]):
        simulation = Simulation.on_rig(Layout.of(order), Rig(), threads=1)
        simulation.advance(600)
        simulation.execute(Remove(Layout.of(b for b in rows if b.kind == "paint-source")))
        ends = Layout.of(b for b in rows if b.x == 3)
        assert simulation.execute(
            Build(Layout.of([Building("pipe-t", 3, 0, 0, 1)]), removing=ends)
        ).dropped
        simulation.execute(Undo())
        hashes.add(simulation.hash())
    assert len(hashes) == 1


@pytest.mark.parametrize("how", ["moved onto it", "built beside its place"])
def test_a_station_that_another_replaces_comes_back_loaded(how):
    simulation = factory(RAILWAY)
    simulation.advance(2000)
    for kind in ("depot", "item-source"):
        simulation.execute(Remove(Layout.of(b for b in RAILWAY if b.kind == kind)))
    simulation.execute(Build(Layout.of(b for b in RAILWAY if b.kind == "item-source")))
    simulation.advance(600)
    (station,) = (building for building in RAILWAY if building.kind == "loader")
    other = Layout.of([station._replace(x=station.x + 100, setting="Other")])
    simulation.execute(Build(other))
    before = held(simulation)["stock"]
    if how == "moved onto it":
        motion = Motion(dx=-100)
        build = Build(motion.of(other), Replace.ANYTHING, other, motion=motion)
    else:
        build = Build(other.moved(-100, 1), Replace.ANYTHING)
    assert simulation.execute(build).lost
    simulation.execute(Undo())
    assert held(simulation)["stock"] == before
