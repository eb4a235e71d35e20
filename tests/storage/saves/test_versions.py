import errno
import os
import random
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

from game.errors import InputError
from game.storage.disk import locking, trash
from game.storage.saves.read_write import Marker, read_save, write_save
from game.storage.saves.save_file import SaveFile, digest_of
from game.storage.saves.shelf import delete_save, new_save_path, rename_save, shelved_saves
from game.storage.saves.thinning import FEW, Occasion
from game.storage.saves.versions import keep_version, strays, versions_in, versions_of
from game.ui.factory.opening import showcase


@pytest.fixture
def path(tmp_path, monkeypatch):
    """A save with a few versions, each edited and played for a second more than the last."""
    monkeypatch.setattr("game.storage.disk.folders.user_data_path", lambda *_, **__: tmp_path)
    file = SaveFile("Mill")
    save = replace(read_save(showcase()), thumbnail=random.Random(1).randbytes(40_000))
    for played in range(FEW):
        file.write(edited(save, played))
    return file.path


def edited(save, played):
    return replace(save, played=played, markers=(Marker("", played, 0),))


def opened(path):
    return SaveFile("Mill", path, digest_of(path))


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
    return [read_save(version.path).played for version in versions_of(path)]


@pytest.mark.long
def test_a_kill_at_any_moment_leaves_the_save_and_every_version_whole(path, harm):
    played, steps, most_drafts = read_save(path).played, set(), 0
    for moment in count():
        status = harm("kill", moment)
        before, played = played, read_save(path).played
        steps.add(played - before)
        most_drafts = max(most_drafts, len(drafts(path)))
        assert len(versions_of(path)) >= FEW and read_save(versions_of(path)[0].path)
        if status != -signal.SIGKILL:
            break
    assert (status, steps) == (0, {0, 1}) and moment > 50
    assert 1 <= most_drafts <= 2
    assert (drafts(path), history(path)[0]) == ([], played)


