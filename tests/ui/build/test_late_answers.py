"""What the player does while the simulation lags must end as it would have without the lag."""

import pygame
import pytest

from game.catalog.kind import SOUTH
from game.world.diagrams import diagram
from game.world.layout import Building

LEFT_PART, RIGHT_PART = diagram("> > R>").moved(5, -7), diagram("> T>").moved(9, -7)
BOTH = {*LEFT_PART, *RIGHT_PART}
LEFT_BOX, RIGHT_BOX = ((4, -8), (7, -6)), ((9, -8), (11, -6))


@pytest.fixture
def built(player):
    return player.start(*LEFT_PART, *RIGHT_PART)


def standing(player):
    return set(player.buildings().values())


def test_drags_undo_and_redo_keep_their_order(player):
    player.start().press("1")
    before = player.screen.game.revision
    with player.lagging():
        for y in (-6, -7, -8):
            player.drag((5, y), (8, y))
        player.press("Z", "Z", "Y", mod=pygame.KMOD_LCTRL)
        assert player.screen.game.revision == before
    assert standing(player) == {Building("belt", x, y) for x in range(5, 9) for y in (-6, -7)}


def test_a_selection_is_turned_deleted_and_brought_back(built):
    with built.lagging():
        built.drag_with("LSHIFT", *LEFT_BOX)
        built.press("R", "DELETE")
    assert standing(built) == set(RIGHT_PART)
    with built.lagging():
        built.press("Z", "Z", mod=pygame.KMOD_LCTRL)
    assert standing(built) == BOTH


def test_esc_deselects_and_opens_no_menu(built):
    with built.lagging():
        built.drag_with("LSHIFT", *LEFT_BOX)
        built.press("ESCAPE")
    assert not built.app.dialog and not built.screen.builder.selection


def test_a_right_click_deselects_and_erases_nothing(built):
    with built.lagging():
        built.drag_with("LSHIFT", *LEFT_BOX)
        built.drag((5, -7), button=pygame.BUTTON_RIGHT)
    assert standing(built) == BOTH and not built.screen.builder.selection


@pytest.mark.parametrize("lets_go_in_the_lag", [True, False])
def test_a_move_takes_along_what_was_just_added_to_the_selection(built, lets_go_in_the_lag):
    built.drag_with("LSHIFT", *LEFT_BOX)
    with built.lagging():
        built.drag_with("LSHIFT", *RIGHT_BOX)
        built.drag((5, -7), (5, -9), let_go=lets_go_in_the_lag)
    if not lets_go_in_the_lag:
        assert len(built.screen.builder.preview.layout) == len(BOTH)
        built.button(False, built.pixel((5, -9)))
    assert standing(built) == {building._replace(y=-9) for building in BOTH}


def test_r_turns_a_building_that_the_mouse_has_just_reached(built):
    built.hover((5, -9))
    with built.lagging():
        built.hover((7, -7))
        built.press("R")
    assert built.buildings()[7, -7, 0].rotation == SOUTH


def test_a_building_chosen_after_the_pipette_stays_in_hand(built):
    built.press("6")
    built.hover((10, -7))
    with built.lagging():
        built.press("C", "1")
    assert built.screen.builder.tool.kind == "belt"


def test_t_tests_a_selection_that_was_just_made(built):
    with built.lagging():
        built.drag_with("LSHIFT", *LEFT_BOX)
        built.press("T")
    assert set(built.screen.trials.panel.tester.attempt.layout) == set(LEFT_PART)
