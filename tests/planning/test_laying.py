"""What a drag builds among pairs, sinks, other belts and rows of machines."""

from contextlib import closing

import pytest

from game.planning.laying import Withheld
from game.planning.tools import Drag, Tool
from game.sim.simulation import Simulation
from game.storage.shapez2.importing import read_blueprint
from game.world import arranging
from game.world.commands import Build, Verdict
from game.world.diagrams import diagram
from game.world.layout import Building, Layout

X, Y = 40, 40
PAIRS = {
    "belt": ("launcher", "catcher"),
    "pipe": ("pipe-entrance", "pipe-exit"),
    "wire": ("wire-launcher", "wire-catcher"),
}


@pytest.fixture
def simulation():
    with closing(Simulation.new(0, threads=1)) as simulation:
        yield simulation


def drawn(text, **legend):
    return set(diagram(text.replace("/", "\n"), **legend).moved(X, Y))


def standing(simulation):
    return {building for building in simulation.world.layout() if building.kind != "vortex"}


def command(simulation, cells, kind="belt"):
    drag = Drag.at((X + cells[0][0], Y + cells[0][1]), 0)
    for x, y in cells[1:]:
        drag = drag.to((X + x, Y + y), 0)
    return Tool(kind).command(drag, simulation.world)


def drag(simulation, cells, kind="belt"):
    build = command(simulation, cells, kind)
    assert (simulation.world.judge(build) < Verdict.OCCUPIED).all()
    simulation.execute(build)


def put(simulation, buildings):
    simulation.execute(Build(Layout.of(buildings)))


CASES = {
    "back along an L": ("> > v/. . v/. . v", [(2, 2), (2, 0), (0, 0)], "< < </. . ^/. . ^"),
    "back past its ends": (". > v/. . v", [(2, 2), (2, 0), (0, 0)], "< < </. . ^/. . ^"),
    "the other elbow closes a ring": ("> v/. v", [(1, 1), (0, 1), (0, 0)], "> v/^ <"),
    "back over a pair": (
        "> L> T> A> v/. . . . v",
        [(4, 1), (4, 0), (0, 0)],
        "< A< T> L< </. . . . ^",
    ),
    "straight back over a pair": ("> > L> . A> > >", [(6, 0), (0, 0)], "< < A< . L< < <"),
    "back from a catcher": ("> > L> . A>", [(4, 0), (0, 0)], "< < A< . L<"),
    "back to a launcher": ("L> . A> > >", [(4, 0), (0, 0)], "A< . L< < <"),
    "back over a bare pair": ("L> . A>", [(2, 0), (0, 0)], "A< . L<"),
    "back from a sink changes nothing": ("L> . A> > T>", [(4, 0), (0, 0)], "L> . A> > T>"),
    "on from a bend into a trash": ("> v/. T>", [(1, 0), (3, 0)], "> > > >/. T>"),
    "on from the tile after it": ("> v/. T>", [(2, 0), (3, 0)], "> > > >/. T>"),
    "along it and on": ("> v/. T>", [(0, 0), (3, 0)], "> > > >/. T>"),
    "aside from a trash ahead": ("> > T>", [(1, 0), (1, 1)], "> v T>/. v"),
    "over a trash ahead": ("> > T>", [(1, 0), (4, 0)], "> L> T> A> >"),
    "on from a bend into a machine": ("> v/. Rv", [(1, 0), (2, 0)], "> s> >/. Rv"),
    "onto a catcher": (". . . . A> >", [(0, 0), (4, 0)], "> > L> . A> >"),
    "back from a lone catcher": (". . . . A> >", [(4, 0), (0, 0)], "> > L> . A> >"),
    "up to a catcher": (". . . . A> >", [(0, 0), (3, 0)], "> > L> . A> >"),
    "short of a catcher": (". . . . A> >", [(0, 0), (1, 0)], "> L> . . A> >"),
    "through a catcher": (". . . . A> >", [(0, 0), (6, 0)], "> > L> . A> > >"),
    "onto a catcher from aside": ("./. . . A> >", [(0, 0), (3, 0), (3, 1)], "v/> L> . A> >"),
    "onto a paired catcher": (". . L> . A>", [(0, 0), (4, 0)], "> > L> . A>"),
    "on from a launcher": ("> L>", [(1, 0), (5, 0)], "> L> . A> > >"),
    "one tile on from it": ("> L>", [(1, 0), (2, 0)], "> L> . A>"),
    "from the tile after a launcher": ("> L>", [(2, 0), (5, 0)], "> L> . A> > >"),
    "from where it could land": ("> L>", [(4, 0), (5, 0)], "> L> . . A> >"),
    "through a launcher": ("> L>", [(0, 0), (5, 0)], "> L> . A> > >"),
    "aside from a launcher": ("> L>", [(1, 0), (4, 0), (4, 1)], "> L> . A> v/. . . . v"),
    "past what is in the way": ("L> . . T>", [(0, 0), (6, 0)], "L> . . T> A> > >"),
    "past a belt across": ("L> . . v", [(0, 0), (5, 0)], "L> . . v A> >"),
    "out of another's reach": ("L> . A> L>", [(3, 0), (7, 0)], "L> . A> L> . . A> >"),
    "into a machine": ("L> . . R>", [(0, 0), (3, 0)], "L> . A> R>"),
    "from launcher to catcher": ("L> . . . . . A>", [(0, 0), (6, 0)], "L> . A> > L> . A>"),
    "back from an unfed launcher": (". . L>", [(2, 0), (0, 0)], "> > L>"),
    "across the belt between": (
        "> > >/> > >/> > >",
        [(1, 0), (1, 2)],
        "> s> >/L> v A>/> M> >",
    ),
}


