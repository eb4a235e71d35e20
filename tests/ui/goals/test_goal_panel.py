"""The panel of open goals: which is large, and what it says is counted."""

from itertools import combinations

import pygame
import pytest

from game.campaign.lasting import Reading, Shortage
from game.campaign.reading import campaign
from game.campaign.standing import Attempt, Turn
from game.shapes.codes import parse_shape, shape_code
from game.storage.saves.read_write import Marker
from game.ui.factory.opening import resume
from game.ui.goals.goal_panel import Shown
from game.ui.menu import play
from game.ui.widgets.theme import LEAST_ROOM
from game.ui.words.goals import held_back, outlook, shortage_words, tally
from game.world.commands import Build
from game.world.layout import Building, Layout
from tests.ui.goals.stages import NAMED, begin_with, reaching, run, sources

CIRCLE, GREEN = parse_shape("CuCuCuCu"), (0, 2)


def large(player):
    return player.screen.goals.panel.shows().large


def test_the_opening_shows_its_goal_and_the_next_and_nothing_else(player, written):
    screen = begin_with(player, reaching("floors"), *sources("circles", 24), seconds=70)
    run(player, 6)
    assert screen.game.standing.orders[0].level > 1
    assert any(feat.tick for feat in screen.game.standing.feats)
    assert (screen.progress.bar.sheet, screen.progress.news.sheet) == (None, None)
    assert screen.goals.panel.sheet.height == 177
    assert not [text for text in written if "point" in text.lower() or "score" in text.lower()]


def test_the_player_picks_the_large_goal_and_a_save_keeps_it(player):
    begin_with(player, [*reaching("modules"), "speed-150"])
    shown = player.screen.goals.panel.shows()
    assert [each.goal.name for each in shown.others] == ["sorting", "speed-180"]
    assert (shown.large.goal.name, shown.following) == ("modules", None)
    player.choose("Plum cakes")
    player.press("K")
    assert player.app.dialog.goal is NAMED["sorting"]
    player.press("ESCAPE")
    player.chord("K")
    assert large(player).goal.name == "speed-180"
    play(player.app, resume(player.screen.game.saving(())().path))
    player.frames()
    assert large(player).goal.name == "speed-180"


def test_the_goal_that_a_finished_one_opens_takes_its_place(player):
    screen = begin_with(player, reaching("modules"), *sources("sorting", 2))
    player.choose("Plum cakes")
    run(player, 50)
    assert large(player).goal.name == "valves"
    assert screen.goals.fanfare.shows() == (NAMED["sorting"], NAMED["valves"], None)


def test_a_goal_that_finishes_in_the_background_leaves_the_large_one_alone(player):
    screen = begin_with(player, reaching("modules"), *sources("sorting", 2))
    run(player, 50)
    assert NAMED["sorting"] in screen.game.standing.finished
    assert large(player).goal.name == "modules"


def test_a_draining_stock_is_named_with_its_figures(player, written):
    """A long belt has filled up, and is then joined to the vortex with its source gone."""
    code = shape_code(NAMED["floors"].shape)
    belts = [Building("belt", x, 0) for x in range(-60, -4)]
    begin_with(player, reaching("floors"), Building("item-source", -61, 0, setting=code), *belts)
    run(player, 150)
    player.ask(lambda sim: sim.execute(Build(Layout.of([Building("belt", -4, 0)]))))
    player.camera.jump_to(-61, 0)
    player.drag((-61, 0), button=pygame.BUTTON_RIGHT)
    written.clear()
    run(player, 30)
    (_, reading), said = held_back(large(player)), " ".join(written)
    assert reading.lasting == tally(large(player)) < 5 < 50 < reading.arrived
    assert f"{reading.arrived} arrive, {reading.lasting} count" in said
    assert "A stock of this shape is draining" in said and f"{reading.arrived} used" in said
    assert player.spots()["Shortage"].tip.title.endswith(f"of {reading.arrived} count")


@pytest.mark.parametrize(
    ("shortage", "of_rail_line", "words"),
    [
        (Shortage(GREEN, 900 * 3600, 2400 * 3600, False), False, "green paint is draining: 900 L"),
        (Shortage(CIRCLE, 200, 480, True), False, "Trains cannot keep up with this shape"),
        (Shortage(CIRCLE, 0, 480, True), True, "100 tiles or more bring 0 a minute, of 480"),
        (Shortage(CIRCLE, 120, 120, False), False, "only goes round a loop"),
    ],
)
def test_each_sort_of_shortage_has_its_own_words(shortage, of_rail_line, words):
    assert words in shortage_words(shortage, of_rail_line)


def test_a_goal_is_not_called_done_while_another_line_falls_short():
    first, by_rail = NAMED["railway"].demands
    lines = (first, Reading(480, 480)), (by_rail, Reading())
    assert outlook(Attempt(NAMED["railway"], 480, 480, None, lines)) == "The rest must keep up"


def test_changing_orders_show_the_run_the_time_and_what_building_does(player, written):
    begin_with(player, reaching("orders"), runs={"orders": {"since": 0, "filled": 2}})
    player.screen.goals.panel.choose(NAMED["orders"])
    player.press("SPACE")
    run(player, 60)
    assert {"2 of 3 in a row", "Building anything resets the run"} <= set(written)
    assert any(text.startswith("5:5") and text.endswith(" left") for text in written)
    player.press("1")
    player.drag((8, 8))
    run(player, 1)
    assert {"0 of 3 in a row", "You built, so this one will not count"} <= set(written)


def test_a_goal_that_needs_research_says_so_until_it_is_bought(player):
    begin_with(player, set(reaching("highways")) - {"trunks"})
    player.screen.goals.panel.choose(NAMED["highways"])
    player.frames()
    player.choose("Needs research")
    player.choose("Research for 8 points")
    run(player, 0)
    player.press("ESCAPE")
    assert "Needs research" not in player.spots()


def test_nothing_is_cut_short_at_its_fullest(player, cut_short):
    panel, theme = begin_with(player, []).goals.panel, player.app.theme
    for goal in campaign().goals:
        lacks = tuple(NAMED[name] for name in goal.needs)
        for load, by_rail in ((CIRCLE, False), (GREEN, False), ((0, 5), True)):
            short = Shortage(load, 123_456 * 3600, 234_567 * 3600, by_rail)
            lines = tuple((line, Reading(9999, line.amount - 1, short)) for line in goal.demands)
            turn = goal.changing and Turn(1, 100, True)
            attempt = Attempt(goal, goal.amount - 1, 9999, None, lines, turn)
            panel.paint(theme, Shown(attempt, (attempt,), None, None, lacks, 100))
    assert cut_short == []


def test_no_panels_overlap_at_the_end_in_the_least_room(player):
    screen = begin_with(player, reaching("wheel"))
    screen.deliveries.pinned += [goal.shape for goal in campaign().goals]
    screen.markers.all = tuple(Marker("Here", n, 0) for n in range(20))
    screen.goals.panel.choose(NAMED["wheel"])
    player.resize(LEAST_ROOM)
    player.press("1")
    run(player, 1)
    panels = [panel for panel in screen.board.panels if panel.sheet]
    assert screen.guide in panels
    assert [(a, b) for a, b in combinations(panels, 2) if a.rect.colliderect(b.rect)] == []
