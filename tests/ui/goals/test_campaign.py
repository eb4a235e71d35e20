"""The campaign, played with the mouse and the keys."""

import math
import operator
from dataclasses import replace
from functools import partial
from itertools import combinations, takewhile

import numpy as np
import pygame
import pytest

from game.campaign.endless import endless_goal
from game.campaign.games import new_game, resume
from game.campaign.reading import campaign
from game.campaign.standing import Attempt, Standing
from game.catalog.kind import EAST, NORTH, WEST
from game.planning.needs import needs_of
from game.planning.starter.design import Scale
from game.planning.starter.designs import design
from game.planning.toolset import kind_named, rate
from game.shapes.codes import shape_code
from game.ui.factory.opening import Opening, new_factory
from game.ui.factory.opening import resume as resume_save
from game.ui.goals.goal_hint import GoalHint, Offers
from game.ui.goals.goal_panel import Shown
from game.ui.goals.near_miss import NearMiss
from game.ui.guide.guide import featured
from game.ui.menu import play
from game.ui.sound import speaker
from game.ui.sound.cues import Cue
from game.ui.words.goals import outlook, tally
from game.world.area import Area
from game.world.commands import Build
from game.world.layout import Building, Layout
from game.world.terrain import NO_PAINT
from game.world.upgrades import Upgrades

SEED = 7
GOALS = {goal.name: goal for goal in campaign().goals}
NAMES = [goal.name for goal in campaign().milestones]


def begin(player, at="circles", *buildings):
    """At a milestone, among buildings that need not be unlocked."""
    simulation = new_game(SEED, sandbox=True, threads=1)
    simulation.execute(Build(Layout.of(buildings)))
    state = simulation.state()
    state.progress["goals"] = {"finished": dict.fromkeys(NAMES[: [*NAMES, "end"].index(at)], 0)}
    play(player.app, Opening(resume(replace(state, tick=100), threads=1), "Factory"))
    player.frames()
    return player.screen


def lesson(player):
    player.frames()
    return player.screen.goals.coach.lesson


def wait_for(player, name):
    while player.screen.pace.speed != math.inf:
        player.press("PERIOD")
    player.until(lambda: GOALS[name] in player.screen.game.standing.finished)
    while player.screen.pace.speed > 1:
        player.press("COMMA")


def face(player, rotation):
    player.press(*"R" * ((rotation - player.screen.builder.tool.rotation) % 4))


def mine_as_told(player, turning=True):
    """Returns the extractor's tile, and the way from there to the vortex."""
    assert lesson(player).take == "extractor"
    player.press("2")
    while "{ROTATE}" in lesson(player).words and turning:
        player.press("R")
    spot, rotation = lesson(player).at, player.screen.builder.tool.rotation
    player.drag(spot)
    if "wrong way" in lesson(player).words:
        assert not turning and lesson(player).at == spot
        player.press("ESCAPE")
        player.hover(spot)
        while "wrong way" in lesson(player).words:
            player.press("R")
    assert player.buildings()[(*spot, 0)].rotation == (WEST if spot[0] > 0 else EAST)
    assert lesson(player).take == "belt"
    player.press("1")
    player.hover(lesson(player).at)
    assert not player.screen.builder.preview.verdicts.any()
    player.drag(lesson(player).at, lesson(player).to)
    return spot, rotation


