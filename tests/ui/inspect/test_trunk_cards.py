"""The cards of trunks, mains and their stations, and jams that lead to them."""

import pytest

from game.catalog.kind import EAST, NORTH, SOUTH
from game.sim.query.diagnosis.findings import LaneUse
from game.ui.inspect.card import SURPLUS
from game.ui.inspect.lane_chart import lane_words
from game.ui.inspect.signs import edge_of
from game.ui.widgets.sheet import Sheet
from game.world.blocks import in_block, port
from game.world.layout import Building
from tests.sim.query.test_trunk_diagnosis import Y, beside, pouring
from tests.sim.trunks.test_trunks import giving, straight


def card_of(player, building, zoom=4):
    player.camera.jump_to(building.x, building.y, zoom)
    player.frames()
    player.hover(building[1:3])
    player.frames(3, 0.3)
    return player.screen.inspector.card.shows()


def test_a_trunk_has_a_card_from_afar_and_its_jam_can_be_followed(player):
    pieces = straight((1, 2, 3), Y)
    player.start(*giving(0, Y), *pieces)
    player.ask(lambda simulation: simulation.advance(7200))
    facts = card_of(player, pieces[0])
    assert (facts.headline, facts.reason) == ("Standing still", "Its end leads nowhere.")
    assert facts.rate[0].figure == "0 of 5,760" and facts.holds[0][1] == 240
    assert lane_words(facts.lanes) == "12 of 12 backed up"
    player.press("J")
    found = player.screen.signs.spotlight.inspection
    assert found.building == pieces[-1]
    assert edge_of(found.building, found.port) == (80, 70)


@pytest.mark.parametrize(("kind", "reason"), [("belt", ""), ("rotator-cw", SURPLUS)])
def test_room_to_spare_and_a_surplus_are_no_trouble(player, kind, reason):
    catchers, pieces = port("catcher", 3, Y, 0), straight((1, 2), Y)
    takers = beside(catchers, kind, 1)[12:]
    player.start(*giving(0, Y), *pieces, *catchers, *beside(takers, "trash", 1))
    player.ask(lambda simulation: simulation.advance(60 * 300))
    for piece in pieces:
        facts = card_of(player, piece)
        assert (facts.headline, facts.reason, facts.rate[0].colour) == ("", reason, "accent")


def test_a_station_for_a_main_shows_its_paint(player):
    loader = in_block("main-loader", 2, Y)._replace(setting="Paint")
    player.start(*pouring(0, Y), in_block("main", 1, Y), loader)
    player.ask(lambda simulation: simulation.advance(60 * 700))
    facts = card_of(player, loader)
    assert (facts.name, facts.rate[1].figure) == ("Paint", "127,980 of 128,000 L")
    assert [meter.figure for meter in facts.paint] == ["127,980 L of green"]
    assert facts.reason == "It is waiting for a train." and facts.holds is None


def test_the_use_of_lanes_in_words():
    def words(*fills):
        return lane_words(tuple(LaneUse(fill, False) for fill in (*fills, *[0] * 12)[:12]))

    assert words() == "none in use"
    assert words(1) == "1 of 12 in use"
    assert words(*[0.25] * 12) == "all 12, evenly"
    assert words(1, 0.25, 0.25) == "3 of 12, unevenly"


@pytest.mark.parametrize(("kind", "verb"), [("trash", "Will get"), ("rotator-180", "Will give")])
def test_what_only_takes_is_not_said_to_give(player, written, kind, verb):
    codes = ["CuCuCuCu", "RuRuRuRu", "SuSuSuSu"]
    sources = [
        Building("item-source", x, y, rotation=way, setting=code)
        for (x, y, way), code in zip(
            [(9, 9, EAST), (10, 8, SOUTH), (10, 10, NORTH)], codes, strict=True
        )
    ]
    player.start(*sources, Building("merger-3", 10, 9), end := Building(kind, 11, 9))
    outlook = card_of(player, end, 32).outlook
    outlook.paint(Sheet(player.app.theme, 200, 200), 0, 0, 0)
    assert {"Will get", "Will give"} & set(written) == {verb}
