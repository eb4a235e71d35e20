"""The lessons after the opening, followed with the mouse and the keys."""

import pygame

from game.catalog.kind import BLOCK, MINE, SOUTH
from game.catalog.schedule import Schedule, Stop
from game.shapes.codes import shape_code
from game.ui.factory.opening import resume
from game.ui.menu import play
from game.world.blocks import block_of, in_block
from game.world.commands import Build
from game.world.layout import Building, Layout
from tests.ui.goals.stages import NAMED, begin_with, reaching, run


def begin(player, name, *buildings, without=()):
    screen = begin_with(player, [n for n in reaching(name) if n not in without], *buildings)
    screen.goals.panel.choose(NAMED[name])
    player.press("SPACE")


def lesson(player):
    player.frames(2, 1.1)
    player.frames()
    return player.screen.goals.coach.lesson


def take_up(player):
    """Whatever the lesson names, from the library or the toolbar. Then go where it points."""
    told, toolbar = lesson(player), player.screen.toolbar
    if told.design:
        player.choose("Take it")
    elif told.take:
        toolbar.choose_variant(told.take)
    assert not (lesson(player).design or lesson(player).take)
    if "Show me" in player.spots():
        player.choose("Show me")
        player.frames(3, 0.4)
    return lesson(player)


def click(player, cell, zoom=None):
    if zoom:
        player.camera.jump_to(*cell, zoom)
    player.hover(cell)
    player.drag(cell)


def mine(player, name):
    """Its port faces the vortex, or else the first way that fits."""
    assert name in lesson(player).words
    x, y = take_up(player).at
    click(player, (x, y))


def drag_as_told(player, words):
    told = take_up(player)
    assert words in told.words
    player.hover(told.at)
    player.drag(told.at, told.to)


