import threading
from dataclasses import replace

import pytest

from game.cli.main import main
from game.storage.saves import read_write
from game.storage.saves.read_write import read_save, write_save
from game.storage.saves.shelf import shelved_saves
from game.storage.saves.versions import versions_of
from game.ui.launch import start
from game.ui.menu import MainMenu
from game.ui.play.playing import Playing
from game.world.commands import Build
from game.world.layout import Building, Layout


def build_and_autosave(player, times):
    """The first autosave has one belt, the second two, and so on."""
    player.start()
    for x in range(times):
        player.screen.game.runner.submit(Build(Layout.of([Building("belt", 6 + x, -6)])))
        player.frames()
        player.frames(1, 301)
        player.finish_jobs()
    return player.screen.game.path


def belts(path):
    return len(read_save(path).state.layout) - 1


def overlap_buildings(path):
    """Damage that only shows when the world is built."""
    save = read_save(path)
    layout = save.state.layout.joined(save.state.layout)
    write_save(path, replace(save, state=replace(save.state, layout=layout)))


def test_a_slow_autosave_holds_up_neither_frames_nor_edits_nor_other_work(player, monkeypatch):
    go_on, done = threading.Event(), []
    monkeypatch.setattr(read_write, "check_state", lambda _: go_on.wait(60))
    player.start().frames(1, 301)
    player.press("1")
    player.drag((6, -6))
    player.app.in_background(lambda: None, done.append, done.append)
    player.until(lambda: done)
    assert (len(player.buildings()), shelved_saves()) == (1, [])
    go_on.set()
    player.finish_jobs()
    assert belts(shelved_saves()[0].path) == 0


def by_continue(player, path, _):
    player.choose("Continue")


def by_the_browser(player, path, _):
    player.choose("Load")
    player.choose("Factory 1")


def by_the_command(player, path, monkeypatch):
    monkeypatch.setattr("game.ui.launch.launch", lambda opener, *_: start(player.app, opener, {}))
    assert main(["play", str(path)]) == 0


@pytest.mark.parametrize(
    ("way", "damage"),
    [
        (by_continue, overlap_buildings),
        (by_the_browser, lambda path: path.write_bytes(path.read_bytes()[:200])),
        (by_the_command, lambda path: path.write_bytes(bytes(200))),
    ],
)
def test_a_damaged_save_is_kept_and_its_newest_good_version_offered(
    player, way, damage, monkeypatch
):
    path = build_and_autosave(player, 3)
    overlap_buildings(versions_of(path)[0].path)
    damage(path)
    damaged = path.read_bytes()
    player.app.show(MainMenu(player.app))
    player.frames()
    way(player, path, monkeypatch)
    player.until(lambda: "Open that version" in player.spots())
    assert "Factory 1.shapemill: " in player.app.dialog.lines[0]
    player.choose("Open that version")
    assert isinstance(player.screen, Playing) and not player.app.dialog
    player.close_window()
    player.until(lambda: not player.app.running)
    assert belts(path.with_name("Factory 1 recovered 1.shapemill")) == 2
    assert (path.read_bytes(), len(versions_of(path))) == (damaged, 3)
