import pytest

from game.errors import InputError
from game.sim.simulation import Simulation
from game.world.area import WORLD_LIMIT, Area
from game.world.commands import REFUSALS, Build, Clear, Remove, Replace, Verdict
from game.world.layout import Building, Layout
from tests.sim.factories import factory, rate

BELT, ROTATOR = Building("belt", 0, 5), Building("rotator-cw", 1, 5)


@pytest.fixture
def simulation():
    simulation = Simulation.new(7)
    simulation.execute(Build(Layout.of([BELT, ROTATOR])))
    return simulation


@pytest.mark.parametrize(
    ("building", "replace", "verdict"),
    [
        (Building("belt", 2, 5), Replace.NOTHING, Verdict.FITS),
        (BELT, Replace.ANYTHING, Verdict.ALREADY_THERE),
        (BELT._replace(rotation=1), Replace.NOTHING, Verdict.OCCUPIED),
        (BELT._replace(rotation=1), Replace.BELTS, Verdict.REPLACES),
        (Building("label", 0, 5), Replace.BELTS, Verdict.OCCUPIED),
        (Building("label", 0, 5), Replace.ANYTHING, Verdict.REPLACES),
        (Building("cutter", 0, 3, 2), Replace.ANYTHING, Verdict.FIXED),
        (Building("vortex", 50, 50), Replace.ANYTHING, Verdict.FIXED),
        (Building("extractor", 3, 3), Replace.NOTHING, Verdict.NO_FIELD),
        (Building("stacker", 9, 9, 2), Replace.NOTHING, Verdict.NO_FLOOR),
        (Building("lift-down-1-forward", 9, 9), Replace.NOTHING, Verdict.NO_FLOOR),
        (Building("label", WORLD_LIMIT - 2, 0), Replace.NOTHING, Verdict.OUTSIDE),
    ],
)
def test_the_preview_and_the_command_agree(simulation, building, replace, verdict):
    command, before = Build(Layout.of([building]), replace), set(simulation.world.layout())
    assert simulation.world.judge(command).tolist() == [verdict]
    outcome = simulation.execute(command)
    assert outcome.verdicts.tolist() == [verdict]
    assert set(simulation.world.layout()) == before - set(outcome.removed) | set(outcome.placed)
    assert len(outcome.placed) == (verdict <= Verdict.REPLACES)
    assert (verdict in REFUSALS) == (verdict >= Verdict.OCCUPIED)


def test_of_two_new_buildings_that_overlap_the_first_stands(simulation):
    layout = Layout.of([Building("cutter", 9, 9), Building("belt", 9, 8)])
    assert simulation.execute(Build(layout)).verdicts.tolist() == [Verdict.FITS, Verdict.OVERLAPS]


def test_the_vortex_cannot_be_removed(simulation):
    assert not len(simulation.execute(Remove(Layout.of([Building("belt", 0, 0)]))).removed)
    assert set(simulation.execute(Clear(Area(-9, -9, 9, 9), 0)).removed) == {BELT, ROTATOR}


def test_a_setting_that_does_not_suit_is_refused_and_changes_nothing(simulation):
    before = simulation.hash()
    with pytest.raises(InputError, match="not a shape"):
        simulation.execute(Build(Layout.of([Building("item-source", 9, 9, setting="Cu")])))
    assert simulation.hash() == before


def test_an_extractor_mines_its_field(simulation):
    area = Area(-20, -20, 20, 20)
    tiles = simulation.world.terrain.tiles(area)
    row, column = (int(axis[0]) for axis in tiles["low"].nonzero())
    x, y = area.left + column, area.top + row
    simulation.execute(Build(Layout.of([Building("extractor", x, y), Building("trash", x + 1, y)])))
    simulation.advance(600)
    simulation.synchronise()
    assert simulation.ledger.trashed == {tiles[["low", "high"]][row, column].item(): 5}


@pytest.mark.parametrize("far", [10**9, -(10**9)])
def test_a_factory_works_a_billion_tiles_out(far):
    layout = factory("I> > L> . . A> R> L>").world.layout().moved(far, -far)
    simulation = factory(layout)
    assert rate(simulation) == 60
    assert simulation.world.building_at(far + 6, -far, 0).kind == "rotator-cw"
