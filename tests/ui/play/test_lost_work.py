"""The ways in which a player could lose a factory, and does not."""

import os
import sys
from dataclasses import replace

import pygame
import pytest

from game.storage.saves.read_write import Marker, read_save
from game.storage.saves.save_file import SaveFile, digest_of
from game.storage.saves.shelf import shelved_saves
from game.storage.saves.versions import strays, versions_of
from game.ui.factory.opening import resume
from game.ui.menu import MainMenu, play
from game.ui.play.playing import Playing
from game.ui.play.saving import RETRY, SOON
from game.ui.shell.app import Screen
from game.world.layout import Building

BELTS = [Building("belt", 6 + x, -6) for x in range(5)]


@pytest.fixture(autouse=True)
def no_backdrop(folders, monkeypatch):
    monkeypatch.setattr("game.ui.menu.showcase", lambda: folders / "no showcase")


@pytest.fixture
def save(player):
    """A save of five belts, which the player has just opened."""
    path = player.start(*BELTS).screen.game.saving(())().path
    play(player.app, resume(path))
    player.frames()
    return path


@pytest.fixture
def disk(monkeypatch):
    class Disk:
        is_full = False

    def fsync(_):
        if Disk.is_full:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    return Disk


def belts(path):
    return len(read_save(path).state.layout) - 1


def build(player):
    player.press("1")
    player.drag((6, -4))
    player.press("ESCAPE")


def wreck(player):
    player.chord("A")
    player.press("DELETE")
    assert not player.buildings()


def wait(player, seconds):
    player.frames(1, seconds)
    player.finish_jobs()


def leave(player, *choices):
    while not player.app.dialog:
        player.press("ESCAPE")
    for choice in choices or ["Save and go to the menu"]:
        player.choose(choice)
    player.until(lambda: isinstance(player.screen, MainMenu))
    player.frames()


@pytest.mark.parametrize("is_elsewhere", [False, True])
def test_a_wrecked_factory_comes_back_from_the_load_screen(player, save, folders, is_elsewhere):
    if is_elsewhere:
        save = save.rename(folders / "mine.shapemill")
        play(player.app, resume(save))
    wreck(player)
    leave(player)
    player.choose("Load")
    for name in ["Deleted and other saves", "mine"] if is_elsewhere else ["Earlier versions"]:
        player.choose(name)
    player.press("RIGHT", "RETURN")
    player.until(lambda: isinstance(player.screen, Playing))
    assert not player.app.dialog
    leave(player)
    assert (belts(save), belts(folders / "saves" / f"{save.stem} restored 1.shapemill")) == (0, 5)


def test_staying_with_the_wreck_pushes_no_version_out(player, save):
    build(player)
    wait(player, SOON + 1)
    wreck(player)
    for _ in range(8):
        wait(player, 301)
    assert [belts(version.path) for version in versions_of(save)] == [0, 0, 6, 5]
    assert versions_of(save)[0].path.read_bytes() == save.read_bytes()


def test_opening_and_leaving_changes_nothing_that_was_built(player, save):
    leave(player)
    play(player.app, resume(save))
    leave(player)
    assert len({version.plan for version in versions_of(save)}) == 1


def test_an_edit_in_a_new_game_is_on_the_disk_in_seconds_behind_the_menu(player):
    build(player.start())
    player.press("ESCAPE")
    wait(player, SOON + 1)
    assert "Resume" in player.spots()
    (save,) = shelved_saves()
    assert (belts(save.path), read_save(save.path).played < 1) == (1, True)
    before = save.path.stat().st_mtime_ns
    wait(player, 3600)
    assert save.path.stat().st_mtime_ns == before


def test_a_large_factory_is_saved_less_often(player, save):
    player.screen.game.saved_buildings = 1_000_000
    build(player)
    wait(player, 45)
    assert belts(save) == 5
    wait(player, 15)
    assert belts(save) == 6


def test_a_save_that_another_window_changed_is_left_alone_and_the_player_told(player, save):
    theirs = replace(read_save(save), markers=(Marker("Theirs", 0, 0),))
    SaveFile("", save, digest_of(save)).write(theirs)
    build(player)
    player.close_window()
    player.until(lambda: "OK" in player.spots())
    assert player.app.running and "“Factory 1 copy 1”" in player.app.dialog.lines[1]
    player.press("RETURN")
    assert not player.app.running
    assert read_save(save).markers == theirs.markers
    assert (belts(save), belts(save.with_stem("Factory 1 copy 1"))) == (5, 6)


