import random

import pytest

from game.world.area import Area
from game.world.commands import Build, Clear, Empty, Redo, Remove, Replace, Undo
from game.world.diagrams import diagram
from game.world.layout import Building, Layout
from tests.sim.audit import check_order
from tests.sim.factories import factory, rate
from tests.sim.model import summary
from tests.sim.stories import story
from tests.sim.test_promise import start


def standing(simulation):
    return frozenset(simulation.world.layout())


@pytest.mark.parametrize("seed", range(10))
def test_undoing_any_run_of_edits_restores_each_layout_and_redoing_returns(seed):
    rng, tale = random.Random(seed), story(seed)
    simulation = start(tale)
    layouts = [standing(simulation)]
    for ticks, commands in tale.chapters:
        simulation.advance(ticks)
        block = simulation.world.buildings_in(Area(2, 2, rng.randint(3, 9), 9), range(3))
        move = Build(block.moved(rng.randint(-2, 2), 1), Replace.ANYTHING, removing=block)
        for command in (*commands, move):
            outcome = simulation.execute(command)
            if len(outcome.placed) or len(outcome.removed):
                layouts.append(standing(simulation))
    for command, expected in ((Undo(), layouts[-2::-1]), (Redo(), layouts[1:])):
        for layout in [*expected, expected[-1]]:
            simulation.execute(command)
            assert standing(simulation) == layout
        check_order(simulation)


def test_undo_is_hundreds_deep_and_a_new_edit_ends_redo():
    simulation = factory(Layout.of(()))
    for x in range(300):
        simulation.execute(Build(Layout.of([Building("label", 0, x, setting=str(x))])))
    for _ in range(299):
        simulation.execute(Undo())
    simulation.execute(Redo())
    simulation.execute(Build(diagram(">").moved(9, 9)))
    assert not len(simulation.execute(Redo()).placed)
    assert {building.setting for building in standing(simulation)} == {"", "0", "1"}


def test_the_parts_of_a_drag_are_one_step_even_when_the_first_hits_nothing():
    simulation = factory("> > > >")
    simulation.execute(Build(diagram("R>").moved(9, 0)))
    before = standing(simulation)
    simulation.execute(Clear(Area(-1, 0, 0, 1), 0))
    simulation.execute(Clear(Area(0, 0, 2, 1), 0, continues=True))
    simulation.execute(Build(diagram("v v v"), Replace.BELTS, continues=True))
    simulation.execute(Remove(diagram(">"), continues=True))
    after = standing(simulation)
    simulation.execute(Undo())
    assert standing(simulation) == before
    simulation.execute(Redo())
    assert standing(simulation) == after


def test_a_move_may_overlap_itself_and_is_done_whole_or_not_at_all():
    simulation, block = factory("R> R> . . T>"), diagram("R> R>")
    before = standing(simulation)
    assert not len(simulation.execute(Build(block.moved(3, 0), removing=block)).removed)
    assert standing(simulation) == before
    simulation.execute(Build(block.moved(1, 0), removing=block))
    assert sorted(building.x for building in standing(simulation)) == [1, 2, 4]


def test_emptying_clears_the_chosen_buildings_only():
    simulation = factory("I> > > F> > L>\nQ> -> -> .")
    simulation.advance(3000)
    before = summary(simulation)["cargo"]
    assert simulation.execute(Empty(diagram(". > . F>"))).dropped["r"] > 0
    after = summary(simulation)
    assert after["cargo"] == [item for item in before if item[0].x not in (1, 3)] != before
    assert not after["paint"]
    assert rate(simulation) == 30


def test_a_belt_that_replaces_a_belt_keeps_its_shapes():
    simulation = factory("I> > > > L>")
    simulation.advance(1000)
    before = [item[1:] for item in summary(simulation)["cargo"] if item[0].x == 2]
    simulation.execute(Build(Layout.of([Building("corner", 2, 0)]), Replace.BELTS))
    assert [item[1:] for item in summary(simulation)["cargo"] if item[0].x == 2] == before != []


def test_undo_brings_back_what_could_not_be_built_now():
    simulation = factory("E> > L>", feeds=("--------",) * 4)
    before = standing(simulation)
    simulation.execute(Clear(Area(0, 0, 9, 9), 0))
    simulation.execute(Undo())
    assert standing(simulation) == before


def test_a_drag_that_ends_as_it_began_is_no_step():
    simulation, belt = factory(Layout.of(())), diagram(">")
    simulation.execute(Build(belt.moved(5, 5)))
    simulation.execute(Build(belt))
    simulation.execute(Remove(belt, continues=True))
    assert len(simulation.execute(Undo()).removed) == 1
