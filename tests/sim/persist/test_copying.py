"""A copy is of one tick, and gets made, whatever the player does meanwhile."""

import random

import pytest

from game.campaign.games import resume, watch
from game.planning.starter.design import Scale
from game.planning.starter.designs import design
from game.sim import runner as running
from game.sim.persist import copying
from game.sim.runner import Runner
from game.sim.simulation import Simulation
from game.sim.tick.live import SEATS
from game.world.commands import Build, Undo
from game.world.layout import Building, Layout
from game.world.rig import rig_for
from tests.sim.factories import factory
from tests.sim.test_promise import SEEDS, start, story

LABEL = Layout.of([Building("label", -50, -50)])


@pytest.fixture
def resting():
    layout = design("paint", Scale.TRUNK).layout
    simulation = Simulation.on_rig(layout, rig_for(layout), threads=1)
    simulation.advance(36_007)
    assert simulation.resting.share == 1
    return simulation


def test_a_look_at_a_pipe_leaves_it_resting(resting):
    pipe = next(each for each in resting.world.layout() if each.kind == "pipe")
    assert resting.segments_at(*pipe[1:4]) and resting.resting.share == 1


@pytest.mark.parametrize("steps", range(6))
def test_a_cluster_that_wakes_while_its_trunks_are_copied_spoils_nothing(resting, steps):
    copy = resting.start_copy()
    while not copy.has_begun:
        copy.proceed()
    then = resting.hash()
    assert all(copy.proceed() for _ in range(steps))
    resting.may_rest = False
    while copy.proceed():
        pass
    assert Simulation.restore(copy.state(), 1).hash() == then


def test_trunks_have_their_memory_before_the_tick_is_chosen(resting):
    """A stride makes the copy take them all at once, and fresh pages would stop the world."""
    copy = resting.start_copy()
    while not copy.has_begun:
        copy.proceed()
    own, kept = resting.tables.trunk_slots, copy._tables.trunk_slots
    assert kept is not own and kept.rows["low"].any()


@pytest.mark.parametrize("seed", range(-len(SEEDS) // 12, len(SEEDS) // 12))
def test_a_copy_among_looks_and_edits_is_the_world_that_never_rested(seed, monkeypatch):
    """The hash is taken of another simulation, so nothing brings this one to the present."""
    monkeypatch.setattr(copying, "NODES_AT_ONCE", SEATS)
    rng, tale = random.Random(seed), story(seed)
    both = simulation, plain = start(tale), start(tale)
    plain.may_rest = False
    for each in both:
        watch(each)
    for _, commands in tale.chapters[1:6]:
        ticks, commands = rng.choice((1500, 2407)), [*commands, Undo()]
        for each in both:
            each.advance(ticks)
        copy = simulation.start_copy()
        while not copy.has_begun:
            copy.proceed()
        then = plain.hash()
        while copy.proceed():
            place, ticks = rng.choice(tale.buildings)[1:4], rng.choice((0, 0, 0, 1, 7, 20))
            rng.choice((simulation.inspect, simulation.segments_at, simulation.stock_at))(*place)
            given = [commands.pop(0)] if commands and rng.random() < 0.3 else []
            for each in both:
                each.advance(ticks)
                for command in given:
                    each.execute(command)
        assert resume(copy.state(), 1).hash() == then
    assert simulation.hash() == plain.hash()


def test_a_copy_gets_made_though_the_edits_never_pause(monkeypatch):
    monkeypatch.setattr(copying, "BUILDINGS_AT_ONCE", 1)
    monkeypatch.setattr(running, "_COPYING_SECONDS", 0)
    monkeypatch.setattr(running, "_COPY_PATIENCE_SECONDS", 0)
    runner = Runner(factory("I> > > > > > L>"))
    copy, edits = runner.copy(), []

    def edit(simulation):
        simulation.execute(Undo() if len(edits) % 2 else Build(LABEL))
        if not copy.done() and len(edits) < 300:
            edits.append(runner.ask(edit))

    runner.ask(edit)
    runner.start()
    whole = copy.result(timeout=60)
    runner.stop()
    assert len(edits) < 300 and not any(each.exception() for each in edits)
    assert len(whole.state().layout) == 7 + whole.commands % 2