@pytest.mark.parametrize(("before", "cells", "after"), CASES.values(), ids=CASES)
def test_a_belt_does_what_was_meant(simulation, before, cells, after):
    put(simulation, drawn(before))
    drag(simulation, cells)
    assert standing(simulation) == drawn(after)


@pytest.mark.parametrize("kind", ["pipe", "wire", "rail"])
def test_tracing_any_line_backwards_adds_nothing(simulation, kind):
    drag(simulation, [(0, 0), (3, 0), (3, 3)], kind)
    before = standing(simulation)
    drag(simulation, [(3, 3), (3, 0), (0, 0)], kind)
    assert standing(simulation) == before


@pytest.mark.parametrize("kind", ["pipe", "wire"])
@pytest.mark.parametrize(
    "cells", [[(0, 0), (6, 0)], [(6, 0), (0, 0)], [(-1, 0), (6, 0)], [(6, 0), (-1, 0)]]
)
@pytest.mark.parametrize("half", ["L>", "A<"])
def test_a_pipe_or_wire_completes_a_pair_from_either_end(simulation, kind, cells, half):
    (lone,) = drawn(half, **dict(zip("LA", PAIRS[kind], strict=True)))
    put(simulation, [lone])
    drag(simulation, cells, kind)
    assert lone in set(simulation.connected(X + 6, Y, 0))
    before = standing(simulation)
    drag(simulation, cells[::-1], kind)
    assert standing(simulation) == before


def test_a_launcher_with_no_room_for_a_catcher_is_refused(simulation):
    put(simulation, drawn("> L> . T> T> T> T>"))
    build = command(simulation, [(1, 0), (9, 0)])
    assert list(simulation.world.judge(build)) == [Verdict.OCCUPIED]


def test_a_launcher_that_reaches_the_vortex_needs_no_catcher(simulation):
    put(simulation, [Building("launcher", -7, 0)])
    assert not len(command(simulation, [(-7 - X, -Y), (-X, -Y)]).layout)


