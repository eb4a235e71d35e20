"""A held module snaps, turns, joins, repeats and replaces, and a placed one stays whole."""

from collections import Counter
from dataclasses import replace

import pytest

from game.catalog.kind import BLOCK, NORTH, SOUTH
from game.planning.erasing import remove
from game.planning.modules.grouping import as_kept, make_module, with_whole_modules
from game.planning.modules.pasting import paste_of
from game.planning.moving import in_place, move
from game.planning.pointing import Pointer
from game.world import arranging
from game.world.blocks import in_block
from game.world.commands import Replace, Undo
from game.world.layout import Layout
from game.world.modules import modules_in, plates_of, without_plates
from tests.planning.blocks import FAR, a_minute, drag, module, pieces, put, sink, source, tile

TURNER = module("Turner", "rotator-cw")


def placed(sim):
    """Give each module's name and rotation, by its top left block."""
    found = modules_in(sim.world.layout())
    return {(m.area.left - FAR, m.area.top - FAR): (m.name, m.rotation) for m in found}


def selected(sim, x, y):
    return Pointer(tile(x, y), 0).module(sim.world)


@pytest.mark.parametrize("flips", [False, True])
@pytest.mark.parametrize("quarters", range(4))
def test_whatever_snaps_does_so_in_every_rotation(sim, quarters, flips):
    layout = Layout.of(
        [in_block("trunk-corner", 0, 0), *source(1, 0), in_block("main-loader", 2, 0)]
    )
    paste = paste_of(arranging.centred(layout), 0).turned(quarters)
    outcome = drag(sim, (0.3, -0.2), hand=paste.mirrored() if flips else paste)
    assert len(outcome.placed) == len(layout)
    before = set(sim.world.layout())
    whole = outcome.placed
    for _ in range(4):
        whole = move(whole, in_place(lambda each: arranging.turned(each, 1)), sim).placed
        assert len(whole) == len(layout)
    assert set(sim.world.layout()) == before


def test_between_two_trunks_it_takes_from_the_one_that_is_fed(sim):
    put(sim, *source(-1, 2), *sink(5, 0))
    drag(sim, (-1, 2), (3, 2))
    drag(sim, (0, 0), (5, 0))
    drag(sim, (1, 1), (3, 1), hand=module())
    assert placed(sim) == {(x, 1): ("Pass", NORTH) for x in (1, 2, 3)}
    assert [pieces(sim)[x, 2] for x in (1, 2, 3)] == [">:>^", ">:>^", ">:^"]
    assert a_minute(sim) == 1440


def test_on_a_trunk_it_takes_its_place_unless_it_would_cut_it(sim):
    put(sim, *source(0, 0, SOUTH), *sink(0, 6, SOUTH))
    drag(sim, (0, 0), (0, 6))
    drag(sim, (0, 2.4), hand=module(length=2))
    assert placed(sim) == {(0, 2): ("Pass", SOUTH)} and a_minute(sim) == 1440
    outcome = drag(sim, (0, 5), hand=paste_of(module(), 0).turned(0))
    assert not outcome.placed and outcome.why == "The trunk is in the way"


@pytest.mark.parametrize(("touching", "xs"), [(False, (0, 3)), (True, range(5))])
def test_one_drag_repeats_it_in_two_directions(sim, touching, xs):
    drag(sim, (0, 0), (4, -1), hand=module(), is_varied=touching)
    assert set(placed(sim)) == {(x, y) for x in xs for y in (0, -1)}
    sim.execute(Undo())
    assert sim.world.count == 1


def test_a_copy_with_no_room_is_left_out_whole(sim):
    put(sim, *source(0, 1))
    outcome = drag(sim, (0, 0), (0, 2), hand=module())
    assert set(placed(sim)) == {(0, 0), (0, 2)} and "in the way" in outcome.why
    assert len(outcome.placed) == 2 * len(module())