def test_the_first_five_milestones(player, monkeypatch):
    cues = []
    monkeypatch.setattr(speaker, "play", cues.append)
    play(player.app, new_factory(SEED))
    player.frames()
    (_, circle_row), inwards = mine_as_told(player)
    assert "squares" not in lesson(player).words
    wait_for(player, "circles")
    assert player.screen.goals.fanfare.shows() == (GOALS["circles"], GOALS["squares"], None)

    (x, y), outwards = mine_as_told(player)
    assert {inwards, outwards} == {EAST, WEST}
    side = 1 if outwards == WEST else -1
    player.press("2")
    player.drag((x + 2 * side, y + 1))
    player.press("1")
    player.drag((x + 2 * side, y + 1), (x - side, y + 1), (x - side, y))
    assert player.buildings()[x - side, y, 0].kind.startswith("merger")
    assert "the next goal is made on it" in lesson(player).words
    wait_for(player, "squares")

    assert lesson(player).take == "half-destroyer"
    player.press("6")
    player.press("R")
    face(player, outwards)
    player.drag(lesson(player).at)
    assert "wrong way" in lesson(player).words
    player.press("ESCAPE")
    player.hover(lesson(player).at)
    player.press("R", "R")
    assert "whole game" in lesson(player).words
    wait_for(player, "halves")
    assert lesson(player) is None

    player.press("5", "TAB")
    player.drag((-5 * side, circle_row))
    wait_for(player, "turning")

    player.press("6")
    player.drag((7 * side, y))
    player.press("1")
    player.drag((7 * side, y + side), (2 * side, y + side))
    wait_for(player, "cutting")
    assert player.screen.game.standing.current.goal == GOALS["launchers"]
    assert cues.count(Cue.GOAL) == 5


@pytest.mark.parametrize(("seed", "turning"), [(1, True), (2, False), (3, True), (7, False)])
def test_a_first_shape_arrives_within_half_a_minute_of_the_advice(player, seed, turning):
    play(player.app, new_factory(seed))
    player.press("SPACE")
    mine_as_told(player, turning)
    player.ask(lambda simulation: simulation.advance(30 * 60))
    assert player.ask(lambda simulation: simulation.state().delivered["CuCuCuCu"]) > 1


