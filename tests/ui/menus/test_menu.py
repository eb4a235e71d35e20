import os
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pygame
import pytest

from game.campaign.games import referee_of
from game.cli.main import main
from game.sim.simulation import Simulation
from game.storage.disk.folders import saves_folder
from game.storage.saves.read_write import Save, read_save, write_save
from game.storage.saves.shelf import new_save_path, save_name, shelved_saves
from game.storage.settings import Settings
from game.ui.factory.opening import resume, showcase
from game.ui.menu import MainMenu
from game.ui.menus import backdrop
from game.ui.menus.backdrop import Backdrop
from game.ui.menus.save_cards import play_time
from game.ui.play.playing import Playing

NAMES = ["../../up", "a/b\\c:d*?", "<b>%s{0}</b>", "NUL", "工場 공장 מפעל", "🏭", "pygame-gui.OK"]


@pytest.fixture
def shelve(player, folders, monkeypatch):
    """Writes saves, of which the first named is the newest, and shows the menu."""
    monkeypatch.setattr("game.ui.menu.showcase", lambda: folders / "no showcase")

    def write(*names, **fields):
        state = Simulation.new(7, threads=1).state()
        for age, name in enumerate(names):
            write_save(path := saves_folder() / f"{name}.shapemill", Save(state, **fields))
            os.utime(path, (10**9 - age,) * 2)
        player.app.show(MainMenu(player.app))
        player.frames()

    return write


def in_game(player):
    player.until(lambda: isinstance(player.screen, Playing))
    player.frames()
    return player.screen.game


def has_goals(simulation):
    return referee_of(simulation).saved()["goals"] is not None


def test_the_menu_works_while_its_factory_loads_and_then_it_runs(player, shelve, monkeypatch):
    shelve("Scene")
    loaded, load = threading.Event(), backdrop._load
    monkeypatch.setattr(backdrop, "_load", lambda *what: loaded.wait() and load(*what))
    monkeypatch.setattr("game.ui.menu.showcase", showcase)
    shelve()
    player.choose("Settings")
    player.choose("Done")
    loaded.set()
    player.until(lambda: player.screen.backdrop.factory)
    factory = player.screen.backdrop.factory
    player.until(lambda: factory.runner.ask(lambda simulation: simulation.tick).result() > 2)
    x = factory.camera.x
    player.until(lambda: factory.camera.x != x)
    player.choose("Continue")
    in_game(player)
    assert not factory.runner._thread.is_alive()


@pytest.mark.parametrize("kind", ["Campaign", "Sandbox"])
def test_a_new_game_of_either_kind(player, shelve, kind):
    shelve()
    player.press("RETURN", "TAB")
    player.choose(kind)
    player.type("12")
    assert in_game(player).seed == 12
    assert player.ask(has_goals) == (kind == "Campaign")


def test_play_sandbox(monkeypatch):
    opened = []
    monkeypatch.setattr("game.ui.launch.launch", lambda opener, *_: opened.append(opener()))
    assert main(["play", "--sandbox"]) == main(["play", "--seed", "3"]) == 0
    assert [has_goals(opening.simulation) for opening in opened] == [False, True]
    assert main(["play", "--sandbox", __file__]) == 2


def test_the_browser_pages_by_keys_alone_and_loads_no_whole_save(player, shelve, monkeypatch):
    shelve(*"ABCDEFGH")
    opened, open_member = [], zipfile.ZipFile.open

    def noting(archive, entry):
        opened.append(entry.filename)
        return open_member(archive, entry)

    monkeypatch.setattr(zipfile.ZipFile, "open", noting)
    player.press("DOWN", "DOWN", "RETURN")
    assert opened == ["manifest.json", "thumbnail.png"] * 6
    player.press("DOWN", "DOWN", "RIGHT", "RIGHT", "RETURN")
    assert in_game(player).title == "H"
    assert not player.app.dialog


