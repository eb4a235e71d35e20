import os
import random
import signal
import subprocess
import sys
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

from game.errors import InputError
from game.storage.autosaves import KEPT, add_autosave, autosaves_of
from game.storage.saves import read_save, write_save
from game.storage.shelf import delete_save, new_save_path, rename_save, shelved_saves
from game.ui.opening import showcase


@pytest.fixture
def path(tmp_path, monkeypatch):
    """A save with all its autosaves, each played for one second more than the one before."""
    monkeypatch.setattr("game.storage.folders.user_data_path", lambda *_, **__: tmp_path)
    path = new_save_path("Mill")
    save = replace(read_save(showcase()), thumbnail=random.Random(1).randbytes(40_000))
    for played in range(KEPT):
        write_save(path, replace(save, played=played))
        add_autosave(path)
    return path


@pytest.fixture
def harm(path):
    if not hasattr(os, "fork"):
        pytest.skip("needs fork, to start a hundred processes quickly")
    command = [sys.executable, "-P", Path(__file__).with_name("doomed_saver.py"), path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:

        def autosave(how, number):
            print(how, number, file=run.stdin, flush=True)
            return int(run.stdout.readline())

        yield autosave


def drafts(path):
    return list(path.parents[1].rglob("*.tmp"))


def history(path):
    return [read_save(autosave).played for autosave in autosaves_of(path)]


def test_a_kill_at_any_moment_leaves_the_save_and_every_autosave_whole(path, harm):
    played, steps, most_drafts = read_save(path).played, set(), 0
    for moment in count():
        status = harm("kill", moment)
        before, played = played, read_save(path).played
        steps.add(played - before)
        most_drafts = max(most_drafts, len(drafts(path)))
        assert len(autosaves_of(path)) >= KEPT and read_save(autosaves_of(path)[0])
        if status != -signal.SIGKILL:
            break
    assert (status, steps) == (0, {0, 1}) and moment > 50
    assert 1 <= most_drafts <= 2
    assert (drafts(path), len(history(path)), history(path)[0]) == ([], KEPT, played)


def test_a_disk_that_fills_at_any_moment_leaves_every_file_as_it_was(path, harm):
    def files():
        return {file: file.read_bytes() for file in path.parents[1].rglob("*") if file.is_file()}

    before, size = files(), path.stat().st_size
    for room in [*range(0, size - 50, size // 20), size - 50]:
        assert harm("room", room) == 2
        assert files() == before
    assert harm("room", 2 * size) == 0


def test_no_autosave_goes_until_the_new_one_is_whole(path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        add_autosave(path)
    assert history(path) == [*reversed(range(KEPT))]


def test_another_files_draft_is_swept_only_when_old(path):
    fresh, old = (path.with_name(f".shapemill-{name}.tmp") for name in "ab")
    fresh.touch()
    old.touch()
    os.utime(old, (10**9, 10**9))
    write_save(path, read_save(path))
    assert drafts(path) == [fresh]


@pytest.mark.parametrize("name", ["Other", "../工場:?"])
def test_autosaves_follow_a_rename_and_go_with_a_delete(path, name):
    before = history(path)
    rename_save(shelved_saves()[0], name)
    (renamed,) = shelved_saves()
    assert (history(path), history(renamed.path)) == ([], before)
    delete_save(renamed)
    assert sorted(file.name for file in path.parents[1].rglob("*")) == ["autosaves", "saves"]


def test_no_save_takes_over_the_autosaves_of_another(path, tmp_path):
    elsewhere = path.rename(tmp_path / path.name)
    assert history(elsewhere) == []
    add_autosave(elsewhere)
    assert (len(history(elsewhere)), len(history(path))) == (1, KEPT)
    assert elsewhere.rename(new_save_path("Mill")).stem == "Mill 2"
    rename_save(shelved_saves()[0], "Mill 1")
    assert history(path) == []
