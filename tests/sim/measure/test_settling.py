import pytest

from game.catalog.schedule import Schedule, Stop
from game.sim.measure import settling as settling_module
from game.sim.measure.settling import Settling
from game.sim.measure.trial import Stopwatch, run_for, try_out
from game.world.commands import Build, Remove, SetBeltSpeed, SetGoal
from game.world.diagrams import diagram
from game.world.layout import Building, Layout
from tests.sim.factories import factory
from tests.sim.trains.test_trains import SHUTTLE, line, running


def watched(simulation, warmup, seconds=60):
    run_for(simulation, warmup)
    settling = Settling(simulation)
    run_for(simulation, seconds, settling=settling)
    return settling


def settled(simulation, warmup, seconds=60):
    return watched(simulation, warmup, seconds).settled()


@pytest.mark.parametrize(
    "text",
    [
        "I> " + "> " * 100 + "L>",
        "I> > L>\nE> " + "> " * 100 + "L>",
        ".  L^\nI> S> " + "> " * 100 + "L>",
        ".  L^\nI> O> " + "> " * 100,
    ],
    ids=["nothing has arrived", "one of two lines", "one of two outputs", "before an overflow"],
)
def test_a_long_belt_has_settled_only_once_it_has_filled(text):
    simulation = factory(text)
    assert not settled(simulation, 20)
    assert settled(simulation, 60)


@pytest.mark.parametrize("text", ["I> > R> > T>", "I> > R> >  R<", "R>", "W>"])
def test_a_factory_that_is_steadily_busy_jammed_or_idle_has_settled(text):
    assert settled(factory(text), 30)


def test_an_empty_world_has_settled():
    assert settled(factory(Layout.of([])), 0)


def test_a_tank_that_is_filling_has_not():
    tanks = [Building("tank", 2 + 3 * n, 0) for n in range(2)]
    simulation = running(Layout.of([Building("well", 0, 0), *tanks]))
    assert not settled(simulation, 60)
    assert simulation.segments_at(2, 0, 0)[0].litres > 500
    assert settled(simulation, 900)


def test_a_belt_that_is_draining_has_not_though_it_delivers_in_full():
    simulation = factory("I> " + "> " * 100 + "L>")
    run_for(simulation, 120)
    simulation.execute(Remove(Layout.of([Building("item-source", 0, 0)])))
    stopwatch = Stopwatch(simulation)
    assert not settled(simulation, 0)
    assert stopwatch.counts()[0] == {"CuCuCuCu": 120}
    assert settled(simulation, 60)


def test_a_full_belt_has_not_while_another_shape_is_on_its_way(monkeypatch):
    monkeypatch.setattr(settling_module, "_ROWS_AT_ONCE", 1)
    simulation = factory("I> > L>\nI> " + "> " * 100 + "L>")
    run_for(simulation, 120)
    source = Layout.of([Building("item-source", 0, 1, setting="RuRuRuRu")])
    simulation.execute(Remove(source))
    simulation.execute(Build(source))
    assert not settled(simulation, 10)
    assert settled(simulation, 60)


@pytest.mark.parametrize("speed", [120, 150, 180])
@pytest.mark.parametrize("seconds", [31, 47.5, 60])
def test_a_count_may_end_partway_through_an_even_cycle(speed, seconds):
    assert settled(factory("I> > H> > L>\nE> > > > L>", speed=speed), 30.1, seconds)


def test_an_idle_station_has_not_settled_while_a_train_is_coming():
    assert not watched(running(line(2000)), 0, 30).repeats


def test_a_train_that_waits_for_ever_has_settled():
    assert settled(running(line(20, feeds=())), 30)


@pytest.mark.parametrize("paint", [False, True])
def test_bursts_have_settled_only_over_a_count_that_evens_them_out(paint):
    feeds = ("r" if paint else "CuCuCuCu",) * 4
    simulation = running(line(20, Schedule(1, (Stop("Mine", 70), SHUTTLE.stops[1])), feeds, paint))
    round_trip = 77
    assert not settled(simulation, 1300, 60)
    assert settled(simulation, 0, round_trip)
    partway = watched(simulation, 0, round_trip * 3 // 2)
    assert partway.repeats and not partway.settled()


def test_a_signal_that_is_still_on_the_air_has_not_settled():
    """Each receiver passes what it hears to the next channel's sender, a second later."""
    relays = [Building("constant", 3, 0, setting="1")]
    for n in range(1, 5):
        relays += [
            Building("channel-sender", 5, 4 * n - 4, setting=str(n)),
            Building("channel-receiver", 2, 4 * n, setting=str(n)),
        ]
    simulation = running(Layout.of(relays))
    assert not settled(simulation, 0.1, 1)
    assert settled(simulation, 10, 1)


@pytest.mark.parametrize("command", [SetBeltSpeed(180), SetGoal("RuRuRuRu")])
def test_a_change_of_speed_or_goal_unsettles_a_count(command):
    simulation = factory("G> . W>", G="goal-receiver", W="wire")
    settling = watched(simulation, 5, 5)
    assert settling.settled()
    simulation.execute(command)
    run_for(simulation, 5, settling=settling)
    assert not settling.settled()


def test_watching_changes_nothing():
    plain, seen = (factory(".  L^\nI> S> " + "> " * 40 + "H> L>") for _ in range(2))
    run_for(plain, 70)
    watched(seen, 10)
    assert plain.hash() == seen.hash()


def test_a_selection_is_tried_until_it_has_settled():
    trial = try_out(diagram("> " * 700))
    assert (trial.settled, trial.delivered) == (True, {"CuCuCuCu": 120})
