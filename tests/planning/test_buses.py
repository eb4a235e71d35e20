"""Several belts or pipes in one drag. A path lists where the mouse goes, with C for an anchor."""

import random
from contextlib import closing

import pytest

from game.catalog.kind import EAST, FLOORS, SOUTH, Role
from game.planning.building import lay
from game.planning.buses import Bus
from game.planning.ground import Ground, lookup_in
from game.planning.open_ends import MOST_LANES
from game.planning.tools import Drag, Tool
from game.sim.simulation import Simulation
from game.world.commands import Undo, Verdict
from game.world.layout import Building
from tests.planning.test_laying import X, Y, drawn, put, standing

C = "anchor"


@pytest.fixture
def simulation():
    with closing(Simulation.new(0, threads=1)) as simulation:
        yield simulation


def dragged(path, **how):
    """A point with a third number changes floor there first."""
    x, y, floor = (*path[0], 0)[:3]
    drag = Drag.at((X + x, Y + y), floor)._replace(**how)
    for point in path[1:]:
        if point == C:
            drag = drag.anchored()
        else:
            x, y, floor = (*point, floor)[:3]
            drag = drag.to((X + x, Y + y), floor)
    return drag


def drag(simulation, path, lanes=1, floors=1, kind="belt", **how):
    outcome = lay(Tool(kind, bus=Bus(lanes, floors)), dragged(path, **how), simulation)
    return bool((outcome.verdicts < Verdict.OCCUPIED).all())


def lines(simulation, kind="belt"):
    """Give the two open connectors of each line, a belt's inlet first. None may branch."""
    ground = Ground(lookup_in(simulation.world), Tool(kind).line.carries)
    left, found = standing(simulation), []
    while left:
        line = set(simulation.connected(*next(iter(left))[1:4]))
        assert all(len(ground.ports(piece)) <= 2 for piece in line)
        loose = [port for piece in line for port in ground.ports(piece)]
        loose = [port for port in loose if not ground.is_linked(port)]
        loose.sort(key=lambda port: (port.role != Role.IN, port.tile))
        found.append(tuple((x - X, y - Y, floor) for (x, y, floor), _, _ in loose))
        left -= line
    return sorted(found)


CASES = {
    "a click lays a row": (3, [(0, 1)], ">/>/>"),
    "straight": (3, [(0, 1), (2, 1)], "> > >/> > >/> > >"),
    "west takes the same tiles as east": (2, [(2, 0), (0, 0)], "< < </< < <"),
    "right": (3, [(0, 1), (2, 1), (2, 3)], "> > > v/> > v v/> v v v/. v v v"),
    "left": (3, [(0, 2), (2, 2), (2, 0)], ". ^ ^ ^/> ^ ^ ^/> > ^ ^/> > > ^"),
    "the mouse strays within the bus": (3, [(0, 1), (2, 1), (2, 2)], "> > >/> > >/> > >"),
    "it strays at the start": (3, [(1, 0), (2, 0), (2, 2)], "v v v/v v v/v v v"),
    "a step aside": (2, [(0, 0), (2, 0), C, (2, 1), (4, 1)], "> > v/> v > > >/. > > > >"),
    "a turn back is given room": (
        2,
        [(0, 0), (2, 0), C, (2, 1), (0, 1)],
        "> > v/> v v/< < v/< < <",
    ),
    "going back shortens it": (2, [(0, 0), (4, 0), C, (1, 0)], "> >/> >"),
}


@pytest.mark.parametrize(("lanes", "path", "after"), CASES.values(), ids=CASES)
def test_a_bus_keeps_its_lanes_side_by_side(simulation, lanes, path, after):
    assert drag(simulation, path, lanes)
    assert standing(simulation) == drawn(after)


def test_a_bus_can_be_reversed(simulation):
    assert drag(simulation, [(0, 0), (2, 0), (2, 2)], 2, backwards=True)
    assert standing(simulation) == drawn("< < </< < ^/. ^ ^")


@pytest.mark.parametrize("kind", ["belt", "pipe"])
def test_a_port_turns_a_corner_and_is_one_undo_step(simulation, kind):
    assert drag(simulation, [(0, 1), (10, 1), (10, 9)], 4, 3, kind)
    wanted = [((0, lane, z), (11 - lane, 9, z)) for lane in range(4) for z in range(3)]
    assert lines(simulation, kind) == wanted
    simulation.execute(Undo())
    assert not standing(simulation)


@pytest.mark.parametrize("kind", ["belt", "pipe"])
@pytest.mark.parametrize(
    ("floors", "start", "end"), [(1, 0, 1), (1, 0, 2), (1, 2, 0), (2, 0, 1), (2, 1, 0)]
)
def test_lanes_change_floor_together(simulation, kind, floors, start, end):
    assert drag(simulation, [(0, 1, start), (4, 1), (9, 1, end)], 4, floors, kind)
    wanted = [((0, y, start + z), (9, y, end + z)) for y in range(4) for z in range(floors)]
    assert lines(simulation, kind) == wanted
    assert {b.x - X for b in standing(simulation) if "lift" in b.kind} == {4, 3 + floors}


def test_a_bus_on_every_floor_has_nowhere_to_climb(simulation):
    assert drag(simulation, [(0, 0), (4, 0), (9, 0, 1)], 2, FLOORS)
    assert {b.kind for b in standing(simulation)} == {"belt"}


def test_a_bus_doubles_back_through_its_lifts(simulation):
    assert drag(simulation, [(0, 1), (4, 1), (0, 1, 1)], 3)
    assert lines(simulation) == [((0, y, 0), (0, y, 1)) for y in range(3)]


