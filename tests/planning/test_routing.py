from itertools import pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.catalog.kind import EAST, NORTH, SOUTH, STEPS, WEST, Carries, turned
from game.catalog.kinds import KINDS, NUMBER
from game.planning.fitting import fit
from game.planning.ground import Ground
from game.planning.routing import DragPath, Leg, line
from game.planning.tools import LONGEST_DRAG, Drag, Tool
from game.world.layout import Building
from game.world.world import World

ARROWS = ">v<^"
VORTEX = Building("vortex", 0, 0)


def lookup_in(*buildings):
    tiles = {
        (b.x + x, b.y + y, b.floor + z): b
        for b in buildings
        for x, y, z in (turned(tile, b.rotation) for tile in KINDS[NUMBER[b.kind]].tiles)
    }
    return lambda *tile: tiles.get(tile)


def way_out(belt):
    return (KINDS[NUMBER[belt.kind]].connectors[1].side + belt.rotation) % 4


def route(start, end, heading, across_first, lookup):
    ground = Ground(lookup, Carries.SHAPES)
    return fit(ground, DragPath((Leg(start, end, 0, across_first),), heading).steps(ground)).pieces


def laid(start, end, *standing, across_first=True, heading=EAST):
    """The first tile, and the heading into it followed by the heading out of each belt."""
    belts = route(start, end, heading, across_first, lookup_in(*standing))
    headings = [belts[0].rotation, *map(way_out, belts)]
    return (belts[0].x, belts[0].y), "".join(ARROWS[way] for way in headings)


def test_a_drag_bends_once_on_the_side_that_was_chosen():
    assert laid((0, 0), (2, 2)) == ((0, 0), ">>>vvv")
    assert laid((0, 0), (2, 2), across_first=False) == ((0, 0), "vvv>>>")


def test_a_click_keeps_the_rotation_and_turns_out_of_a_belt_at_its_side():
    assert laid((0, 0), (0, 0), heading=NORTH) == ((0, 0), "^^")
    assert laid((0, 0), (0, 0), Building("belt", -1, 0), heading=NORTH) == ((0, 0), ">^")


def test_a_drag_continues_a_belt_from_its_last_tile_or_from_the_tile_after():
    belts = Building("belt", 0, 0), Building("belt", 1, 0)
    assert laid((1, 0), (1, 2), *belts) == ((1, 0), ">vvv")
    assert laid((2, 0), (2, -2), *belts) == ((2, 0), ">^^^")


def test_a_drag_from_a_machine_starts_at_its_outlet():
    assert laid((0, 0), (1, 2), Building("extractor", 0, 0)) == ((1, 0), ">vvv")


def test_the_bend_gives_way_where_it_would_run_back_through_the_machine():
    assert laid((0, 0), (-1, 2), Building("extractor", 0, 0)) == ((1, 0), ">vv<<<")


def test_a_drag_from_a_cutter_leaves_from_the_tile_that_was_pressed():
    cutter = Building("cutter", 0, 0)
    assert laid((0, 0), (3, -1), cutter)[0] == (1, 0)
    assert laid((0, -1), (3, 0), cutter)[0] == (1, -1)


def test_a_drag_that_ends_beside_an_inlet_turns_into_it():
    assert laid((0, 0), (2, 0), Building("rotator-cw", 2, 1, 0, SOUTH)) == ((0, 0), ">>>v")
    assert laid((0, 0), (2, 0), Building("rotator-cw", 2, 1, 0, NORTH)) == ((0, 0), ">>>>")


def test_an_inlet_straight_ahead_comes_before_one_at_the_side():
    standing = Building("trash", 3, 0), Building("trash", 2, 1)
    assert laid((0, 0), (2, 0), *standing) == ((0, 0), ">>>>")
    assert laid((0, 0), (2, 1), *standing) == ((0, 0), ">>>v")


def test_an_inlet_on_another_floor_is_ignored():
    assert laid((0, 0), (2, 0), Building("trash", 2, 1, 1)) == ((0, 0), ">>>>")


@pytest.mark.parametrize("start", [(-9, 1), (8, -7), (0, 9), (-8, -8), (-4, 0), (3, 3)])
def test_a_drag_to_any_tile_of_the_vortex_stops_outside_and_feeds_it(start):
    lookup = lookup_in(VORTEX)
    for x, y, across_first in product(range(-3, 3), range(-3, 3), (True, False)):
        belts = route(start, (x, y), EAST, across_first, lookup)
        dx, dy = STEPS[way_out(belts[-1])]
        assert not any(lookup(belt.x, belt.y, 0) for belt in belts)
        assert lookup(belts[-1].x + dx, belts[-1].y + dy, 0) == VORTEX


cells = st.tuples(st.integers(-4, 4), st.integers(-4, 4))
kinds = st.sampled_from(["belt", "corner", "extractor", "cutter", "trash", "merger", "label"])
scatter = st.lists(st.tuples(kinds, cells, st.integers(0, 3)), max_size=14)


@given(cells, cells, st.booleans(), scatter)
def test_among_any_buildings_each_step_leads_into_the_next(start, end, across_first, scattered):
    lookup = lookup_in(*(Building(kind, *cell, 0, turn) for kind, cell, turn in scattered))
    steps = DragPath((Leg(start, end, 0, across_first),), WEST).steps(
        Ground(lookup, Carries.SHAPES)
    )
    assert len({step.inlet.tile for step in steps}) == len(steps)
    assert steps or start == end
    for step, following in pairwise(steps):
        assert step.outlet.outside == following.inlet.tile
        assert following.inlet.outside == step.outlet.tile


@given(cells, cells)
def test_a_line_has_no_gaps(start, end):
    between = line(start, end)
    assert (between[0], between[-1]) == (start, end)
    assert all(max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1 for a, b in pairwise(between))


def dragged(kind, end):
    return Tool(kind).command(Drag.at((0, 0), 0).to(end, 0), World(0, None)).layout


def test_a_row_is_spaced_by_the_footprint():
    def row(end):
        return [(b.x, b.y) for b in dragged("cutter", end)]

    assert row((1, -5)) == [(0, 0), (0, -2), (0, -4)]
    assert row((2, 1)) == [(0, 0), (1, 0), (2, 0)]


def test_a_drag_across_the_world_is_cut_short():
    assert len(dragged("belt", (10**9, 0))) == LONGEST_DRAG + 1


def test_a_belt_goes_round_an_extractor_that_faces_away_from_the_vortex():
    assert laid((6, 0), (0, 0), VORTEX, Building("extractor", 6, 0)) == ((7, 0), ">v<<<<<")


def test_a_belt_goes_round_to_an_inlet_on_the_far_side():
    assert laid((0, 0), (2, 0), Building("rotator-cw", 2, 0, 0, WEST)) == ((0, 0), "vv>>>^<")


def test_a_belt_enters_the_vortex_where_it_first_touches_it():
    assert laid((-6, 2), (0, -2), VORTEX) == ((-6, 2), ">>>>")