def test_moving_or_deleting_it_refits_the_trunks_in_one_step(sim):
    drag(sim, (0, 0), (4, 0))
    drag(sim, (1, 1), hand=module())
    before = set(sim.world.layout())
    move(selected(sim, 1, 1), lambda layout: layout.moved(2 * BLOCK, 0), sim)
    assert (pieces(sim)[1, 0], pieces(sim)[3, 0]) == (">:>", ">:>v")
    remove(selected(sim, 3, 1), sim)
    assert set(pieces(sim).values()) == {">:>"} and not placed(sim)
    sim.execute(Undo())
    sim.execute(Undo())
    assert set(sim.world.layout()) == before


@pytest.mark.parametrize("by", [(1, 0), (2, 0), (0, 5)])
def test_moving_it_leaves_the_bus_its_shapes(sim, by):
    def on_the_bus():
        state = sim.state()
        return len(state.freight[state.freight["arm"] < 2])

    put(sim, *source(-1, 0))
    drag(sim, (-1, 0), (5, 0))
    a_minute(sim)
    drag(sim, (1, 1), hand=module())
    before = on_the_bus()
    outcome = move(selected(sim, 1, 1), lambda it: it.moved(by[0] * BLOCK, by[1] * BLOCK), sim)
    assert pieces(sim)[1, 0] == ">:>"
    assert (outcome.lost, on_the_bus()) == (0, before) and before > 100


@pytest.mark.parametrize(("every", "changed"), [(False, 1), (True, 3)])
def test_replacing_one_or_all_is_one_step_and_keeps_each_joined(sim, every, changed):
    drag(sim, (0, 0), (4, 0))
    for spot in ((1, 1), (2, -1)):
        drag(sim, spot, hand=module())
    drag(sim, (3, 1), hand=paste_of(module(), 0).turned(-1).mirrored())
    drag(sim, (1, -1), hand=module("Other"))
    before, trunks, was = set(sim.world.layout()), pieces(sim), placed(sim)
    assert "Hold Shift" in drag(sim, (1, 1), hand=TURNER).why
    hand = replace(paste_of(TURNER, 0), replacing=Replace(2 - every), replaces_all=every)
    drag(sim, (1, 1), hand=hand)
    assert Counter(name for name, _ in placed(sim).values())["Turner"] == changed
    assert Counter(b.kind for b in sim.world.layout())["rotator-cw"] == 12 * changed
    assert pieces(sim) == trunks and [w for _, w in map(placed(sim).get, was)] == [
        w for _, w in was.values()
    ]
    sim.execute(Undo())
    assert set(sim.world.layout()) == before


def test_a_selection_has_plates_only_with_all_that_stands_on_them(sim):
    drag(sim, (0, 0), hand=module(length=2))
    world, whole = sim.world, selected(sim, 0, 0)
    buildings, plates = (world.numbers_under(part(whole)) for part in (without_plates, plates_of))
    assert set(with_whole_modules(world, buildings)) == {*buildings, *plates}
    assert set(with_whole_modules(world, world.numbers_under(whole)[1:])).isdisjoint(plates)


def test_plates_go_with_the_last_building(sim):
    drag(sim, (0, 0), hand=module(length=2))
    buildings = without_plates(selected(sim, 0, 0))
    remove(buildings.where(slice(1, None)), sim)
    assert placed(sim)
    remove(buildings, sim)
    assert not placed(sim)


def test_buildings_with_ports_are_kept_and_made_a_module(sim):
    put(sim, *without_plates(module()))
    layout = sim.world.layout().where(slice(1, None))
    assert [m.name for m in modules_in(as_kept(layout, "Mine"))] == ["Mine"]
    assert not plates_of(as_kept(layout.moved(1, 0), "Off the grid"))
    make_module(layout, "First", sim)
    make_module(selected(sim, 0, 0), "Second", sim)
    assert placed(sim) == {(0, 0): ("Second", 0)}
