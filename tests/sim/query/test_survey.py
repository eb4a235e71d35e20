"""The list of what has stalled."""

from game.cli.factories.scenes import mesh
from game.sim.query.diagnosis.survey import Survey
from game.sim.simulation import Simulation
from game.world.commands import Build
from game.world.diagrams import diagram
from game.world.layout import Layout
from tests.campaign.test_lasting import railway


def factory(layout):
    """It is in a real world, since the rig would empty every open end."""
    game = Simulation.new(7, threads=1)
    layout = diagram(layout) if isinstance(layout, str) else layout
    assert not game.execute(Build(layout.moved(100, 100))).verdicts.any()
    return game


def surveyed(game, seconds=90):
    game.advance(60 * seconds)
    return Survey().go_on(game, 60)


def listed(found):
    return [(t.cause.building.y - 100, t.machines, t.is_fault) for t in found.troubles]


def test_machines_are_grouped_by_first_cause_with_the_worst_first():
    found = surveyed(factory("I> R> >\n.\nI> R> R> R> >\n.\nI> R> T>"))
    assert listed(found) == [(2, 4, True), (0, 2, True)]
    assert "leads nowhere" in found.troubles[0].cause.reason


def test_machines_that_wait_because_enough_is_made_are_no_trouble():
    found = surveyed(factory("\n".join(["I> v", *["I> Nv"] * 8, ". Hv", ". Tv"])))
    assert found.to_spare == found.stalled > 0 and not found.troubles


def test_a_station_is_a_fault_only_if_no_train_calls():
    line = railway(3000, 1, kind="item-source")
    assert not any(t.is_fault for t in surveyed(factory(line), 600).troubles)
    unserved = Layout.of(b for b in line if b.kind != "depot")
    worst = surveyed(factory(unserved), 2400).troubles[0]
    assert worst.is_fault and "train" in worst.cause.reason


def test_a_survey_in_slices_finds_what_a_whole_one_does_and_changes_nothing():
    layout = Layout.of(b for b in mesh(1500) if b.kind != "trash")
    game, untouched, survey = factory(layout), factory(layout), Survey()
    whole, slices = surveyed(game, 400), 0
    while (found := survey.go_on(game, 0)).traced < found.stalled:
        slices += 1
    assert slices > whole.stalled > 50 and found == whole
    untouched.advance(400 * 60)
    assert game.hash() == untouched.hash()


def test_an_edit_makes_it_begin_again():
    game, survey = factory("I> R> >"), Survey()
    game.advance(3600)
    assert survey.go_on(game, 60).troubles
    game.execute(Build(diagram("T>").moved(103, 100)))
    game.advance(600)
    assert not survey.go_on(game, 60).troubles