@pytest.mark.parametrize("kind", ["belt", "pipe", "wire"])
def test_a_cut_path_makes_no_junctions(simulation, kind):
    for y in (0, 2):
        drag(simulation, [(0, y), (2, y)], kind)
    put(simulation, drawn("./. R>"))
    assert isinstance(command(simulation, [(1, 0), (1, 2)], kind), Withheld)


def test_a_belt_leaps_a_rail_that_is_dragged_across_it(simulation):
    put(simulation, drawn("./> > >"))
    drag(simulation, [(1, 0), (1, 2)], "rail")
    assert drawn("./L> . A>") < standing(simulation)
    assert len(simulation.connected(X + 1, Y, 0)) == 3


def painters(machines):
    """Four lanes from a source to a trash, with the machines' paint tiles in column 6."""
    lanes = [f"I> > > > > > {machine}> > > > > T>" for machine in machines]
    rows = {"FFFF": "0/./1/./2/./3", "ffff": "./0/./1/./2/./3", "FfFf": "0/././1/2/././3"}[machines]
    return diagram("\n".join(row if row == "." else lanes[int(row)] for row in rows.split("/")))


@pytest.mark.parametrize("machines", ["FFFF", "ffff", "FfFf"])
@pytest.mark.parametrize("column", range(3, 10))
@pytest.mark.parametrize("quarters", [0, 1])
def test_a_pipe_along_a_row_of_painters_feeds_them_all(simulation, machines, column, quarters):
    source = Layout.of([Building("paint-source", column, -3, 0, 1, "r")])
    layout = arranging.turned(painters(machines).joined(source), quarters).moved(X, Y)
    put(simulation, layout)
    cells = [(column, -3), (column, 7)]
    drag(simulation, [(-y, x) for x, y in cells] if quarters else cells, "pipe")
    simulation.advance(60 * 30)
    for painter in (b for b in layout if b.kind.startswith("painter")):
        assert simulation.inspect(*painter[1:4]).rate == 30


@pytest.mark.parametrize(
    "cells", [[(5, 1), (5, 7)], [(6, 0), (6, 7)], [(5, 7), (5, 0)], [(4, 9), (4, -2)]]
)
def test_the_drag_may_begin_and_end_within_the_row(simulation, cells):
    put(simulation, painters("FFFF").moved(X, Y))
    drag(simulation, cells, "pipe")
    (segment,) = simulation.segments_at(X + 6, Y, 0)
    assert sum(b.kind == "painter" for b in segment.buildings) == 4


def test_a_passing_pipe_leaves_painters_that_have_paint_alone(simulation):
    put(simulation, painters("FFFF").moved(X, Y))
    drag(simulation, [(8, -1), (8, 7)], "pipe")
    drag(simulation, [(4, -1), (4, 7)], "pipe")
    (segment,) = simulation.segments_at(X + 4, Y - 1, 0)
    assert not any(b.kind == "painter" for b in segment.buildings)


def test_a_pipe_along_a_row_of_crystal_generators_reaches_them_all(simulation):
    put(simulation, drawn("/./".join(["> > > > G> >"] * 3), G="crystal-generator"))
    drag(simulation, [(3, -1), (3, 5)], "pipe")
    joined = simulation.connected(X + 3, Y - 1, 0)
    assert sum(building.kind == "crystal-generator" for building in joined) == 3


def test_every_lane_of_a_players_blueprint_is_fed_and_led_on_by_dragging(simulation, shapez2):
    pasted = read_blueprint(shapez2 / "blueprints/destroy-west-half.spz2bp").layout.moved(X, Y)
    put(simulation, pasted)
    for x in range(8, 12):
        put(simulation, diagram("I^").moved(X + x, Y + 24))
        put(simulation, diagram("T^").moved(X + x, Y - 5))
        drag(simulation, [(x, 24), (x, 17)])
        drag(simulation, [(x, 2), (x, -5)])
    assert set(pasted) < standing(simulation)
    simulation.advance(60 * 60)
    assert [simulation.inspect(X + x, Y - 5, 0).rate for x in range(8, 12)] == [120] * 4
