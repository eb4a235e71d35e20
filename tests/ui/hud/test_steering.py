import pygame
import pytest

from game.render.software.back_end import SoftwareWindow
from game.storage.saves.read_write import Marker
from game.storage.settings import read_settings
from game.ui.framework.tags import Tags
from game.ui.input.keys import DEFAULTS, Action, key_names


def test_every_action_has_keys_of_its_own_and_a_name(player):
    keys = [key for action in Action for key in DEFAULTS[action]]
    assert len(set(keys)) == len(keys)
    names = key_names()
    assert "?" not in names.values()
    assert [names[a] for a in (Action.NORTH, Action.BACK, Action.SAVE)] == ["W", "Esc", "Ctrl+S"]


def test_hints_name_the_keys_as_the_layout_prints_them(player, monkeypatch):
    azerty = {pygame.KSCAN_W: pygame.K_z, pygame.KSCAN_A: pygame.K_q}
    monkeypatch.setattr("game.ui.input.keys.layout", lambda: azerty)
    assert [key_names()[action] for action in (Action.NORTH, Action.WEST)] == ["Z", "Q"]


def test_movement_goes_by_position_and_not_by_letter(player):
    player.start().post(pygame.KEYDOWN, key=pygame.K_z, scancode=pygame.KSCAN_W, mod=0)
    player.frames()
    assert player.camera.y < 0 == player.camera.x


def test_losing_focus_releases_keys_and_ends_drags(player):
    player.start().press("1")
    player.key(True, "D")
    player.drag((5, -6), (8, -6), let_go=False)
    moved = player.camera.x
    player.post(pygame.WINDOWFOCUSLOST)
    player.button(False, player.pixel((8, -6)))
    player.frames()
    assert player.camera.x == moved > 0
    assert not player.buildings()


@pytest.mark.parametrize("button", [pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE])
def test_dragging_carries_the_map_with_the_mouse(player, button):
    goal = player.start().pixel((-4, 4))
    player.drag((6, -6), (-4, 4), button=button)
    assert player.pixel((6, -6)) == goal


def test_the_wheel_zooms_about_the_mouse(player):
    player.start().hover((9, -6))
    zoom, pixel = player.camera.zoom, player.pixel((9, -6))
    player.post(pygame.MOUSEWHEEL, y=3, precise_y=3.0)
    player.frames(1)
    eased = player.camera.zoom
    player.until(lambda: not player.camera.moving)
    assert zoom < eased < player.camera.zoom
    assert player.pixel((9, -6)) == pytest.approx(pixel, abs=1)


def test_floors_stop_at_the_top_and_lower_ones_can_be_hidden(player):
    player.start().press("E", "E", "E")
    assert player.screen.game.snapshot.view.floors == range(3)
    player.press("V", "Q")
    assert player.screen.game.snapshot.view.floors == range(1, 2)
    player.choose("Ground")
    assert player.camera.floor == 0


def test_the_floor_above_is_hidden_by_its_key_and_the_choice_is_kept(player):
    player.start().frames(3)
    assert player.screen.game.snapshot.view.above
    player.press("E", mod=pygame.KMOD_CTRL)
    assert not player.screen.game.snapshot.view.above
    assert (player.camera.floor, read_settings().settings.floor_above) == (0, False)
    player.choose("Floor above")
    assert player.app.settings.floor_above


def test_h_flies_home(player):
    player.start().camera.jump_to(10**9, 5000, 2)
    player.press("H")
    player.until(lambda: not player.camera.moving)
    assert (player.camera.x, player.camera.y) == (0, 0)


def test_a_click_on_the_minimap_flies_to_what_it_showed_there(player):
    spot = player.start().spots()["Minimap"].rect
    player.click_at((spot.centerx + 60, spot.centery - 30))
    player.until(lambda: not player.camera.moving)
    assert (player.camera.x, player.camera.y) == (60, -30)  # at this zoom, a pixel a tile


def test_the_minimap_shows_an_edit(player):
    spot = player.start().spots()["Minimap"].rect
    pixel = spot.centerx, spot.centery - 7
    bare = player.app.window.picture().get_at(pixel)
    player.press("5")
    player.drag((-2, -7), (2, -7))
    player.until(lambda: player.app.window.picture().get_at(pixel) != bare)


def test_markers_are_added_renamed_flown_to_and_deleted(player):
    markers = player.start().screen.markers
    player.hover((9, -6))
    player.press("M")
    player.type("  ")
    assert player.app.dialog.problem
    player.type("Mine")
    player.frames()
    player.choose("Rename")
    player.type("<i>Mill</i>")
    assert markers.all == (Marker("<i>Mill</i>", 9, -6),)
    player.choose("<i>Mill</i>")
    player.until(lambda: not player.camera.moving)
    assert (player.camera.x, player.camera.y) == (9.5, -5.5)
    player.choose("Delete")
    player.press("RETURN")
    assert markers.all
    player.choose("Delete")
    player.choose("Delete")
    assert markers.all == ()


def test_a_markers_name_gives_way_to_an_earlier_one_that_it_would_cover(player):
    marks, theme = player.start().screen.marks, player.app.theme

    def picture(x, name):
        window = SoftwareWindow.unseen(player.app.window.size)
        marks.draw_markers(
            window, theme, (Marker("First of all", 0, 0), Marker(name, x, 0)), Tags()
        )
        return pygame.image.tobytes(window.picture(), "RGB")

    assert picture(1, "Mine") == picture(1, "Mill") != picture(0, "Mill")
    assert picture(6, "Mine") != picture(6, "Mill")


def test_every_one_of_many_markers_can_be_reached(player):
    markers = tuple(Marker(f"Place {number}", number, 0) for number in range(14))
    player.start(markers=markers)
    seen = set()
    for _ in range(3):
        seen |= set(player.spots())
        player.choose("More")
    assert {marker.name for marker in markers} <= seen
