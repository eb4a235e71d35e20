from itertools import product

import pygame
import pytest

from game.campaign.games import new_game
from game.cli.factories.opening import opening_of
from game.shapes.codes import parse_shape, shape_code
from game.ui.factory.opening import Opening, resume
from game.ui.hud.deliveries import MOST_PINNED, count_text
from game.ui.menu import play
from game.ui.statistics.graphs import ROWS
from game.world.layout import Building

CIRCLE, STAR = "CuCuCuCu", "SySySySy"
MANY = [f"{form}{colour}" * 4 for form, colour in product("CRSW", "urgby")]


def feeding(*codes):
    """A full belt of each into the vortex's west and east sides."""
    places = product((-4, 3), range(-3, 3), range(3))
    return [
        Building("item-source", x, y, floor, 2 * (x > 0), code)
        for code, (x, y, floor) in zip(codes, places, strict=False)
    ]


def run(player, seconds):
    player.ask(lambda sim: (sim.advance(60 * seconds), sim.synchronise()))
    player.frames(4, 0.3)


@pytest.fixture
def start(player):
    def paused(*codes, seconds=150):
        player.start(*feeding(*codes)).press("SPACE")
        run(player, seconds)
        return player

    return paused


def table(player):
    player.frames()
    return player.app.dialog.shows()


def listed(player):
    return [shape_code(row.shape) for row in table(player).rows[1:]]


def test_graphs_show_each_shape_busiest_first_under_their_sum(start):
    player = start(CIRCLE, STAR, STAR)
    player.press("P")
    assert listed(player) == [STAR, CIRCLE]
    assert [row.counts for row in table(player).rows] == [[6] * 60, [4] * 60, [2] * 60]
    delivered = player.ask(lambda simulation: simulation.ledger.delivered.total())
    assert table(player).rows[0].total == delivered
    player.choose("Ten minutes")
    assert table(player).rows[2].counts[-14:] == [20] * 14
    assert not any(table(player).rows[2].counts[:44])
    player.press("RIGHT")
    assert (table(player).covered, table(player).rows[2].counts[-1]) == (120, 120)
    player.press("P")
    assert player.app.dialog is None


def test_the_factory_runs_on_and_the_graphs_follow(player):
    player.start(*feeding(CIRCLE)).press("P")
    assert player.screen.game.runner.speed == 1
    run(player, 20)
    assert sum(table(player).rows[1].counts) >= 36


def test_an_empty_game_has_only_the_sum(player):
    player.start().choose("Statistics")
    assert [row.shape for row in table(player).rows] == [None]


def test_many_shapes_scroll_by_wheel_keys_and_bar(start):
    player = start(*MANY, seconds=70)
    player.press("P")
    seen = listed(player)
    for _ in range(len(MANY) - ROWS):
        player.post(pygame.MOUSEWHEEL, precise_y=-1.0)
        seen.append(listed(player)[-1])
    assert sorted(seen) == sorted(MANY)
    player.press("PAGEDOWN")
    assert listed(player) == seen[-ROWS:]
    player.press("HOME")
    assert listed(player) == seen[:ROWS]
    right, bottom = player.app.dialog.rect.bottomright
    player.button(True, (right - 12, bottom - 400))
    player.point((right - 200, bottom))
    assert listed(player) == seen[-ROWS:]
    player.button(False, (right - 200, bottom))
    player.point((right - 12, bottom - 400))
    assert listed(player) == seen[-ROWS:]


def test_pins_are_limited_show_their_rate_and_come_off_with_a_click(start):
    player = start(*MANY, seconds=70)
    player.press("P")
    codes = listed(player)
    for code in codes:
        player.choose(f"Pin {code}")
    player.press("ESCAPE")
    flows = player.screen.deliveries.tally.flows
    assert [(shape_code(f.shape), f.rate) for f in flows] == [(c, 120) for c in codes[:MOST_PINNED]]
    player.choose(codes[0])
    assert player.screen.game.pinned == [parse_shape(code) for code in codes[1:MOST_PINNED]]


def test_pins_are_saved(start):
    player = start(CIRCLE, STAR, seconds=5)
    player.press("P")
    player.choose(f"Pin {STAR}")
    path = player.screen.game.saving(())().path
    assert resume(path).pinned == opening_of(path, 1).pinned == (STAR,)


def test_under_a_goal_only_pinned_shapes_take_room(player):
    for pinned in ((), (STAR,)):
        simulation = new_game(7, threads=1)
        simulation.ledger.delivered[parse_shape(CIRCLE)] = 3
        play(player.app, Opening(simulation, "Factory", pinned=pinned))
        player.frames()
        tally = player.screen.deliveries.tally
        assert (tally.total, tuple(shape_code(f.shape) for f in tally.flows)) == (3, pinned)


def test_large_counts_are_shortened_only_where_they_would_not_fit():
    assert [count_text(n, 10**6) for n in (999_999, 1_250_000)] == ["999,999", "1.25 M"]
    assert [count_text(n) for n in (1_250_000, 3 * 10**9)] == ["1,250,000", "3.00 G"]