def test_a_damaged_save_is_listed_with_its_cause_and_a_bad_picture_is_left_out(player, shelve):
    shelve("Cut", "Whole", thumbnail=b"\x89PNG" + bytes(12) + b"\0\0\0\x10" * 9)
    cut = shelved_saves()[0].path
    cut.write_bytes(cut.read_bytes()[:200])
    player.choose("Load")
    damaged, whole = player.app.dialog._read.values()
    assert "cut short" in damaged
    assert whole.buildings == 1


@pytest.mark.parametrize("name", NAMES)
def test_any_typed_name_is_kept_through_playing_and_saving(player, shelve, folders, name):
    shelve("Old", played=100)
    player.choose("Load")
    player.choose("Rename")
    player.type(name)
    player.choose(name)
    in_game(player)
    player.frames(1, 20)
    player.press("S", mod=pygame.KMOD_LCTRL)
    player.until(lambda: not player.app._jobs)
    assert player.screen.notice.shows().text == f"Saved as {name}"
    (save,) = shelved_saves()
    assert (save.name, read_save(save.path).played // 10) == (name, 12)
    places = {path.relative_to(folders).parts[0] for path in folders.rglob("*.shapemill*")}
    assert (save.path.parent, places) == (folders / "saves", {"saves", "autosaves"})


@pytest.mark.parametrize("name", ["../../up", "a\0\n", "", "\udc80", "\U00020000" * 300], ids=len)
def test_any_name_gives_new_files_inside_the_folder(folders, name):
    for number in (1, 2):
        (path := new_save_path(name)).touch()
        assert (path.parent, save_name(path)) == (folders / "saves", f"{name} {number}")


@pytest.mark.parametrize(
    ("name", "problem"), [("New", "Another save has that name."), (" ", "empty")]
)
def test_renaming_never_replaces_a_save(player, shelve, name, problem):
    shelve("New", "Old")
    player.choose("Load")
    player.choose("Rename")
    player.type(name)
    assert problem in player.app.dialog.problem
    assert [save.name for save in shelved_saves()] == ["New", "Old"]


def test_deleting_asks_first_and_leaves_nothing_to_continue(player, shelve, folders):
    shelve("Old")
    player.choose("Load")
    player.choose("Rename")
    player.type("a/b")
    player.choose("Delete")
    player.press("RETURN")
    assert shelved_saves()
    player.choose("Delete")
    player.choose("Delete")
    player.press("RETURN", "ESCAPE")
    assert not list(folders.glob("saves/*"))
    assert "Continue" not in player.spots()


def test_a_deleted_save_can_be_had_back_until_it_is_deleted_for_ever(player, shelve, folders):
    shelve("Old", played=100)
    for name in ("Load", "Delete", "Delete", "Deleted and other saves", "Old"):
        player.choose(name)
    player.press("RETURN")
    assert (in_game(player).title, player.screen.game.played // 10) == ("Old restored", 10)
    shelve()
    for name in ("Load", "Deleted and other saves", "Delete for ever", "Delete for ever", "Back"):
        player.choose(name)
    assert not list(folders.rglob("*.shapemill"))
    assert "Deleted and other saves" not in player.spots()


def test_a_recording_is_played_as_a_copy(shelve):
    shelve("Tape", events=b"[]")
    assert resume(shelved_saves()[0].path).path is None


def test_play_time_in_words():
    words = [play_time(seconds) for seconds in (59, 60, 3 * 3600 + 125)]
    assert words == ["Just begun", "Played 1 min", "Played 3 h 2 min"]


def test_the_backdrop_finishes_loading_while_the_game_quits(player, monkeypatch):
    ended = ThreadPoolExecutor()
    ended.shutdown()
    monkeypatch.setattr("game.render.pixels.sharing._HELPERS", ended)
    backdrop = Backdrop(showcase(), (1280, 720), Settings(), 500)
    player.until(lambda: backdrop.factory)
    backdrop.close()
