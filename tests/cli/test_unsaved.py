"""A command that reads a save without its journal says what it leaves out."""

import pytest

from game.cli.main import main
from tests.storage.saves.test_journal import Window, label


@pytest.fixture(params=["run --seconds=0", "export out.spz2bp", "shot --out=out.png --size=64x64"])
def told(request, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("game.storage.disk.folders.user_data_path", lambda *_, **__: tmp_path)
    monkeypatch.chdir(tmp_path)
    command, *options = request.param.split()

    def lines_about_the_journal(save):
        assert main([command, str(save), *options]) == 0
        return [line for line in capsys.readouterr().err.splitlines() if "journal" in line]

    return lines_about_the_journal


def test_edits_that_a_crash_left_are_told_of_and_kept(told):
    window = Window()
    window.do(label("one"), label("two", -60))
    save = window.crash()
    assert told(save) == [
        f"shapemill: {save}: left out the unsaved edits in its crash journal (2). "
        "To include them, open it in the game and save"
    ]
    reopened = Window(save)
    assert reopened.hashes == window.hashes[-1:]
    reopened.save()
    assert told(reopened.crash()) == []


def test_a_window_that_is_still_open_has_not_crashed(told):
    window = Window()
    save = window.save(meanwhile=[label("one")])
    assert told(save) == []
    assert len(told(window.crash())) == 1
