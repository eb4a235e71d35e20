"""Pieces, intakes, stations and ports find their places in blocks."""

import pytest

from game.catalog.kind import BLOCK, EAST, NORTH, SOUTH, STEPS, WEST, Carries
from game.planning.building import lay
from game.planning.buses import Bus
from game.planning.ground import Ground, lookup_in
from game.planning.modules.pasting import paste_of
from game.planning.moving import turn_one
from game.planning.pointing import Pointer
from game.planning.tools import Drag, Tool
from game.world.blocks import in_block, port
from game.world.layout import Building, Layout
from tests.planning.blocks import FAR, a_minute, drag, module, pieces, put, sink, source, tile


def standing(sim):
    return {b for b in sim.world.layout().moved(-FAR * BLOCK, -FAR * BLOCK) if b.kind != "vortex"}


def test_a_piece_snaps_to_its_block_replaces_another_and_turns_in_place(sim):
    drag(sim, (0.3, -0.4), (0, 1), hand="trunk-splitter")
    drag(sim, (0, 1), hand=Tool("main-corner", SOUTH))
    turn_one(Pointer(tile(0.4, 0.4), 0, is_near=False), 1, sim)
    expected = {in_block("trunk-splitter", 0, 0, 0, SOUTH), in_block("main-corner", 0, 1, 0, SOUTH)}
    assert standing(sim) == expected


@pytest.mark.parametrize("way", range(4))
def test_a_station_put_against_a_port_gets_a_trunk_between(sim, way):
    put(sim, *source(0, 0, way))
    station, piece = drag(sim, STEPS[way], hand="trunk-loader").placed
    sim.advance(60 * 120)
    assert piece.kind == "trunk" and sim.inspect(*station[1:4]).rate == 1440


@pytest.mark.parametrize(("kind", "x"), [("trunk-unloader", 1), ("trunk-loader", -1)])
def test_a_module_is_not_put_against_a_station(sim, kind, x):
    put(sim, in_block(kind, 0, 0))
    outcome = drag(sim, (x, 0), hand=paste_of(module(), 0).turned(0))
    assert not outcome.placed and "for a trunk" in outcome.why
    assert drag(sim, (2 * x, 0), hand=module()).placed


def test_an_intake_turns_to_the_trunk_and_bends_its_end(sim):
    put(sim, *source(4 - FAR, -FAR, SOUTH), in_block("trunk", 4 - FAR, 1 - FAR, 0, SOUTH))
    drag(sim, (3 - FAR, 1 - FAR), hand="intake")
    assert a_minute(sim, "delivered") == 1440


@pytest.mark.parametrize(("kind", "piece"), [("trunk-loader", ">:>v"), ("trunk-unloader", "^>:>")])
def test_a_station_faces_a_trunk_takes_a_name_and_leads_on_to_rails(sim, kind, piece):
    drag(sim, (0, 0), (2, 0))
    station, _ = drag(sim, (1, 1.3), hand=kind).placed
    assert station.setting and pieces(sim)[1, 0] == piece
    rails = lay(Tool("rail"), Drag.at(station[1:3], 0).to((station.x + 40, station.y), 0), sim)
    assert len(rails.placed) >= 34 and station in sim.connected(station.x + 40, station.y, 0)


@pytest.mark.parametrize(
    ("at", "side"), [((0.3, 0.1), EAST), ((0, 0.4), SOUTH), ((-0.4, 0), WEST), ((0.1, -0.2), NORTH)]
)
def test_a_port_goes_on_the_nearest_edge_in_place_of_another(sim, at, side):
    drag(sim, at, hand="port-out")
    assert standing(sim) == set(port("launcher", 0, 0, side))
    drag(sim, at, hand="paint-port-out")
    assert standing(sim) == set(port("pipe-entrance", 0, 0, side))


@pytest.mark.parametrize("hand", ["port-out", "port-in", "paint-port-out"])
@pytest.mark.parametrize(
    ("there", "fitting", "way"),
    [
        ("launcher", "catcher", EAST),
        ("catcher", "launcher", WEST),
        ("pipe-entrance", "pipe-exit", EAST),
    ],
)
def test_a_port_that_faces_another_fits_it(sim, hand, there, fitting, way):
    put(sim, *port(there, 0, 0, way))
    drag(sim, (0.6, 0), hand=hand)
    assert standing(sim) == {*port(there, 0, 0, way), *port(fitting, 1, 0, way)}


def test_a_new_port_joins_the_trunk_that_it_faces(sim):
    drag(sim, (0, 0), (2, 0))
    drag(sim, (1, 0.6), hand=Tool("port-out").turned(1))
    assert set(port("catcher", 1, 1, SOUTH)) < standing(sim) and pieces(sim)[1, 0] == ">:>v"


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize("lane", [0, 3])
@pytest.mark.parametrize(
    ("x", "y", "way"), [(2, 0, EAST), (2, 1, EAST), (1, 2, SOUTH), (1, -1, NORTH)]
)
def test_a_bus_from_port_to_port_meets_every_lane(sim, x, y, way, lane, backwards):
    catchers = port("catcher", 0, 0, EAST)
    put(sim, *source(-1, 0), *catchers, *port("launcher", x, y, way))
    put(sim, *sink(x + (way == EAST), y + (way == SOUTH) - (way == NORTH), way))
    ends = Layout.of([catchers[1], port("launcher", x, y, way)[lane]]).moved(
        FAR * BLOCK, FAR * BLOCK
    )
    start, end = [b[1:3] for b in ends][:: -1 if backwards else 1]
    lay(Tool("belt"), Drag.at(start, 0)._replace(takes_all=True).to(end, 0), sim)
    assert a_minute(sim) == 1440


@pytest.mark.parametrize("lane", range(4))
def test_a_bus_from_bare_ground_lines_up_with_the_port_that_it_ends_at(sim, lane):
    launchers = Layout.of(port("launcher", 0, 0, EAST))
    put(sim, *launchers)
    end = list(launchers.moved(FAR * BLOCK, FAR * BLOCK))[lane]
    lay(Tool("belt", bus=Bus(4, 3)), Drag.at(tile(-1, -1), 0).to(end[1:3], 0), sim)
    ground = Ground(lookup_in(sim.world), Carries.SHAPES)
    halves = launchers.moved(FAR * BLOCK, FAR * BLOCK)
    assert all(ground.is_linked(*ground.ports(half)) for half in halves)


@pytest.mark.parametrize("start", [(5, 9), (17, 2), (18, 16)])
def test_one_belt_reaches_a_launcher_of_a_port_from_any_side(sim, start):
    put(sim, *port("launcher", 0, 0, EAST), Building("item-source", *start, 0, EAST, "CuCuCuCu"))
    put(sim, *sink(3, 0))
    drag(sim, (0, 0), (3, 0))
    corner, end = FAR * BLOCK, (17, 11 if start[1] > 10 else 8)
    path = [(corner + x, corner + y) for x, y in (start, end)]
    lay(Tool("belt"), Drag.at(path[0], 0).to(path[1], 0), sim)
    assert a_minute(sim) == 120
