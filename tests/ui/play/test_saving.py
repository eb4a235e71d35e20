import shutil

import pygame
import pytest

from game.cli.factories.opening import opening_of
from game.storage.saves.read_write import Marker, read_save
from game.ui.launch import start
from game.ui.menu import MainMenu, play
from game.ui.play.playing import Playing
from game.world.layout import Building

BELT = Building("belt", 6, -6)


def saves_in(folders):
    return sorted(path.name for path in folders.glob("saves/*"))


def to_menu(player):
    player.press("ESCAPE")
    player.choose("Save and go to the menu")
    player.until(lambda: isinstance(player.screen, MainMenu))
    player.frames()


def in_game(player):
    player.until(lambda: isinstance(player.screen, Playing))
    player.frames()


def quit_game(player):
    player.close_window()
    player.until(lambda: not player.app.running)


def test_from_launch_to_a_new_game_with_a_chosen_seed(player):
    start(player.app, None, {})
    player.until(lambda: isinstance(player.screen, MainMenu))
    player.frames()
    assert "Continue" not in player.spots()
    player.choose("New game")
    player.type("-4")
    assert "whole number" in player.app.dialog.problem
    player.press("A", mod=pygame.KMOD_LCTRL)
    player.type("1234")
    in_game(player)
    assert player.screen.game.seed == 1234


def test_continue_brings_back_buildings_camera_and_markers(player, folders):
    markers = (Marker("Mill", 3, 4),)
    player.start(BELT, markers=markers).press("E")
    player.camera.jump_to(12.5, -3, 20)
    to_menu(player)
    player.choose("Continue")
    in_game(player)
    camera = player.camera
    assert (camera.x, camera.y, camera.zoom, camera.floor) == (12.5, -3, 20, 1)
    assert player.screen.markers.all == markers
    assert list(player.buildings().values()) == [BELT]
    quit_game(player)
    assert saves_in(folders) == ["Factory 1.shapemill"]


def test_a_second_new_game_leaves_the_first_save_alone(player, folders):
    to_menu(player.start(BELT))
    quit_game(player.start())
    counts = [len(read_save(folders / "saves" / n).state.layout) for n in saves_in(folders)]
    assert counts == [2, 1]


def test_closing_the_window_saves_an_edit_made_in_the_same_frame(player, folders):
    player.start().press("1")
    player.button(True, player.pixel((6, -6)))
    player.button(False, player.pixel((6, -6)))
    quit_game(player)
    assert BELT in read_save(folders / "saves" / "Factory 1.shapemill").state.layout


def test_an_example_is_saved_as_a_copy(player, folders, monkeypatch):
    to_menu(player.start(BELT))
    example = folders / "shipped" / "first-steps.shapemill"
    example.parent.mkdir()
    shutil.move(folders / "saves" / "Factory 1.shapemill", example)
    monkeypatch.setattr("game.ui.factory.opening._examples_folder", lambda: example.parent)
    before = example.read_bytes()
    player.choose("Examples")
    player.choose("First steps")
    in_game(player)
    player.drag(BELT[1:3], button=pygame.BUTTON_RIGHT)
    to_menu(player)
    play(player.app, opening_of(example, 1))
    to_menu(player)
    assert saves_in(folders) == ["First steps 1.shapemill"]
    play(player.app, opening_of(example, 1))
    player.press("M", "RETURN")
    quit_game(player)
    assert example.read_bytes() == before
    assert saves_in(folders) == ["First steps 1.shapemill", "First steps 2.shapemill"]


def test_a_blueprint_lists_what_it_skipped_and_is_never_overwritten(player, folders, blueprint):
    before = blueprint.read_bytes()
    play(player.app, opening_of(blueprint, 2))
    player.frames()
    assert "2 × Teleporter" in player.app.dialog.lines
    player.press("RETURN")
    player.drag((0, 0), button=pygame.BUTTON_RIGHT)
    quit_game(player)
    assert blueprint.read_bytes() == before
    assert len(read_save(folders / "saves" / "belts 1.shapemill").state.layout) == 5


