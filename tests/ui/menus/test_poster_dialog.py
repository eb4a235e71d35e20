import threading

import pygame

from game.render.poster import Poster
from game.storage.disk.folders import screenshots_folder


def begin(player):
    player.press("ESCAPE")
    player.choose("Poster")
    player.choose("Small")
    player.choose("Draw")


def test_each_poster_is_a_new_file_of_the_size_that_was_shown(player):
    player.start()
    for _ in range(2):
        begin(player)
        player.finish_jobs()
        player.choose("Done")
        assert not player.app.dialog
    files = sorted(screenshots_folder().iterdir())
    assert [file.name[-12:] for file in files] == ["poster 1.png", "poster 2.png"]
    assert pygame.image.load(files[0]).size == (14 * 128, 14 * 128)


def test_the_game_goes_on_drawing_and_a_cancelled_poster_leaves_no_file(player, monkeypatch):
    write, go_on = Poster.write, threading.Event()

    def slowly(*arguments):
        for share in write(*arguments):
            yield share
            go_on.wait(60)

    monkeypatch.setattr(Poster, "write", slowly)
    begin(player.start())
    player.until(lambda: player.app.dialog.shows()[2])
    player.choose("Cancel")
    go_on.set()
    player.finish_jobs()
    assert list(screenshots_folder().iterdir()) == []


def test_a_double_click_draws_and_the_answer_waits_and_leads_to_the_file(player, monkeypatch):
    opened, write, go_on = [], Poster.write, threading.Event()
    monkeypatch.setattr("typer.launch", opened.append)
    monkeypatch.setattr(Poster, "write", lambda *given: go_on.wait(60) and write(*given))
    player.start().press("ESCAPE")
    player.choose("Poster")
    player.choose("Small")
    draw = player.spots()["Draw"].rect.center
    player.click_at(draw)
    player.click_at(draw)
    go_on.set()
    player.finish_jobs()
    player.frames(2, 60)
    (file,) = screenshots_folder().iterdir()
    assert player.app.dialog.lines == (str(file),)
    player.choose("Open its folder")
    assert opened == [str(screenshots_folder())]
