import numpy as np
import pytest

from game.shapes.colours import parse_colour
from game.sim.query.gather import Gatherer
from game.sim.simulation import Simulation
from game.sim.snapshot import CELL_PHASES, NO_COLOUR, PULSE_PHASES, Detail, Figure, Motion, View
from game.world.area import Area
from game.world.diagrams import diagram
from game.world.rig import Rig
from tests.sim.factories import factory

AREA = Area(0, 0, 16, 16)
FAR = View(AREA, AREA, range(1), Detail.FAR)
RED, BLUE = map(parse_colour, "rb")


def cells_of(simulation):
    return Gatherer(simulation).gather(FAR).presence.cells


def steps(cells):
    return set(np.diff(cells["phase"].astype(int)) % PULSE_PHASES)


@pytest.mark.parametrize("may_rest", [False, True])
def test_a_belt_has_its_loads_colour_and_moves_or_is_stuck_or_empty(may_rest):
    stuck = diagram(".\nI> > R> >\n. > > >", shape="CrCrCrCr")
    simulation = Simulation.on_rig(stuck, Rig(), threads=1)
    moving = factory("I> > > > T>", shape="CrCrCrCr")
    for each in (simulation, moving):
        each.may_rest = may_rest
        each.advance(3600)
        assert (each.resting.share > 0) == may_rest
    belts, cells = cells_of(moving)[0, 1:4], cells_of(simulation)
    assert set(belts[["figure", "motion", "colour"]].tolist()) == {
        (Figure.BELT, Motion.MOVING, RED)
    }
    assert steps(belts) == {CELL_PHASES}
    assert cells[1, 1:4][["motion", "colour"]].tolist() == [(Motion.STUCK, RED)] * 3
    assert cells[2, 1:4][["motion", "colour"]].tolist() == [(Motion.IDLE, NO_COLOUR)] * 3


def test_paint_spreads_from_its_source_even_where_a_pipe_turns_back():
    simulation = factory(
        """
        .  .  I> F> T>
        Q> -> .  .  .
        """,
        Q=("paint-source", "b"),
    )
    bend = factory(
        """
        Q> -> -> -> +>
        .  -> -> -> +>
        """,
        Q=("paint-source", "b"),
    )
    for each in (simulation, bend):
        each.advance(600)
    cells = cells_of(bend)
    assert set(cells[:2, 1:4][["figure", "colour"]].ravel().tolist()) == {(Figure.PIPE, BLUE)}
    assert steps(cells[0, 1:4]) == steps(cells[1, 3:0:-1]) == {CELL_PHASES}
    assert cells_of(simulation)[0, 3]["motion"] == Motion.STUCK  # its paint never arrives


def test_a_distant_view_brings_no_resting_cluster_to_the_present():
    simulation = factory("I> > R> > T>")
    simulation.advance(3600)
    before = simulation.tables.clusters.rows["time"].copy()
    assert before.min() < simulation.tick - 600
    cells_of(simulation)
    assert np.array_equal(simulation.tables.clusters.rows["time"], before)


def test_a_map_is_read_again_in_slices_and_is_new_only_when_it_differs(monkeypatch):
    monkeypatch.setattr("game.sim.query.presence.SLICE", 2)
    simulation = factory("I> > > > > > T>", shape="CrCrCrCr")
    gatherer, maps = Gatherer(simulation), []
    for tick in range(1, 900):
        simulation.step(tick, lambda: gatherer.prepare(FAR))
        maps.append(gatherer.read(FAR, tick).presence)
    assert (maps[0].cells["colour"][0, 1:6] == NO_COLOUR).all()
    assert (maps[-1].cells["colour"][0, 1:6] == RED).all()
    assert maps[-1] is maps[-300]


def test_another_floor_shows_dimly_where_the_players_is_bare():
    cells = cells_of(factory("> .", "-> ->"))[0, :2]
    assert cells[["figure", "is_dim"]].tolist() == [(Figure.BELT, False), (Figure.PIPE, True)]


@pytest.mark.parametrize("step", [1, 4, 32])
def test_a_map_that_was_panned_and_zoomed_equals_one_read_afresh(step):
    mill = diagram("I> > R> > T>\n.\nW> -> -> ->", ".\n> > >", W=("paint-source", "b"))
    places = [(x, y) for x in range(-200, 200, 11) for y in range(-200, 200, 13)]
    simulation = Simulation.on_rig(mill.repeated(places), Rig(), threads=1)
    simulation.advance(200)
    gatherer, rng = Gatherer(simulation), np.random.default_rng(step)
    for _ in range(25):
        left, top, width, height = (32 * rng.integers((-7, -7, 1, 1), (3, 3, 9, 9))).tolist()
        area = Area(left, top, left + width, top + height)
        view = View(area, area, range(1), Detail.FAR, step)
        gatherer.prepare(view)
        panned = gatherer.read(view, simulation.tick).presence
        assert panned.area == area
        assert np.array_equal(panned.cells, Gatherer(simulation).gather(view).presence.cells)


def test_a_map_that_never_stops_panning_still_shows_a_jam(monkeypatch):
    monkeypatch.setattr("game.sim.query.presence.SLICE", 1)
    simulation = Simulation.on_rig(diagram("I> > > > R> >\n. . . . . > >"), Rig(), threads=1)
    gatherer = Gatherer(simulation)
    for frame in range(120):
        simulation.advance(20)
        view = FAR._replace(still_area=AREA._replace(right=16 + frame))
        gatherer.prepare(view)
    assert gatherer.read(view, simulation.tick).presence.cells[0, 1]["motion"] == Motion.STUCK


def test_a_map_that_has_been_handed_out_never_changes():
    simulation = factory("I> > > > R> >")
    gatherer, seen = Gatherer(simulation), []
    for _ in range(40):
        gatherer.prepare(FAR)
        cells = gatherer.read(FAR, simulation.tick).presence.cells
        seen.append((cells, cells.tobytes()))
        simulation.advance(60)
    assert all(cells.tobytes() == then for cells, then in seen)
    assert len({then for _, then in seen}) > 1
