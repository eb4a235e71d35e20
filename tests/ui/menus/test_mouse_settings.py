"""Rebinding the mouse's buttons, the wheel and the toolbar's keys."""

import json

import pygame
import pytest

from game.storage.settings import read_settings, settings_path
from game.ui.input import keys
from game.ui.input.hints import Gesture, cap_names, phrases
from game.ui.input.keys import BUTTONS, DEFAULTS, WHEELS, Action
from game.ui.input.rebinding import bindings_from, chosen_for, rebound
from game.world.layout import Building
from tests.ui.menus.test_settings_screen import back_to_the_game, open_page, picture_of

LEFT, MIDDLE, RIGHT, SIDE = 1, 2, 3, pygame.BUTTON_X1
ROW = (5, -6), (8, -6)


def bind(player, slot, button):
    player.choose(slot)
    pixel = player.spots()[slot].rect.center
    player.button(True, pixel, button)
    player.button(False, pixel, button)
    player.frames()


def turn_wheel(player, y, modifier=None):
    """As in pygame, a notch also presses a button of its own."""
    if modifier:
        player.key(True, modifier, getattr(pygame, f"KMOD_{modifier}"))
    player.button(True, player.app.mouse, pygame.BUTTON_WHEELUP)
    player.post(pygame.MOUSEWHEEL, x=0, y=y, precise_x=0.0, precise_y=y)
    if modifier:
        player.key(False, modifier)
    player.frames()


def test_building_and_erasing_swap_buttons_while_the_left_still_works_the_panels(player):
    before = picture_of(player.start().screen.guide)
    open_page(player, "Mouse")
    bind(player, "Erase, put down 1", LEFT)
    assert read_settings().settings.keys == {"build": ("MOUSE_RIGHT",), "erase": ("MOUSE_LEFT",)}
    back_to_the_game(player)
    assert picture_of(player.screen.guide) != before
    assert [cap_names()[g] for g in (Gesture.DRAG, Gesture.ERASING)] == ["Right drag", "Drag"]
    assert phrases()["eraser"] == "the left button"
    player.choose("belt")
    player.drag(*ROW, button=RIGHT)
    assert len(player.buildings()) == 4
    player.drag(*ROW, button=LEFT)
    assert not player.buildings()


def test_a_side_button_picks_up_and_the_key_that_it_displaces_pans(player):
    open_page(player.start(Building("rotator-cw", 5, -6)), "Building")
    bind(player, "Undo 2", SIDE)
    bind(player, "Pick up a copy, anchor 1", MIDDLE)
    back_to_the_game(player)
    player.hover((5, -6))
    player.drag((5, -6), button=MIDDLE)
    player.drag((7, -6))
    assert player.buildings()[7, -6, 0].kind == "rotator-cw"
    player.drag((7, -6), button=SIDE)
    assert len(player.buildings()) == 1
    assert cap_names()[Gesture.PANNING] == "Hold C"
    goal = player.pixel((-4, 4))
    player.key(True, "C")
    player.point(goal)
    player.key(False, "C")
    player.hover((0, 0))
    assert player.pixel((7, -6)) == goal


def test_a_button_steers_for_as_long_as_it_is_held(player):
    player.start().app.change_settings(keys={"east": ("MOUSE_4",)})
    player.drag((5, -6), button=SIDE, let_go=False)
    assert player.camera.x > 0
    player.drag((5, -6), button=SIDE)
    assert not player.screen.steering.held


def test_the_wheel_changes_floor_and_zooms_with_ctrl(player):
    open_page(player.start(), "Mouse")
    player.choose("Wheel: floor 1")
    player.press("F9")
    turn_wheel(player, 1)
    player.choose("Wheel: zoom 1")
    turn_wheel(player, 1, "LCTRL")
    assert read_settings().settings.keys == {
        "wheel_zoom": ("Ctrl+WHEEL",),
        "wheel_floor": ("WHEEL",),
    }
    back_to_the_game(player)
    zoom = player.camera.goal_zoom
    turn_wheel(player, 2)
    assert (player.camera.floor, player.camera.goal_zoom) == (2, zoom)
    turn_wheel(player, 1, "LCTRL")
    assert player.camera.floor == 2
    assert player.camera.goal_zoom > zoom


def test_a_slot_of_the_toolbar_takes_another_key_and_shows_it(player):
    before = picture_of(player.start().screen.toolbar)
    open_page(player, "Toolbar")
    player.choose("Slot 1 1")
    player.press("E")
    back_to_the_game(player)
    assert picture_of(player.screen.toolbar) != before
    assert cap_names()[Gesture.DIGITS] == "E … 0"
    player.press("1", "E")
    assert (player.camera.floor, player.screen.builder.tool.kind) == (1, "belt")


def test_a_double_click_or_the_wheel_binds_nothing_to_an_ordinary_action(player):
    open_page(player.start(), "Looking")
    bind(player, "Floor up 1", LEFT)
    turn_wheel(player, 1)
    assert keys.bindings == DEFAULTS


@pytest.mark.parametrize("action", ["fullscreen", "guide", "pan", "erase", "east"])
def test_the_menus_are_in_reach_whatever_has_the_left_button(player, action):
    player.start().app.change_settings(keys={action: ("MOUSE_LEFT",), "build": ()})
    player.choose("belt")
    assert player.screen.builder.tool
    player.press("ESCAPE")
    open_page(player, "Mouse")
    player.choose("Reset all keys")
    assert keys.bindings == DEFAULTS
    assert not player.app.settings.fullscreen


def test_every_button_and_wheel_survives_being_stored():
    for action, choices in ((Action.ROTATE, BUTTONS), (Action.WHEEL_FLOOR, WHEELS)):
        for key in choices:
            bindings = rebound(DEFAULTS, action, 0, key).bindings
            assert bindings_from(chosen_for(bindings, {})) == bindings


def test_no_action_gets_what_it_cannot_use():
    chosen = {"build": ("WHEEL", "Ctrl+B"), "wheel_zoom": ("Y",), "rotate": ("WHEEL",)}
    bindings = bindings_from(chosen)
    assert bindings[Action.BUILD] == bindings[Action.WHEEL_ZOOM] == bindings[Action.ROTATE] == ()
    assert rebound(DEFAULTS, Action.UNDO, 0, keys.MIDDLE).bindings[Action.PAN] == ()


def test_settings_from_before_the_mouse_could_be_rebound_keep_their_meaning(folders):
    old = {"volume": 30, "keys": {"zoom_in": ["F9"], "more_lanes": []}}
    settings_path().write_text(json.dumps(old))
    stored = read_settings()
    bindings = bindings_from(stored.settings.keys)
    assert (stored.document, stored.faults) == (old, [])
    assert {a for a in Action if bindings[a] != DEFAULTS[a]} == {Action.ZOOM_IN, Action.MORE_LANES}
