"""Wires and rails, dragged with the mouse. Each picture's top left tile is `CORNER`."""

import pytest

from game.catalog.kind import EAST, NORTH, SOUTH, WEST
from game.planning.ground import ports_of
from game.planning.lines import LINE_OF
from game.world.layout import Building
from tests.ui.build.test_dragging import CORNER, PIPES, at, carry_on, standing

MARKS = {"wire-bridge": "╫", "rail-cross": "╫", "wire-launcher": "(", "wire-catcher": ")"}


def placed(kind, x, y, rotation=EAST, floor=0):
    return Building(kind, *at((x, y))[0], floor, rotation)


def picture(player):
    rows = [[" "] * 9 for _ in range(7)]
    for b in standing(player):
        mark = MARKS.get(b.kind, "#")
        if line := LINE_OF.get(b.kind):
            mark = PIPES["".join(sorted("ESWN"[p.side] for p in ports_of(b, line.carries)))]
        rows[b.y - CORNER[1]][b.x - CORNER[0]] = mark
    return "/".join("".join(row).rstrip() for row in rows).rstrip("/")


def take(player, shelf, *buildings):
    player.start(*buildings).choose(shelf)
    player.press("1")


@pytest.mark.parametrize("shelf", ["Wires", "Trains"])
@pytest.mark.parametrize(
    ("cells", "after"),
    [
        ([(2, 0), (2, 2)], "  │/──╫──/  │"),
        ([(4, 0), (4, 2)], "    │/────╫/    │"),
        ([(2, 0), (2, 1)], "  │/──┴──"),
        ([(2, 1), (2, 2)], "/──┬──/  │"),
        ([(4, 1), (4, 2)], "/────┐/    │"),
    ],
)
def test_a_drag_crosses_a_line_and_joins_one_that_it_ends_on(player, shelf, cells, after):
    take(player, shelf)
    player.drag(*at((0, 1), (4, 1)))
    player.drag(*at(*cells))
    assert picture(player) == after
    player.drag(*at(*cells))
    assert picture(player) == after


def test_tab_makes_a_wire_join_those_that_it_crosses(player):
    take(player, "Wires")
    player.drag(*at((0, 1), (4, 1)))
    player.drag(*at((2, 0)), let_go=False)
    player.press("TAB")
    carry_on(player, (2, 2))
    assert picture(player) == "  │/──┼──/  │"


def test_a_rail_junction_is_not_turned_into_a_crossing(player):
    take(player, "Trains")
    for cells in ([(0, 1), (4, 1)], [(2, 0), (2, 1)], [(2, 2), (2, 1)]):
        player.drag(*at(*cells))
    assert picture(player) == "  │/──┴──/  │"
    assert "in the way" in player.screen.notice.shows().text


@pytest.mark.parametrize(("shelf", "after"), [("Wires", "─(#)─"), ("Trains", "──#──")])
def test_only_a_wire_leaps_what_is_in_its_way(player, shelf, after):
    take(player, shelf, placed("trash", 2, 0))
    player.drag(*at((0, 0), (4, 0)))
    assert picture(player) == after


@pytest.mark.parametrize("order", [1, -1])
def test_a_wire_swings_out_to_leap_the_belt_that_its_reader_stands_in(player, order):
    belts = [placed("belt", x, 3) for x in (0, 1, 3, 4, 5)]
    take(player, "Wires", *belts, placed("reader", 2, 3), placed("display", 5, 0))
    player.drag(*at((2, 3), (5, 0))[::order])
    assert picture(player) == "    ┌#/    │/    )/──#───/  │ (/  └─┘"
    assert not player.screen.notice.shows()


def test_a_way_round_keeps_clear_of_other_connectors(player):
    belts = [placed("belt", x, 3) for x in (0, 1, 3, 4, 5)]
    ends = placed("reader", 2, 3), placed("display", 5, 0)
    take(player, "Wires", *belts, *ends, placed("button", 3, 6, NORTH))
    player.drag(*at((2, 3), (5, 0)))
    assert picture(player) == " ┌───#/ │/ )/──#───/ (│/ └┘/   #"


def test_a_rail_runs_through_a_station_that_is_in_line(player):
    take(player, "Trains", placed("loader", 1, 3))
    player.drag(*at((1, 0), (1, 6)))
    assert picture(player) == " │/// #// │/ │"
    assert not player.screen.notice.shows()


def test_changing_floor_lifts_a_wire_but_not_a_rail(player):
    take(player, "Trains")
    player.drag(*at((0, 2), (2, 2)), let_go=False)
    player.press("E")
    assert player.camera.floor == 0
    player.press("ESCAPE")
    player.choose("Wires")
    player.press("1")
    player.drag(*at((0, 0), (1, 0)), let_go=False)
    player.press("E")
    carry_on(player, (2, 0))
    lift = placed("wire-lift-1-forward", 1, 0)
    assert {(b.kind, b.floor) for b in standing(player) - {lift}} == {("wire", 0), ("wire", 1)}


@pytest.mark.parametrize(
    ("order", "after"), [(1, " ┌──#/ │/ #/ │/ └──#"), (-1, "   ┌#/ ┌─┘/ #/ └─┐/   └#")]
)
def test_a_wire_between_machines_runs_from_an_output_to_a_free_input(player, order, after):
    sources = placed("constant", 4, 0, WEST), placed("button", 4, 4, WEST)
    take(player, "Wires", placed("and", 1, 2), *sources)
    player.drag(*at((4, 0), (1, 2))[::order])
    player.drag(*at((4, 4), (1, 2))[::order])
    assert picture(player) == after


@pytest.mark.parametrize(
    ("shelf", "keys", "kind"), [("Wires", "5555", "not"), ("Trains", "2", "depot")]
)
def test_a_building_takes_the_place_of_its_line_and_turns_to_match(player, shelf, keys, kind):
    take(player, shelf)
    player.drag(*at((1, 0), (1, 2)))
    player.press(*keys)
    player.drag(*at((1, 1)))
    assert standing(player) & {placed(kind, 1, 1, SOUTH), placed(kind, 1, 1, NORTH)}


@pytest.mark.parametrize(("keys", "rotation"), [("22", SOUTH), ("22RR", WEST), ("3", EAST)])
def test_a_button_faces_the_input_beside_it_unless_it_is_turned(player, keys, rotation):
    take(player, "Wires", placed("and", 1, 2))
    player.press(*keys)
    player.drag(*at((1, 1)))
    assert [b.rotation for b in standing(player) if b.kind != "and"] == [rotation]
