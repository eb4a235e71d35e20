"""Several belts or pipes in one drag, with the mouse and the keys."""

import pygame

from game.planning.buses import Bus
from game.planning.open_ends import MOST_LANES
from game.ui.input.keys import Action
from tests.ui.build.test_dragging import at, carry_on, drawn, standing


def guide(player):
    title, hints = player.screen.guide.shows()
    return title, [hint.does for hint in hints]


def wheel(player, x, y):
    player.post(pygame.MOUSEWHEEL, x=x, y=y, precise_x=x, precise_y=y)
    player.frames()


def test_keys_size_the_bus_and_the_ghost_and_the_guide_show_it(player):
    player.start().press("1")
    player.hover(*at((0, 1)))
    assert "Fewer, more lanes" in guide(player)[1]
    player.press(*["RIGHTBRACKET"] * 4, "LEFTBRACKET", "L", "L")
    player.frames()
    assert guide(player)[0] == "4 belts × 3 floors"
    assert set(player.screen.builder.preview.layout) == drawn(*[">\n>\n>\n>"] * 3)
    player.drag(*at((0, 1), (3, 1), (3, 4)))
    bend = "> > > > v\n> > > v v\n> > v v v\n> v v v v\n. v v v v"
    assert standing(player) == drawn(bend, bend, bend)
    player.chord("Z")
    assert not standing(player)


def test_the_size_changes_during_a_drag_and_lasts_until_the_hand_is_emptied(player):
    player.start().press("1")
    player.drag(*at((0, 0), (1, 0)), let_go=False)
    player.press("RIGHTBRACKET")
    carry_on(player, (2, 0))
    assert standing(player) == drawn("> > >\n> > >")
    player.press("5", "RIGHTBRACKET", "9")
    assert guide(player)[0] == "2 pipes"
    player.press("ESCAPE", "1", "LEFTBRACKET")
    assert player.screen.builder.bus == Bus(1, 1)


def test_shift_and_the_wheel_size_a_bus_and_otherwise_zoom(player):
    player.start().press("1")
    zoom = player.camera.zoom
    player.key(True, "LSHIFT", pygame.KMOD_LSHIFT)
    for x, y, lanes in ((0, 3, 4), (-1, 0, 5), (0, -1, 4), (0, 99, MOST_LANES)):
        wheel(player, x, y)
        assert (player.screen.builder.bus.lanes, player.camera.zoom) == (lanes, zoom)
    player.press("5")
    player.key(True, "LSHIFT", pygame.KMOD_LSHIFT)
    wheel(player, 0, 1)
    assert player.camera.zoom > zoom


def test_ctrl_at_the_start_of_a_drag_takes_all_open_ends_and_they_lift_together(player):
    player.start(*drawn("> >\n> >\n> >")).press("1")
    player.hover(*at((1, 0)))
    assert "Take all 3" in guide(player)[1]
    player.drag_with("LCTRL", *at((1, 0), (3, 0)), let_go=False)
    assert guide(player)[0] == "All 3 belts"
    player.press("E")
    carry_on(player, (4, 0))
    assert standing(player) == drawn("> > > U>\n" * 3, ". . . . >\n" * 3)


def test_several_floors_wait_for_the_lifts(player):
    player.start().press("1")
    builder = player.screen.builder
    builder.locked = frozenset({"lift-up-1-forward"})
    assert "Lanes on more floors" not in guide(player)[1]
    player.screen.perform(Action.STACK_LANES)
    assert builder.bus == Bus(1, 1)
