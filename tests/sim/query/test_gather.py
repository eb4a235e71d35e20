import numpy as np
import pytest

from game.catalog.kind import Family
from game.catalog.kinds import NUMBER
from game.shapes.colours import LETTERS
from game.sim.query.gather import Gatherer
from game.sim.simulation import Simulation
from game.sim.snapshot import Above, Detail, Figure, Stall, View
from game.world.area import Area
from game.world.commands import Build, Clear
from game.world.diagrams import diagram
from tests.sim.factories import factory

AREA = Area(0, 0, 16, 16)
NEAR = View(AREA, AREA, range(3), Detail.NEAR)


def test_a_shape_moves_evenly_through_corners_lifts_throws_and_machines():
    simulation = factory(
        "E> > v\n. . > U>\n. . . . . . . . . . . .", ".\n. . . . L> . . A> R> > T>"
    )
    gatherer, path = Gatherer(simulation), []
    for tick in range(1, 660):
        simulation.step(tick, lambda: gatherer.clusters_in(NEAR))
        for lag in (0.75, 0.25):
            items = gatherer.read(NEAR, tick - lag).items
            path.append(items[np.argmax(items["x"] + items["y"])].copy())
    path = np.array(path)
    steps = np.hypot(np.diff(path["x"]), np.diff(path["y"])) * 120
    assert steps.min() == pytest.approx(np.pi / 4, abs=0.01)
    assert steps.max() == pytest.approx(1, abs=0.01)
    assert path["floor"][[0, -1]].tolist() == [0, 1]
    assert path["x"][path["rise"].argmax()] == pytest.approx(6, abs=0.02)
    assert path["rise"].max() == pytest.approx(1, abs=0.01)


def test_a_view_gathers_only_its_tiles_and_floors():
    simulation = factory("I> " + "> " * 60 + "T>", "I> > > T>")
    simulation.advance(4000)
    area = Area(30, 0, 40, 1)
    snapshot = Gatherer(simulation).gather(View(area, area.grown(2), range(1), Detail.MIDDLE))
    assert 20 <= len(snapshot.items) <= 24
    assert sorted(b.x for b in snapshot.still.buildings) == list(range(28, 42))
    whole = Gatherer(simulation).gather(NEAR._replace(floors=range(1)))
    assert set(whole.items["floor"]) == set(whole.machines["floor"]) == {0}


def test_the_still_part_is_kept_until_an_edit():
    simulation = factory("I> > > T>")
    gatherer = Gatherer(simulation)
    first = gatherer.gather(NEAR).still
    assert gatherer.gather(NEAR).still is first
    simulation.execute(Clear(Area(1, 0, 2, 1), 0))
    snapshot = gatherer.gather(NEAR)
    assert len(snapshot.still.buildings) == 3
    assert snapshot.edits == ((snapshot.still.revision, Area(1, 0, 2, 1)),)


def test_far_away_a_cell_is_lit_by_its_buildings_and_nothing_moves():
    simulation = factory("I> > > > > > > > R>")
    simulation.advance(500)
    snapshot = Gatherer(simulation).gather(View(AREA, AREA, range(1), Detail.FAR, 4))
    figures = Figure.MACHINE + Family.MINING, Figure.BELT, Figure.MACHINE + Family.TURNING
    assert snapshot.presence.cells["figure"][0].tolist() == [*figures, Figure.NOTHING]
    assert not snapshot.presence.cells["figure"][1:].any()
    assert len(snapshot.items) == len(snapshot.machines) == 0


def test_floors_too_faint_to_see_give_buildings_but_nothing_that_moves():
    simulation = factory("I> > U>", ". . . R> T>")
    simulation.advance(600)
    snapshot = Gatherer(simulation).gather(NEAR._replace(lowest_moving=1))
    assert set(snapshot.items["floor"]) == set(snapshot.machines["floor"]) == {1}
    assert len(snapshot.still.buildings) == 5