def finishes(player, name, seconds):
    for _ in range(seconds // 30):
        run(player, 30)
        lesson(player)
        if NAMED[name] in player.screen.game.standing.finished:
            return True
    return False


def test_modules(player):
    begin(player, "modules")
    mine(player, "port of stars")
    assert "Halve, one port" in lesson(player).words
    click(player, take_up(player).at)
    halving = player.camera.x, player.camera.y
    assert lesson(player).take == "port-out"
    x, y = take_up(player).at
    click(player, (round(x + (halving[0] - x) * 0.4), round(y + (halving[1] - y) * 0.4)))
    told = take_up(player)
    player.hover(told.at)
    player.drag_with("LCTRL", told.at, told.to)
    assert "joined up" in lesson(player).words
    assert finishes(player, "modules", 420)


def test_research_and_trunks(player):
    begin(player, "highways", without=["trunks"])
    assert lesson(player).research is NAMED["trunks"]
    player.choose("Open it")
    player.choose("Research for 8 points")
    player.press("ESCAPE")
    mine(player, "port of squares")
    mine(player, "diamonds")
    assert "Stack, one port" in lesson(player).words
    take_up(player)
    click(player, (-50, 130), zoom=4)
    drag_as_told(player, "bottom layer")
    drag_as_told(player, "top layer")
    drag_as_told(player, "intake")
    assert "joined up" in lesson(player).words
    player.chord("Z")
    assert "intake" in lesson(player).words
    player.chord("Y")
    assert finishes(player, "highways", 600)


def test_mains(player):
    begin(player, "tiles")
    mine(player, "port of squares")
    mine(player, "port of green paint")
    take_up(player)
    click(player, (-50, 130), zoom=4)
    drag_as_told(player, "squares")
    assert lesson(player).take == "main"
    drag_as_told(player, "green paint")
    drag_as_told(player, "intake")
    assert finishes(player, "tiles", 600)


def test_a_trunk_to_the_wrong_port_is_pointed_out(player):
    begin(player, "highways")
    mine(player, "squares")
    mine(player, "diamonds")
    take_up(player)
    click(player, (-50, 190), zoom=4)
    told = take_up(player)
    x, y = told.to
    player.drag(told.at, (x, y + BLOCK))
    assert "must not get the squares" in lesson(player).words
    assert lesson(player).at == (x, y + BLOCK)
    player.chord("Z")
    assert "bottom layer" in lesson(player).words


def build(player, *buildings):
    outcome = player.ask(lambda sim: sim.execute(Build(Layout.of(buildings))))
    assert len(outcome.placed) == len(buildings)


def test_a_first_railway(player):
    """One extractor and one belt at each end stand for the four that the goal takes."""
    begin(player, "railway")
    x, y = take_up(player).at
    build(player, Building("extractor", x, y, 0, SOUTH))
    told = take_up(player)
    assert (told.at, told.to) == ((x, y), (0, 0))
    player.camera.jump_to(x, y, 16)
    player.drag((x - 10, y + 6), (x + 150, y + 6))
    assert lesson(player).take == "loader"
    take_up(player)
    click(player, (x, y + 6), zoom=16)
    assert lesson(player).take == "unloader"
    take_up(player)
    click(player, (x + 140, y + 6), zoom=16)
    run(player, 20)
    assert lesson(player).take == "belt"
    take_up(player)
    player.camera.jump_to(x, y, 16)
    player.drag((x, y), (x, y + 5))
    run(player, 20)
    assert lesson(player).take == "depot"
    take_up(player)
    click(player, (x + 60, y + 6), zoom=16)
    assert "Add a stop" in lesson(player).words
    player.choose("Add a stop")
    for station in player.ask(lambda simulation: simulation.stations()):
        player.choose(station.setting)
    assert "The train is running" in lesson(player).words
    player.press("ESCAPE", "ESCAPE")
    player.app.dialogs = []
    player.camera.jump_to(x + 100, y, 16)
    player.drag((x + 100, y + 6), button=pygame.BUTTON_RIGHT)
    run(player, 600)
    assert "no way there" in lesson(player).words


def test_freight(player):
    begin(player, "freight")
    mine(player, "far shapes")
    assert lesson(player).take == "trunk-loader"
    x, y = block_of(*take_up(player).at)
    build(player, in_block("trunk-loader", x + 5, y + 5)._replace(setting="Far"))
    drag_as_told(player, "from the mine to the station")
    assert lesson(player).take == "trunk-unloader"
    build(player, in_block("trunk-unloader", 8, 8)._replace(setting="Home"))
    assert lesson(player).take == "depot"
    ends = player.ask(lambda simulation: list(simulation.stations()))
    build(
        player,
        Building(
            "depot", 300, 300, setting=Schedule(8, tuple(Stop(s.setting, 5) for s in ends)).text
        ),
    )
    run(player, 2)
    assert lesson(player).take == "rail"


def test_the_mine(player):
    begin(player, "descent", without=["mine"])
    assert lesson(player).research is NAMED["mine"]
    begin(player, "descent")
    told = take_up(player)
    assert player.camera.floor == MINE
    x, y = told.at
    player.drag((x - BLOCK, y), (x + BLOCK, y))
    told = take_up(player)
    assert "puts in a shaft" in told.words and block_of(*told.at) == block_of(x + BLOCK, y)
    player.drag(told.at, (x + 4 * BLOCK, y), let_go=False)
    player.press("E")
    player.hover(told.to)
    player.button(False, player.pixel(told.to))
    assert "joined up" in lesson(player).words
    assert finishes(player, "descent", 420)


def test_changing_orders(player):
    begin(player, "orders")
    assert lesson(player).take == "goal-receiver"
    build(player, Building("goal-receiver", 30, 30))
    assert lesson(player).take == "analyzer"
    build(player, *(Building("analyzer", 40, 30 + 2 * n) for n in range(3)))
    assert "3 of the four quarters" in lesson(player).words
    build(player, Building("analyzer", 40, 40))
    assert lesson(player).take == "filter"
    build(player, *(Building("filter", 50, 30 + 3 * n) for n in range(16)))
    assert "swappers" in lesson(player).words
    code = shape_code(player.screen.goals.panel.large.goal.shape)
    player.ask(lambda sim: sim.world.locked.fill(False))
    build(player, Building("item-source", -4, 0, setting=code))
    run(player, 5)
    assert "the next will count" in lesson(player).words


def test_a_lack_of_points_leads_to_the_orders(player):
    done = [*reaching("tiles"), "rich-fields"]
    screen = begin_with(player, set(done) - {"mains"}, levels={"circles": 9})
    screen.goals.panel.choose(NAMED["tiles"])
    assert "you lack 3 points" in lesson(player).words


def test_skipping_ends_one_goals_advice_and_outlasts_a_save(player):
    screen = begin_with(player, reaching("tiles", "railway"))
    screen.game.coached = False
    screen.goals.panel.choose(NAMED["railway"])
    assert lesson(player)
    player.choose("Skip")
    play(player.app, resume(screen.game.saving(())().path))
    assert lesson(player) is None
    assert player.screen.game.skipped_lessons == ("railway",)