def test_a_blueprint_dropped_on_the_menu_runs_on_the_rig_and_leaves_no_save(
    player, folders, blueprint
):
    player.app.show(MainMenu(player.app))
    player.post(pygame.DROPFILE, file=str(blueprint))
    in_game(player)
    assert len(player.buildings()) == 3
    assert player.screen.game.terrain is None
    quit_game(player)
    assert not saves_in(folders)


@pytest.mark.parametrize("is_own", [False, True])
def test_a_dropped_save_opens_after_the_present_game_is_saved(player, folders, is_own):
    player.start(BELT).press("S", mod=pygame.KMOD_LCTRL)
    player.until(lambda: player.screen.game.path)
    own, before = player.screen.game.path, player.screen
    dropped = own if is_own else shutil.copy(own, folders / "other.shapemill")
    player.press("5")
    player.drag((8, -6))
    player.post(pygame.DROPFILE, file=str(dropped))
    player.until(lambda: player.screen is not before)
    assert len(player.buildings()) == 1 + is_own
    assert len(read_save(own).state.layout) == 3


@pytest.mark.parametrize("content", [b"", b"hello", b"PK\x03\x04 broken", None])
def test_a_bad_dropped_file_is_explained_and_the_game_goes_on(player, folders, content):
    before, path = player.start(BELT).screen, folders / "dropped"
    path.mkdir() if content is None else path.write_bytes(content)
    player.post(pygame.DROPFILE, file=str(path))
    player.until(lambda: getattr(player.app.dialog, "lines", None))
    assert player.app.dialog.lines[0].startswith("dropped: ")
    assert player.screen is before


def test_a_damaged_save_is_explained_and_left_as_it_was(player, folders):
    to_menu(player.start(BELT))
    save = folders / "saves" / "Factory 1.shapemill"
    save.write_bytes(cut := save.read_bytes()[:200])
    player.choose("Load")
    player.choose("Factory 1")
    player.until(lambda: "Open that version" in player.spots())
    assert player.app.dialog.lines[0].startswith("Factory 1.shapemill: the save is cut short")
    quit_game(player)
    assert save.read_bytes() == cut


def test_a_failed_save_keeps_the_game_open_and_offers_a_copy(player, folders):
    player.start(BELT, path=folders / "unplugged" / "mine.shapemill").close_window()
    player.until(lambda: "Save a copy" in player.spots())
    assert player.app.running
    assert "mine.shapemill: cannot be written" in player.app.dialog.lines[0]
    player.choose("Save a copy")
    player.until(lambda: not player.app.running)
    assert BELT in read_save(folders / "saves" / "Factory 1.shapemill").state.layout


def test_ctrl_s_saves_without_moving_the_camera(player, folders):
    player.start(BELT).press("S", mod=pygame.KMOD_LCTRL)
    player.until(lambda: player.screen.notice.shows().text == "Saved as Factory 1")
    assert player.camera.y == 0
    assert read_save(folders / "saves" / "Factory 1.shapemill").thumbnail.startswith(b"\x89PNG")


def test_each_screenshot_gets_a_file_of_its_own(player, folders):
    player.start().press("F2", "F2")
    player.until(lambda: len(list(folders.glob("screenshots/*.png"))) == 2)
    image = pygame.image.load(next(folders.glob("screenshots/*.png")))
    assert image.size == (1280, 720)
    assert image.get_at((640, 360)) != image.get_at((640, 60))


def test_leaving_without_saving_asks_first_and_keeps_the_last_save(player):
    player.start(BELT).chord("S")
    path = player.screen.game.path
    saved = path.read_bytes()
    player.drag(BELT[1:3], button=pygame.BUTTON_RIGHT)
    player.press("ESCAPE")
    player.choose("Leave without saving")
    player.press("RETURN")
    assert isinstance(player.screen, Playing) and not player.app.dialog
    player.press("ESCAPE")
    player.choose("Leave without saving")
    player.choose("Leave")
    player.finish_jobs()
    assert isinstance(player.screen, MainMenu)
    assert path.read_bytes() == saved