@pytest.mark.parametrize("kind", ["belt", "pipe"])
def test_any_drag_that_fits_keeps_every_lane_whole_and_apart(simulation, kind):
    dice, fitted = random.Random(1), 0
    for _ in range(120):
        lanes, floors, path = dice.randint(2, 6), dice.choice((1, 1, 2, 3)), [(0, 0)]
        for _ in range(dice.randint(1, 3)):
            x, y = (at + dice.randint(-9, 9) for at in (path[-2] if path[1:] else path[0])[:2])
            path += [(x, y, dice.randrange(FLOORS)), C]
        if drag(simulation, path, lanes, floors, kind):
            fitted += 1
            found = lines(simulation, kind)
            assert [len(ends) for ends in found] == [2] * lanes * floors, path
            xs, ys, zs = (set(axis) for axis in zip(*(ends[1] for ends in found), strict=True))
            if kind == "belt":
                assert sorted((len(xs), len(ys))) == [1, lanes], path
                assert len(zs) == floors, path
        simulation.execute(Undo())
        assert not standing(simulation)
    assert fitted > 90


@pytest.mark.parametrize("kind", ["belt", "pipe"])
def test_a_bus_leaps_another_and_joins_none_of_it(simulation, kind):
    assert drag(simulation, [(4, -3), (4, 6)], 4, kind=kind)
    assert drag(simulation, [(0, 1), (9, 1)], 4, kind=kind)
    down = [((x, -3, 0), (x, 6, 0)) for x in range(3, 7)]
    assert lines(simulation, kind) == [((0, y, 0), (9, y, 0)) for y in range(4)] + down


def test_a_bus_that_ends_on_the_side_of_a_belt_does_not_merge_into_it(simulation):
    put(simulation, drawn(". . v/. . v/. . v"))
    assert not drag(simulation, [(0, 0), (2, 0)], 2)
    assert {b.kind for b in standing(simulation)} == {"belt"}


def test_laying_a_bus_again_changes_nothing(simulation):
    assert drag(simulation, [(0, 1), (6, 1), (6, 7)], 4)
    before = standing(simulation)
    assert drag(simulation, [(1, 1), (6, 1), (6, 6)], 4)
    assert standing(simulation) == before


def test_a_bus_stops_at_the_machines_that_it_is_dragged_onto(simulation):
    put(simulation, drawn(". . R>/. . R>"))
    assert drag(simulation, [(0, 0), (2, 0)], 2)
    assert standing(simulation) == drawn("> > R>/> > R>")


def test_a_port_fills_the_vortex_from_twelve_sources(simulation):
    tiles = [(y, floor) for y in range(-2, 2) for floor in range(3)]
    put(simulation, [Building("item-source", -9, *at, EAST, "CuCuCuCu") for at in tiles])
    assert drag(simulation, [(-9 - X, -Y), (-X, -Y)], takes_all=True)
    belts = {b[1:4] for b in standing(simulation) if b.kind == "belt"}
    assert belts == {(x, *at) for x in range(-8, -3) for at in tiles}


ENDS = {
    "from the top one": (">/>/>", [(0, 0), (2, 0)], "> > >/> > >/> > >"),
    "from just before them": (">/>/>", [(1, 2), (2, 2)], "> > >/> > >/> > >"),
    "ragged": ("> >/>/> > >", [(1, 0), (3, 0)], "> > > >/> > > >/> > > >"),
    "turning at once": ("> >/> >", [(1, 0), (1, 3)], "> > > v/> > v v/. . v v/. . v v"),
    "back and aside": ("> >/> >", [(1, 0), (0, 0), (0, 3)], "> > > v/> > v v/< < < v/< < < <"),
    "not across a gap": (">/>/./>", [(0, 0), (1, 0)], "> >/> >/./>"),
    "not one that runs the other way": (">/>/<", [(0, 0), (1, 0)], "> >/> >/<"),
    "not one that is in use": (">/>/> T>", [(0, 0), (1, 0)], "> >/> >/> T>"),
    "machines": ("R>/R>", [(0, 1), (2, 1)], "R> > >/R> > >"),
    "inlets, upstream": (". . > >/. . > >", [(2, 0), (0, 0)], "> > > >/> > > >"),
    "a lone belt": (">", [(0, 0), (2, 0)], "> > >"),
}


@pytest.mark.parametrize(("before", "path", "after"), ENDS.values(), ids=ENDS)
def test_a_drag_can_take_all_the_open_ends_beside_its_start(simulation, before, path, after):
    put(simulation, drawn(before))
    assert drag(simulation, path, takes_all=True)
    assert standing(simulation) == drawn(after)


def test_otherwise_a_single_belt_takes_only_its_own_end(simulation):
    put(simulation, drawn(">/>"))
    assert drag(simulation, [(0, 0), (2, 0)])
    assert standing(simulation) == drawn("> > >/>")


@pytest.mark.parametrize("kind", ["belt", "pipe"])
@pytest.mark.parametrize("how", [{"lanes": 12}, {"takes_all": True}])
@pytest.mark.parametrize("lane", [0, 4, 11])
def test_twelve_lanes_bend_in_one_drag_from_any_of_their_ends(simulation, kind, how, lane):
    assert drag(simulation, [(0, 5), (3, 5)], 12, kind=kind)
    assert drag(simulation, [(3, lane), (20 - lane, lane), (20 - lane, 15)], kind=kind, **how)
    assert lines(simulation, kind) == [((0, y, 0), (20 - y, 15, 0)) for y in range(12)]


def test_no_more_ends_are_taken_than_a_bus_has_lanes(simulation):
    put(simulation, [Building("belt", X + x, Y, 0, SOUTH) for x in range(40)])
    assert drag(simulation, [(20, 0), (20, 1)], takes_all=True)
    assert len(standing(simulation)) == 40 + MOST_LANES
