"""The mine's seams, its drills and shafts, and what research improves."""

from dataclasses import replace

import pytest

from game.campaign.fields import HOME_PRODUCTS
from game.sim.simulation import Simulation
from game.world.area import Area
from game.world.blocks import in_block
from game.world.commands import Build, Verdict
from game.world.layout import Layout
from game.world.mine import DEEP_GEODE, GEODE, Mine
from game.world.upgrades import Upgrades
from tests.campaign.test_lasting import railway
from tests.sim.factories import a_minute_of, factory, rate


@pytest.mark.parametrize("seed", [*range(20), 2**63 - 1, -5])
def test_every_mine_has_the_plain_seams_near_and_the_deep_geodes_far(seed):
    mine = Mine(seed)
    near = mine.seams_in(Area(-16, -16, 17, 17))
    plain = {(0, each) if isinstance(each, int) else each for each in HOME_PRODUCTS}
    assert {seam.load for seam in near} == plain | {GEODE}
    assert all(len(seam.blocks) >= 20 and seam.grade == 1 for seam in near)
    deep = mine.nearest(DEEP_GEODE)
    assert deep.grade == 4 and 50 < max(map(abs, deep.middle)) < 200


def test_a_seam_lies_where_it_is_listed_and_never_moves():
    mine = Mine(7)
    for seam in mine.seams_in(Area(-80, -80, 80, 80)):
        assert all(mine.seam_at(*block) == seam for block in seam.blocks)
    assert (mine.nearest(GEODE).middle, len(mine.nearest(GEODE).blocks)) == ((-12, 11), 45)


def test_drills_in_a_row_fill_a_trunk_that_a_shaft_brings_up():
    game = Simulation.new(7, threads=1)
    x, y = game.world.mine.nearest(GEODE).middle
    wrong = [
        in_block("paint-drill", x, y, -1),
        in_block("drill", 0, 0, -1),
        in_block("drill", x, y),
    ]
    wrong += [in_block("trunk-shaft", 1, 1), in_block("trunk-lift-up-1-forward", 1, 1, -1)]
    assert list(game.world.judge(Build(Layout.of(wrong)))) == [
        *(Verdict.NO_SEAM, Verdict.NO_SEAM, Verdict.MINE_ONLY, Verdict.MINE_ONLY, Verdict.NO_FLOOR)
    ]
    line = [in_block("drill", x + n, y, -1) for n in range(-1, 2)]
    line += [in_block("trunk-shaft", x + 2, y, -1), in_block("intake", x + 3, y)]
    state = game.state()
    game = Simulation.restore(replace(state, layout=state.layout.joined(Layout.of(line))), 1)
    assert a_minute_of(game)["delivered"] == {"Cu--Cu--:cbcbcbcb": 3 * 1440}
    game.upgrade(Upgrades(drilling=2))
    assert rate(Simulation.restore(game.state(), 1)) == rate(game) == 4 * 1440


@pytest.mark.parametrize("times", [2, 4])
def test_richer_fields_speed_up_extractors_and_wells_old_and_new(times):
    game = factory("E> > L>\nQ> -> Y>", Y="pipe-entrance")
    game.advance(100)
    game.upgrade(Upgrades(extraction=times))
    for each in (Simulation.restore(game.state(), 1), game):
        minute = a_minute_of(each)
        assert (minute["delivered"], minute["paint"]) == (
            {"CuCuCuCu": 30 * times},
            {"r": 300 * times},
        )


def test_trains_that_are_upgraded_on_their_way_go_on_from_where_they_are():
    game = factory(railway(3000, 4, kind="item-source"))
    game.advance(14_407)
    (train,) = game.railway.trains.values()
    behind, due = train.tiles_behind(game.tick), train.due
    game.upgrade(Upgrades(train_speed=48, wagon_size=2))
    assert 100 < behind < 2900 and abs(train.tiles_behind(game.tick) - behind) < 50
    assert train.due - game.tick == pytest.approx((due - game.tick) / 2, abs=100)
    again = Simulation.restore(game.state(), 1)
    for each in (game, again):
        each.advance(28_000)
    assert game.hash() == again.hash()
    while (report := game.train_of(0, 2, 0)).fill < 1:
        game.advance(600)
    assert report.loads[0].amount == 3200