def test_a_patient_view_keeps_its_items_until_time_an_edit_or_a_move():
    simulation = factory("I> > > > T>")
    gatherer, view = Gatherer(simulation), NEAR._replace(patience=3)

    def items_after(ticks, view):
        simulation.step(simulation.tick + ticks, lambda: gatherer.clusters_in(view))
        return gatherer.read(view, simulation.tick).items

    simulation.advance(600)
    first = items_after(1, view)
    assert items_after(2, view) is first
    later = items_after(1, view)
    assert np.array_equal(later["x"], Gatherer(simulation).gather(view).items["x"])
    simulation.execute(Clear(Area(2, 0, 3, 1), 0))
    assert len(items_after(0, view)) == len(later) - 2
    assert len(items_after(0, view._replace(area=Area(50, 0, 60, 9)))) == 0


def paintworks(text):
    sources = {letter: ("paint-source", letter.lower()) for letter in "RG"}
    simulation = Simulation.new(seed=0, threads=1)
    simulation.execute(Build(diagram(text, **sources, M="mixer", V="tank").moved(4, 0)))
    return simulation


def of_kind(records, kind):
    return records[records["kind"] == NUMBER[kind]]


def test_pipes_and_tanks_give_their_segment_and_their_share_of_it():
    simulation = paintworks(". . . . . . ->\nR> X> -> -> . V>")
    simulation.advance(205)
    paint = Gatherer(simulation).gather(NEAR).paint
    (segment,) = simulation.segments_at(6, 1, 0)
    shares = np.concatenate([of_kind(paint, "pipe"), of_kind(paint, "tank")])
    assert 0 < segment.litres < segment.volume
    assert shares["level"] == pytest.approx([segment.litres / segment.volume] * 4)
    assert shares["litres"] == pytest.approx(shares["level"] * [10, 10, 10, 2400])
    assert set(shares["colour"]) == {LETTERS.index("r")}
    assert of_kind(paint, "pump")["flow"] == pytest.approx([1200])


def test_a_mixer_shows_both_intakes_and_their_mix_and_turns_while_it_works():
    simulation = paintworks("R> . . . . . .\nG> M> . . -> . V>\n. . . . . . .")
    simulation.advance(125)
    snapshot = Gatherer(simulation).gather(NEAR)
    (mixer,) = of_kind(snapshot.paint, "mixer")
    assert [LETTERS[colour] for colour in mixer["colours"]] == ["g", "r", "y"]
    assert mixer["fills"].min() > 0
    assert of_kind(snapshot.machines, "mixer")[["phase", "stall"]].tolist() == [(0.25, Stall.NONE)]


def test_stalled_machines_say_why_and_rest():
    simulation = paintworks(". .\nR> M>")
    simulation.advance(605)
    (mixer,) = of_kind(Gatherer(simulation).gather(NEAR).machines, "mixer")
    assert (mixer["phase"], mixer["stall"]) == (1, Stall.NO_PAINT)
    simulation = paintworks("I> > H> >")
    simulation.advance(1200)
    machines = Gatherer(simulation).gather(NEAR).machines
    assert of_kind(machines, "half-destroyer")["stall"].tolist() == [Stall.BLOCKED]


def test_a_view_of_pipes_alone_keeps_their_segment_at_the_present():
    simulation = paintworks("R> X> " + "-> " * 60)
    area = Area(30, 0, 34, 1)
    gatherer, view = Gatherer(simulation), View(area, area, range(1), Detail.NEAR)
    for tick in range(1, 100):
        simulation.step(tick, lambda: gatherer.clusters_in(view))
        level = gatherer.read(view, tick).paint["level"][0]
        (segment,) = simulation.segments_at(30, 0, 0)
        assert level == pytest.approx(segment.litres / segment.volume)
    assert 0 < level < 1


def test_the_floor_above_gives_its_own_buildings_and_at_most_its_items():
    simulation = factory("I> > U>", ". . . > R> T>", "I> > T>")
    simulation.advance(600)
    gatherer, view = Gatherer(simulation), NEAR._replace(floors=range(1))
    assert gatherer.gather(view).still.overhead is None
    for above, floors in ((Above.BUILDINGS, {0}), (Above.ITEMS, {0, 1})):
        snapshot = gatherer.gather(view._replace(above=above))
        assert sorted(b.kind for b in snapshot.still.overhead) == ["belt", "rotator-cw", "trash"]
        assert set(snapshot.items["floor"]) == floors
        assert set(snapshot.machines["floor"]) == {0}
        assert not snapshot.items["is_worked"].any()
