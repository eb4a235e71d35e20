import pytest

from game.shapes.codes import parse_shape
from game.sim.measure.trial import try_out
from game.sim.simulation import Simulation
from game.sim.snapshot import Stall
from game.world.area import Area
from game.world.commands import Build, Remove
from game.world.diagrams import diagram
from game.world.rig import Rig
from tests.sim.stories import story
from tests.sim.test_promise import start


def settled(*floors, **legend):
    simulation = Simulation.on_rig(diagram(*floors, **legend), Rig(), threads=1)
    simulation.advance(7207)
    return simulation


def test_a_building_shows_its_rate_against_its_top_rate_and_what_it_holds():
    simulation = settled("E> > R> > T>")
    rates = [(seen.rate, seen.top_rate) for x in range(5) if (seen := simulation.inspect(x, 0, 0))]
    assert rates == [(30, 30), (30, 120), (30, 60), (30, 120), (30, 0)]
    assert simulation.inspect(0, 0, 0).holds == (parse_shape("CuCuCuCu"),)
    assert simulation.inspect(2, 0, 0).reason == "Its inlet is short of shapes."
    assert simulation.inspect(9, 9, 0) is None
    simulation.execute(Remove(diagram(">")))
    simulation.advance(900)
    assert simulation.inspect(2, 0, 0).rate == 0


@pytest.mark.parametrize(
    ("text", "rate"),
    [
        ("I> L>", 120),
        (". . . I> L>", 120),
        ("I> L>\n. . . I> >\nI> R> L>", 300),
        ("I> L> . A> >", 120),
        ("I> L> . A> T>", 0),
        (". . L< I<", 0),
    ],
)
def test_the_vortex_counts_once_what_is_thrown_into_it(text, rate):
    simulation = Simulation.new(0, threads=1)
    simulation.execute(Build(diagram(text).moved(-8, 0)))
    simulation.advance(3600)
    assert simulation.inspect(0, 0, 0).rate == rate


def test_paint_buildings_show_litres():
    simulation = settled("I> F> T>\nQ> . -> X> L>", L="pipe-entrance")
    well, painter = simulation.inspect(0, 1, 0), simulation.inspect(1, 0, 0)
    assert (well.rate, well.top_rate, well.unit) == (300, 300, "L")
    assert [letter for letter, _ in painter.tanks] == ["r"]
    assert "short of paint" in painter.reason or painter.stall == Stall.NO_PAINT


@pytest.mark.parametrize(
    ("text", "half"), [(". . T>\nI> C>", "east half"), (".\nI> C> T>", "west half")]
)
def test_a_cutter_with_one_blocked_output_says_which(text, half):
    cutter = settled(text).inspect(1, 1, 0)
    assert (cutter.stall, cutter.port.meaning) == (Stall.BLOCKED, half)
    assert cutter.reason == f"Its outlet for the {half} leads nowhere."


@pytest.mark.parametrize(
    ("floors", "start_at", "cause", "reason"),
    [
        (["I> > R> > S> > >"], 0, (6, 0), "Its outlet leads nowhere."),
        (["I> > > < T>"], 1, (2, 0), "Its outlet leads nowhere."),
        (["I> > K> > T>", "> > ."], 0, (0, 1), "Nothing feeds its inlet."),
        (["I> > K> > T>"], 3, (2, 0), "Nothing feeds its inlet for the top."),
        (["I> > R> > F> T>"], 0, (4, 0), "Nothing fills its pipe."),
        (["I> > R> > H> > T>"], 0, (4, 0), "It runs at its top rate, and that is the limit."),
        (["E> > R> > R> > T>"], 5, (0, 0), "It runs at its top rate, and that is the limit."),
        (["I> > M> > v\n. . ^ < <".replace("M", "m")], 0, (2, 0), "This loop is full"),
    ],
)
def test_a_jam_is_followed_to_its_first_cause(floors, start_at, cause, reason):
    found = settled(*floors).first_cause(start_at, 0, 0)
    assert (found.building.x, found.building.floor) == cause
    assert found.reason.startswith(reason)


LIMIT = "It runs at its top rate, and that is the limit."


@pytest.mark.parametrize(
    ("text", "start_at", "cause", "reason"),
    [
        (". . I> F> T>\n. . ->", (2, 0), (3, 0), "Nothing fills its pipe."),
        (". . I> F> T>\n. . ->", (2, 1), (2, 1), "Nothing fills this pipe."),
        (". . I> F> T>\n-> X> ->", (3, 0), (1, 1), "Nothing fills its pipe."),
        (". . I> F> T>\nZ> X> ->", (3, 0), (0, 1), "It is not set yet."),
        (". . . . I> F> T>\nV> Y> . . ->", (5, 0), (1, 1), "Nothing fills its pipe."),
        ("I> F> T> I> F> T>\nQ> . -> ->", (1, 0), (0, 1), LIMIT),
        ("Q> -> ->", (0, 0), (0, 0), "Nothing draws from its pipe."),
        ("Q> -> ->", (1, 0), (1, 0), "Nothing draws from this pipe."),
        ("Q> -> X> ->", (0, 0), (2, 0), "Nothing draws from its pipe."),
        (". I> F> >\nQ> ->", (0, 1), (3, 0), "Its outlet leads nowhere."),
        ("> > F> T>\nQ> ->", (0, 1), (0, 0), "Nothing feeds its inlet."),
        (". I> F> T>\nV> ->", (0, 1), (2, 0), LIMIT),
    ],
)
def test_a_jam_is_followed_along_pipes(text, start_at, cause, reason):
    simulation = settled(text, V=("paint-source", "b"), Z="paint-source", Y="mixer")
    for _ in range(8):  # paint moves in gulps, and the answer must not
        simulation.advance(20)
        found = simulation.first_cause(*start_at, 0)
        assert (found.building[1:3], found.reason) == (cause, reason)


@pytest.mark.parametrize("seed", range(6))
def test_every_stalled_building_of_a_random_factory_has_a_reason_and_a_cause(seed):
    simulation = start(story(seed))
    simulation.advance(6000)
    before = simulation.hash()
    for building in simulation.world.layout():
        if simulation.inspect(*building[1:4]).stall:
            assert simulation.inspect(*building[1:4]).reason, building
            assert simulation.first_cause(*building[1:4]).reason, building
    assert simulation.hash() == before


def test_belts_that_end_against_a_building_point_the_wrong_way():
    simulation = settled("I> > < > R> > R< . >\n. U> . . . . . . .", ".\n. . <")
    wrong = simulation.wrong_ways(Area(0, 0, 20, 5), 0)
    assert sorted(building[1:3] for building in wrong) == [(1, 0), (1, 1), (2, 0), (5, 0)]


def test_a_trial_names_the_limit_before_the_machines_that_it_slows():
    trial = try_out(diagram("A> > R> > H> > L>"), ("CrRgSbWy",) * 4)
    assert trial.delivered == {"WyCr----": 40}
    assert [(seen.building.kind, seen.rate) for seen in trial.slow] == [
        ("half-destroyer", 40),
        ("rotator-cw", 40),
    ]
    assert (trial.causes, trial.slow_machines) == (1, 1)