def test_a_disk_that_fills_at_any_moment_leaves_every_file_as_it_was(path, harm):
    def files():
        others = [file.read_bytes() for file in path.parents[1].rglob("*") if file.is_file()]
        return path.read_bytes(), sorted(others)

    before, size = files(), path.stat().st_size
    for room in [*range(0, size - 50, size // 20), size - 50]:
        assert harm("room", room) == 2
        assert files() == before
    assert harm("room", 2 * size) == 0


def test_no_version_goes_until_the_new_one_is_whole(path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    write_save(path, edited(read_save(path), 9))
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        keep_version(path, Occasion.SAVED)
    assert history(path) == [*reversed(range(FEW))]


def test_another_files_draft_is_swept_only_when_old(path):
    fresh, old = (path.with_name(f".shapemill-{name}.tmp") for name in "ab")
    fresh.touch()
    old.touch()
    os.utime(old, (10**9, 10**9))
    write_save(path, read_save(path))
    assert drafts(path) == [fresh]


@pytest.mark.parametrize("name", ["Other", "../工場:?"])
def test_versions_follow_a_rename_and_outlast_a_delete(path, name):
    before = history(path)
    rename_save(shelved_saves()[0], name)
    (renamed,) = shelved_saves()
    assert (history(path), history(renamed.path), strays()) == ([], before, [])
    content = renamed.path.read_bytes()
    delete_save(renamed.path)
    (stray,) = strays()
    assert (stray.name, stray.newest.path.read_bytes()) == (name, content)
    assert (len(versions_in(stray.folder)), list(path.parent.iterdir())) == (FEW, [])


def test_no_save_takes_over_or_destroys_the_versions_of_another(path, tmp_path):
    elsewhere = path.rename(tmp_path / path.name)
    assert history(elsewhere) == []
    keep_version(elsewhere, Occasion.SAVED)
    assert (len(history(elsewhere)), len(history(path))) == (1, FEW)
    assert elsewhere.rename(new_save_path("Mill")).stem == "Mill 2"
    rename_save(shelved_saves()[0], "Mill 1")
    assert history(path) == []
    kept = sorted((stray.name, len(versions_in(stray.folder))) for stray in strays())
    assert kept == [("Mill 1", 1), ("Mill 1", FEW)]


def test_autosaves_with_only_a_number_in_their_names_are_versions(path):
    old = Path(__file__).with_name("format-1.shapemill")
    save = shutil.copy(old, path.with_name("Old.shapemill"))
    (folder := path.parents[1] / "autosaves" / "Old.shapemill").mkdir()
    for number in (9, 10):
        os.utime(shutil.copy(old, folder / f"autosave-{number}.shapemill"), (0, 86400 * number))
    buildings = len(read_save(old).state.layout)
    listed = [(v.number, v.written // 86400, v.buildings) for v in versions_of(save)]
    assert listed == [(10, 10, buildings), (9, 9, buildings)]
    opened(save).write(edited(read_save(save), 7))
    assert history(save)[0] == 7 and len(history(save)) == 3


def test_a_save_is_listed_whatever_the_case_of_its_suffix(path):
    upper = path.rename(path.with_name("UPPER.SHAPEMILL"))
    path.with_name("._UPPER.SHAPEMILL").write_bytes(b"macOS")
    opened(upper).write(edited(read_save(upper), 7))
    assert [save.name for save in shelved_saves()] == ["UPPER"]
    assert (history(upper), [stray.name for stray in strays()]) == ([7, 2], ["Mill 1"])


def test_a_change_is_noticed_even_if_it_leaves_the_time_and_size_alone(path):
    write_save(path, save := read_save(path))
    mine, status = opened(path), path.stat()
    opened(path).write(replace(save, thumbnail=save.thumbnail[::-1]))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert path.stat().st_size == status.st_size
    assert mine.write(save) == (path.with_stem("Mill 1 copy 1"), path)


def test_windows_that_save_at_the_same_moment_all_keep_their_work(path):
    files, save = [opened(path) for _ in range(4)], read_save(path)
    with ThreadPoolExecutor(4) as pool:
        written = list(pool.map(lambda n: files[n].write(edited(save, 10 + n)), range(4)))
    assert [read_save(each.path).played for each in written] == [10, 11, 12, 13]


def test_a_process_that_is_stuck_while_saving_is_reported(path, monkeypatch):
    monkeypatch.setattr(locking, "PATIENCE", 0)
    with locking.saves_locked(), pytest.raises(InputError, match="busy saving"):
        opened(path).write(read_save(path))


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_private_save_stays_private_and_so_are_its_versions(path):
    path.chmod(0o600)
    opened(path).write(edited(read_save(path), 7))
    assert [each.stat().st_mode & 0o777 for each in (path, versions_of(path)[0].path)] == [
        0o600
    ] * 2


def test_a_read_only_save_is_not_replaced(path):
    before = path.read_bytes()
    path.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        opened(path).write(edited(read_save(path), 7))
    assert path.read_bytes() == before


def test_windows_is_given_time_to_let_go_of_a_file(path, monkeypatch):
    refusals, rename = [PermissionError(13, "Access is denied")] * 2, Path.replace

    def busy(draft, target):
        if refusals:
            raise refusals.pop()
        rename(draft, target)

    monkeypatch.setattr("game.storage.disk.replacing.sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(Path, "replace", busy)
    write_save(path, edited(read_save(path), 7))
    assert read_save(path).played == 7


def test_the_trash_gives_up_only_what_is_both_old_and_over_its_budget(path, monkeypatch):
    kept = [trash.copy_to_trash(path) for _ in range(3)]
    for copy in kept[:2]:
        os.utime(copy.parent, (0, 10**9))
    trash.copy_to_trash(path)
    assert [copy.exists() for copy in kept] == [True] * 3
    monkeypatch.setattr(trash, "BUDGET", 0)
    trash.copy_to_trash(path)
    assert [copy.exists() for copy in kept] == [False, False, True]


@pytest.mark.parametrize("limit", ["BUDGET", "MAX_FILES"])
def test_the_trash_keeps_every_file_from_one_path_until_it_is_crowded(path, monkeypatch, limit):
    kept = [trash.copy_to_trash(path) for _ in range(15)]
    assert all(copy.exists() for copy in kept)
    monkeypatch.setattr(trash, limit, 0)
    kept.append(trash.copy_to_trash(path))
    assert [copy for copy in kept if copy.exists()] == kept[:1] + kept[-9:]


def test_a_save_that_changed_within_one_tick_of_the_clock_is_kept_again(path):
    write_save(path, save := read_save(path))
    assert keep_version(path, Occasion.SAVED) == keep_version(path, Occasion.SAVED)
    status = path.stat()
    write_save(path, replace(save, thumbnail=save.thumbnail[::-1]))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert path.stat().st_size == status.st_size
    assert keep_version(path, Occasion.REPLACED).read_bytes() == path.read_bytes()


def test_a_version_that_windows_will_not_rename_does_not_stop_a_save(path, monkeypatch):
    held, before, rename = versions_of(path)[0].path, path.read_bytes(), Path.replace

    def refuse_the_held_file(source, target):
        if source == held:
            raise PermissionError(13, "The file is being used by another process")
        rename(source, target)

    monkeypatch.setattr(Path, "replace", refuse_the_held_file)
    opened(path).write(edited(read_save(path), 7))
    (as_opened,) = (v for v in versions_of(path) if v.occasion == Occasion.OPENED)
    assert (read_save(path).played, as_opened.path.read_bytes()) == (7, before)


def test_a_save_on_another_disk_is_deleted_only_once_its_copy_is_safe(path, monkeypatch):
    def refuse_the_save(rename, source, target):
        if Path(source) == path:
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        rename(source, target)

    def full(_):
        raise OSError(28, "No space left on device")

    write_save(path, edited(read_save(path), 7))
    before = history(path)
    monkeypatch.setattr(os, "rename", partial(refuse_the_save, os.rename))
    monkeypatch.setattr(os, "replace", partial(refuse_the_save, os.replace))
    with monkeypatch.context() as patch, pytest.raises(InputError, match="No space left"):
        patch.setattr(os, "fsync", full)
        delete_save(path)
    assert (read_save(path).played, history(path)) == (7, before)
    delete_save(path)
    assert (path.exists(), read_save(strays()[0].newest.path).played) == (False, 7)