def test_trying_again_after_a_copy_has_failed_writes_the_original(player, save, disk):
    build(player)
    disk.is_full = True
    player.chord("S")
    player.choose("Save a copy")
    player.finish_jobs()
    disk.is_full = False
    player.choose("Try again")
    player.finish_jobs()
    assert ([each.path for each in shelved_saves()], belts(save)) == ([save], 6)


def test_a_failed_autosave_asks_once_and_then_keeps_trying(player, save, disk):
    build(player)
    disk.is_full = True
    wait(player, SOON + 1)
    assert "No space left" in player.app.dialog.lines[0]
    player.choose("Keep playing")
    wait(player, RETRY)
    assert not player.app.dialog and "still not saved" in player.screen.notice.shows().text
    disk.is_full = False
    wait(player, RETRY)
    assert (belts(save), player.screen.notice.shows().text) == (6, "Saved as Factory 1")


def test_a_read_only_save_is_played_as_a_copy(player, save):
    save.chmod(0o444)
    play(player.app, resume(save))
    player.drag(BELTS[0][1:3], button=pygame.BUTTON_RIGHT)
    leave(player)
    assert sorted(belts(each.path) for each in shelved_saves()) == [4, 5]
    assert belts(save) == 5


def test_leaving_without_saving_takes_back_autosaves_and_keeps_them_as_a_version(player, save):
    before = save.read_bytes()
    build(player)
    wait(player, SOON + 1)
    assert belts(save) == 6
    leave(player, "Leave without saving", "Leave")
    assert (save.read_bytes(), belts(versions_of(save)[0].path)) == (before, 6)


def test_leaving_without_saving_holds_though_the_window_closes_meanwhile(player, save):
    build(player)
    player.screen.saver.ask_to_abandon(lambda: None)
    player.app.dialog._choices[-1].act()
    player.app._writer.submit(int).result()
    player.app.show(Screen())
    assert resume(save).simulation.world.count == 1 + len(BELTS)


def test_a_new_game_that_is_left_without_saving_joins_the_deleted_saves(player):
    build(player.start())
    wait(player, SOON + 1)
    leave(player, "Leave without saving", "Leave")
    assert (shelved_saves(), [belts(stray.newest.path) for stray in strays()]) == ([], [1])


@pytest.mark.parametrize("cause", ["autosave", "save", "quitting twice"])
def test_the_complaint_goes_once_a_retry_has_saved(player, save, disk, cause):
    build(player)
    disk.is_full = True
    if cause == "save":
        player.chord("S")
    for _ in range(2 * (cause == "quitting twice")):
        player.close_window()
        player.finish_jobs()
    wait(player, SOON + 1)
    wait(player, RETRY)
    assert player.app.dialog.title == "The factory was not saved"
    disk.is_full = False
    wait(player, RETRY)
    assert (belts(save), player.app.dialog, player.app.running) == (6, None, True)
    assert player.screen.notice.shows().text == "Saved as Factory 1"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
@pytest.mark.parametrize("mode", [0o600, 0o640])
@pytest.mark.parametrize("copy", ["asked for", "avoiding", "restored", "read-only", "rescued"])
def test_every_copy_of_a_private_save_is_as_private(player, save, copy, mode):
    save.chmod(mode & 0o444 if copy == "read-only" else mode)
    if copy in ("restored", "avoiding"):
        theirs = replace(read_save(save), markers=(Marker("Theirs", 0, 0),))
        SaveFile("", save, digest_of(save)).write(theirs)
    if copy in ("restored", "read-only"):
        play(player.app, resume(versions_of(save)[0].path if copy == "restored" else save))
        player.frames()
    game = player.screen.game
    written = (
        game.rescue(()) if copy == "rescued" else game.saving((), as_copy=copy == "asked for")()
    )
    assert written.path != save
    assert written.path.stat().st_mode & 0o777 == mode


def test_a_window_that_ends_before_its_autosave_loses_no_edit(player, save):
    build(player)
    play(player.app, resume(save))
    assert player.screen.game.saved_buildings == 1 + len(BELTS), "that window is still open"
    play(player.app, resume(save))
    player.frames()
    assert player.screen.game.saved_buildings == 2 + len(BELTS) and belts(save) == len(BELTS)
    assert player.screen.game.recovered == 1
    assert player.screen.notice.shows().text == "Recovered what you did after the last save"