def test_the_advice_follows_what_is_deleted_and_can_be_skipped(player):
    begin(player)
    player.press("SPACE")
    (x, y), _ = mine_as_told(player)
    player.press("ESCAPE")
    player.drag((x // 2, y), button=pygame.BUTTON_RIGHT)
    player.press("1")
    assert lesson(player).at == (x // 2 + (1 if x > 0 else -1), y)
    player.choose("Skip")
    assert lesson(player) is None
    play(player.app, resume_save(player.screen.game.saving(())().path))
    assert lesson(player) is None


@pytest.mark.parametrize(
    ("at", "code", "fault"),
    [
        ("halves", "--CuCu--", "points the wrong way"),
        ("paint", "RuRuRuRu:CbCbCbCb", "is the wrong colour"),
        ("halves", "RuRu----", None),
    ],
)
def test_the_goal_panel_shows_a_shape_that_is_nearly_right(player, at, code, fault):
    def shown_after(seconds):
        player.ask(lambda simulation: simulation.advance(seconds * 60))
        player.frames(4, 0.6)
        miss = player.screen.goals.panel.shows().near_miss
        return miss and (shape_code(miss.shape), miss.fault)

    begin(player, at, Building("item-source", -4, 0, setting=code))
    assert shown_after(8) == (fault and (code, fault))
    player.drag((-4, 0), button=pygame.BUTTON_RIGHT)
    assert shown_after(15) is None


@pytest.mark.parametrize(
    ("have", "pace", "left", "figure", "words"),
    [
        (20, 90, None, 90, "30 a minute too slow"),
        (20, 120, 50, 120, "Keep it up for 50 s"),
        (120, 0, 0, 120, "Done!"),
    ],
)
def test_a_rate_goal_shows_one_rate(have, pace, left, figure, words):
    attempt = Attempt(GOALS["floors"], have, pace, left)
    assert (tally(attempt), outlook(attempt)) == (figure, words)


def test_what_is_locked_cannot_be_taken_up(player):
    screen = begin(player, "halves", Building("stacker", 5, 5))
    player.press("7")
    assert screen.builder.tool is None
    assert "The high road" in screen.notice.shows().text
    assert "The high road" in player.spots()["stacker"].tip.lines[-1]
    player.hover((5, 5))
    player.press("C", "E")
    assert (screen.builder.tool, player.camera.floor) == (None, 0)
    assert screen.notice.shows().text.startswith("Changing floor is locked")
    player.press("6", "TAB")
    assert screen.builder.tool.kind == "half-destroyer"
    player.press("2")
    assert "item-source" not in player.spots()
    screen.builder.hold_paste(Layout.of([Building("cutter", 0, 0)]))
    player.drag((-6, 5))
    assert len(player.buildings()) == 1


@pytest.mark.parametrize(
    ("at", "kinds"),
    [
        ("circles", {"belt"}),
        ("squares", {"belt", "merger-mirrored"}),
        ("launchers", {"belt", "merger-mirrored", "launcher", "catcher"}),
    ],
)
def test_a_drag_proposes_only_what_is_unlocked(player, at, kinds):
    begin(player, at, *(Building("belt", x, 1) for x in range(4, 12)))
    player.press("1")
    player.drag((6, 3), (6, 1))
    player.drag((9, 3), (9, -2))
    assert {building.kind for building in player.buildings().values()} == kinds


@pytest.mark.parametrize(("at", "kind"), [("circles", "belt"), ("squares", "merger")])
def test_an_extractor_merges_with_a_belt_once_mergers_are_unlocked(player, at, kind):
    begin(player, at, *(Building("belt", 16, y, 0, NORTH) for y in range(-1, 2)))
    player.press("2")
    player.drag((15, 0))
    built = player.buildings()
    assert (built[15, 0, 0].kind, built[16, 0, 0].kind) == ("extractor", kind)


def test_the_hint_shows_each_step_and_flies_to_the_fields(player):
    screen = begin(player, "mixing")
    player.choose("Hint")
    player.until(lambda: "Step 2" in player.spots())
    assert player.spots()["Step 1"].tip.title == "Mixer"
    player.choose("Green")
    player.finish_jobs()
    player.until(lambda: not player.camera.moving)
    assert player.app.dialog is None
    assert screen.game.terrain.fields_at(*player.camera.tile_at((640, 360)))["paint"] == 2


def test_a_click_on_a_step_takes_its_module_in_hand(player):
    screen = begin(player, "wheel")
    for scale in ("Best fit", "Belt"):
        screen.goals.explain(GOALS["tiles"])
        player.frames()
        assert "12 for a belt, or 1 for a port" in player.spots()["Step 1"].tip.lines[1]
        player.choose(scale)
        player.choose("Step 1")
        job = needs_of(GOALS["tiles"].demands, 120, Upgrades())[GOALS["tiles"].recipe].job
        held = design(job.name, Scale.BELT if scale == "Belt" else Scale.PORT)
        assert player.app.dialog is None
        assert screen.builder.hand.layout.count == held.layout.count


def test_the_hint_of_several_shapes_shows_them_together_or_one_by_one(player):
    begin(player, "wheel").goals.explain(GOALS["wheel"])
    player.frames()
    hint, line = player.app.dialog, GOALS["wheel"].also[0]
    together = set(hint.steps)
    player.choose(shape_code(line.shape))
    assert hint.steps[-1] == line.recipe and set(hint.steps) < together
    player.choose("All")
    assert set(hint.steps) == together


def test_every_hint_is_in_order_and_fits_the_smallest_window(player):
    begin(player, "end")
    for goal in (*campaign().goals, *(endless_goal(SEED, number) for number in range(40, 50))):
        earlier = takewhile(partial(operator.ne, goal), campaign().milestones)
        hint = GoalHint(goal, Standing(180, finished=tuple(earlier)), Offers(print, print, print))
        for row, step in enumerate(hint.steps):
            assert not set(step.inputs) & set(hint.steps[row:])
        sheet = hint.refresh(player.app.theme)
        assert sheet.width <= 1080 - 24 and sheet.height <= 660 - 24
        assert all(sheet.image.get_rect().contains(spot.rect) for spot in sheet.spots)


def test_a_side_goal_speeds_up_the_tooltips(player):
    code = shape_code(GOALS["speed-150"].shape)
    begin(player, "paint", Building("item-source", -4, 0, setting=code))
    player.press("2")
    assert player.spots()["extractor"].tip.lines[-1].startswith("30 a minute")
    wait_for(player, "speed-150")
    player.frames()
    assert player.spots()["extractor"].tip.lines[-1].startswith("37.5 a minute")


@pytest.mark.parametrize("keys", [[], ["1"], ["0"]])
def test_no_panels_overlap_at_their_fullest(player, keys):
    screen = begin(player, "paint", Building("stacker", 5, 0))
    screen.deliveries.pinned += [goal.shape for goal in campaign().goals]
    screen.goals.fanfare.announce(GOALS["layers"], GOALS["paint"])
    player.press(*keys)
    player.hover((5, 0))
    player.frames(10)
    rects = [panel.rect for panel in screen.board.panels if panel.sheet]
    assert screen.goals.fanfare.rect in rects
    assert not any(one.colliderect(other) for one, other in combinations(rects, 2))


def test_the_milestone_that_opens_a_side_goal_says_so(player):
    code = shape_code(GOALS["layers"].shape)
    screen = begin(player, "layers", Building("item-source", -4, 0, setting=code))
    assert screen.game.standing.side is None
    wait_for(player, "layers")
    assert screen.goals.fanfare.shows()[2] == GOALS["speed-150"]
    player.frames()
    player.choose("How it works")
    assert "painter" in [kind.name for kind in featured(player.app.dialog.page)]


def test_no_goal_has_its_words_cut_short(player, cut_short):
    screen = begin(player)
    for goal in (*campaign().goals, endless_goal(SEED, 1000)):
        attempt = Attempt(goal, 1, 1, None)
        for miss in (None, NearMiss(goal.shape, "points the wrong way")):
            screen.goals.panel.paint(player.app.theme, Shown(attempt, (attempt,), goal, miss))
        screen.goals.fanfare.paint(player.app.theme, (goal, goal, None))
        GoalHint(goal, Standing(120), Offers(print, print, print)).refresh(player.app.theme)
    assert cut_short == []


def test_a_sandbox_has_no_goals_and_no_locks(player):
    play(player.app, new_factory(SEED, sandbox=True))
    player.press("2", "TAB")
    assert player.screen.builder.tool.kind == "item-source"
    assert player.screen.goals.panel.sheet is None
    assert lesson(player) is None


def test_the_first_rate_goal_says_how_many_extractors_reach_it():
    goal = next(goal for goal in campaign().milestones if goal.is_rate)
    assert "four merged extractors fill a belt" in goal.idea
    assert rate(kind_named("extractor"), goal.amount) == "30 a minute · 4 fill a belt"


def field_of(player, is_wanted):
    tiles = player.ask(lambda simulation: simulation.world.terrain.tiles(Area(-60, -60, 60, 60)))
    y, x = (int(at) - 60 for at in np.argwhere(is_wanted(tiles))[0])
    player.camera.jump_to(x, y, 32)
    player.frames()
    return x, y


def test_a_miner_over_the_other_ones_field_offers_that_one(player):
    builder = begin(player, "paint").builder
    player.press("2")
    for is_wanted, words, kind in (
        (lambda tiles: tiles["paint"] != NO_PAINT, "Paint needs a well", "well"),
        (lambda tiles: tiles["low"] != 0, "Shapes need an extractor", "extractor"),
    ):
        cell = field_of(player, is_wanted)
        player.hover(cell)
        assert (builder.preview.refusal, builder.offer) == (words, kind)
        player.press("C")
        player.drag(cell)
        assert player.buildings()[*cell, 0].kind == kind


def test_a_well_that_is_locked_is_named_but_not_offered(player):
    builder = begin(player).builder
    player.press("2")
    player.hover(field_of(player, lambda tiles: tiles["paint"] != NO_PAINT))
    assert builder.preview.refusal == "Paint needs a well, which is not unlocked yet"
    assert not builder.offer
