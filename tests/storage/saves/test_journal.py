"""A crash opens on a world that really existed, and undo survives a reload."""

import os
import random
import subprocess
import sys
import time
from pathlib import Path

import pytest

from game.campaign.games import resume, watch
from game.errors import InputError
from game.sim.recording import Recorder, replay
from game.storage.disk import replacing
from game.storage.saves import journal as journals
from game.storage.saves import journal_format, resuming, save_file
from game.storage.saves.journal import Journal
from game.storage.saves.journal_format import Entry, PastPacker, packed_entry, unpack_journal
from game.storage.saves.read_write import Marker, Save, read_save, write_save
from game.storage.saves.recordings import read_recording, write_recording
from game.storage.saves.resuming import resume_save
from game.storage.saves.save_file import SaveFile
from game.storage.saves.shelf import rename_save, shelved_saves
from game.storage.saves.versions import folder_beside, versions_of
from game.world.area import Area
from game.world.commands import Build, Clear, Redo, Undo
from game.world.history import NO_PAST
from game.world.layout import Building, Layout
from tests.sim.test_promise import start, story

CUT = Clear(Area(0, 0, 12, 12), 0)


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("game.storage.disk.folders.user_data_path", lambda *_, **__: tmp_path)


class Window:
    """Plays and saves as the game does, and notes the hash after each command."""

    def __init__(self, path=None, seed=3):
        if path:
            self.simulation, save, digest, found = resume_save(path)
            self.file, self.markers = SaveFile("", path, digest), save.markers
            self.file.journal = Journal(path, digest, found)
        else:
            self.simulation, self.file = start(story(seed)), SaveFile("Mill")
            self.file.journal = Journal(None, "")
            watch(self.simulation)
            self.simulation.advance(600)
            self.save()
        self.hashes = [self.simulation.hash()]

    def do(self, *commands, ticks=7):
        simulation = self.simulation
        for command in commands:
            simulation.advance(ticks)
            simulation.execute(command)
            self.file.journal.note_command(simulation.commands, simulation.tick, command)
            self.hashes.append(simulation.hash())

    def save(self, meanwhile=(), **how):
        state, commands = self.simulation.state(), self.simulation.commands
        self.do(*meanwhile)
        return self.file.write(Save(state), commands=commands, **how).path

    def crash(self):
        self.file.journal.close()
        return self.file.path


def label(text, x=-50):
    return Build(Layout.of([Building("label", x, -50, setting=text)]))


def files(path):
    return list(folder_beside(path).glob("*.journal"))


@pytest.mark.parametrize("seed", [-2, 1, 3])
def test_every_command_since_the_save_is_played_again(seed):
    window = Window(seed=seed)
    for ticks, commands in story(seed).chapters[:8]:
        window.do(*commands, Undo(), Redo(), ticks=ticks // 4)
    assert Window(window.crash()).hashes == window.hashes[-1:]


def test_what_is_done_while_a_save_is_written_follows_that_save():
    window = Window()
    window.do(label("a"))
    path = window.save(meanwhile=[CUT, label("b", -60)])
    window.do(Undo(), Undo(), Undo())
    window.crash()
    assert len(files(path)) == 1 and Window(path).hashes == window.hashes[-1:]


def test_a_journal_that_is_torn_or_damaged_anywhere_gives_a_world_that_existed():
    window, rng = Window(), random.Random(1)
    window.do(CUT, label("a"))
    window.save()
    window.hashes = window.hashes[-1:]
    window.do(Undo(), Undo(), label("b"), CUT, Undo())
    (file,) = files(path := window.crash())
    whole, reached = file.read_bytes(), set()
    for end in range(0, len(whole), len(whole) // 25):
        file.write_bytes(whole[:end] + rng.choice((b"", bytes(900), rng.randbytes(30))))
        reached.add(resume_save(path).simulation.hash())
    for back in range(1, 700, 60):
        file.write_bytes(whole[:-back])
        reached.add(resume_save(path).simulation.hash())
    assert reached <= set(window.hashes) and len(reached) >= 4


def test_a_second_crash_before_any_save_loses_nothing():
    first = Window()
    first.do(CUT)
    second = Window(first.crash())
    second.do(label("a"))
    path = second.crash()
    assert len(files(path)) == 1 and Window(path).hashes == second.hashes[-1:]


def test_undo_survives_a_reload_with_what_the_buildings_held():
    window = Window()
    window.do(CUT, label("a"), Undo())
    window.save()
    again = Window(window.crash())
    for each in (window, again):
        each.do(Redo(), Undo(), Undo())
    assert again.hashes[-3:] == window.hashes[-3:]
    assert again.simulation.world.count == len(story(3).buildings)


def test_a_deleted_label_is_not_in_the_save_that_a_friend_gets():
    window = Window()
    window.do(label("secret"), Undo())
    path = window.save()
    friends = path.with_name("Sent.shapemill")
    friends.write_bytes(path.read_bytes())
    simulation = resume_save(friends).simulation
    assert not len(simulation.execute(Redo()).placed) and "secret" not in simulation.world.texts


def test_leaving_without_saving_keeps_only_the_history():
    window = Window()
    window.do(CUT)
    path = window.save()
    saved = window.simulation.hash()
    window.do(label("a"))
    window.file.journal.close(is_abandoned=True)
    again = Window(path)
    assert again.hashes == [saved] and len(again.simulation.execute(Undo()).placed)


@pytest.mark.parametrize("autosaves", [0, 2])
def test_leaving_without_saving_goes_back_to_what_was_opened(autosaves):
    """That includes the edits that were recovered then, and the history."""
    first = Window()
    first.do(CUT)
    first.save()
    first.do(label("a"))
    second = Window(path := first.crash())
    for count in range(autosaves):
        second.do(label("b", -60 - count))
        second.save(is_autosave=True)
    second.do(label("c", -70))
    second.file.take_back_autosaves()
    second.file.journal.close(is_abandoned=True)
    third = Window(path)
    assert third.hashes == first.hashes[-1:]
    third.do(Undo(), Undo())
    assert third.simulation.world.count == len(story(3).buildings)


def test_edits_long_after_the_save_are_recovered_without_the_wait(monkeypatch):
    window = Window()
    window.file.journal.note_command(1, 2**50, label("a"))
    window.file.journal.note_command(2, 2**51, label("b", -60))
    with monkeypatch.context() as patch:
        patch.setattr(resuming, "PATIENCE", 0.05)
        second = Window(window.crash())
    assert {"a", "b"} <= set(second.simulation.world.texts)
    second.do(CUT)
    assert Window(second.crash()).hashes == second.hashes[-1:]


def test_a_save_that_is_replaced_while_it_opens_gets_no_other_worlds_journal(monkeypatch):
    window = Window()
    window.do(CUT)
    path, later = window.crash(), start(story(4))

    def read_late(path):
        write_save(path, Save(later.state()))
        return read_save(path)

    monkeypatch.setattr(resuming, "read_save", read_late)
    assert resume_save(path).simulation.world.count == later.world.count


def test_a_history_that_the_disk_refused_is_written_later(monkeypatch):
    window = Window()
    window.do(CUT)

    def refuse(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(journals, "_privately", refuse)
        window.save()
    assert len(Window(window.crash()).simulation.execute(Undo()).placed)


def test_a_rescue_may_close_the_journal_while_a_save_is_written(monkeypatch):
    window = Window()
    window.do(CUT)

    def write_late(*arguments):
        window.do(label("a"))
        window.crash()
        write_save(*arguments)

    monkeypatch.setattr(save_file, "write_save", write_late)
    path = window.save()
    assert len(files(path)) == 1 and Window(path).hashes == window.hashes[-1:]


def test_records_past_the_limit_are_not_unpacked(monkeypatch):
    entries = [Entry(0, (Marker("Here", x, 0),) * 10_000) for x in range(9)]
    data = PastPacker().packed(NO_PAST) + b"".join(map(packed_entry, entries))
    monkeypatch.setattr(journal_format, "_AT_ONCE", 1000)
    assert unpack_journal(data, {})[1] == entries
    monkeypatch.setattr(journal_format, "MAX_BYTES", 500_000)
    assert unpack_journal(data, {})[1] == entries[:2]


def test_a_window_that_is_open_keeps_its_edits_to_itself():
    first = Window()
    first.do(CUT)
    path = first.save(meanwhile=[label("a")])
    second = Window(path)
    assert second.hashes == first.hashes[1:2]
    second.save(meanwhile=[Undo()])
    first.crash()
    # The save has moved on, and the version that the first window had opens with its edit.
    assert first.hashes[-1] in {resume_save(v.path).simulation.hash() for v in versions_of(path)}


def test_a_journal_that_another_process_is_reading_is_still_recovered(monkeypatch):
    window = Window()
    window.do(CUT)
    path, meanwhile = window.crash(), []

    def unpack_slowly(*arguments):
        monkeypatch.setattr(journals, "unpack_journal", unpack_journal)
        meanwhile.append(resume_save(path).simulation.world.count)
        return unpack_journal(*arguments)

    monkeypatch.setattr(journals, "unpack_journal", unpack_slowly)
    resume_save(path)
    assert meanwhile == [window.simulation.world.count]


def test_a_journal_follows_its_save_to_a_new_name_and_brings_the_markers():
    window = Window()
    window.do(CUT)
    window.file.journal.note_markers((Marker("Home", 1, 2),))
    window.crash()
    rename_save(shelved_saves()[0], "Other")
    again = Window(shelved_saves()[0].path)
    assert again.hashes == window.hashes[-1:] and again.markers == (Marker("Home", 1, 2),)


def test_a_save_that_fails_at_the_last_step_leaves_the_old_journal_whole(monkeypatch):
    window = Window()
    window.do(CUT)

    def refuse(source, target):
        if target == window.file.path:
            raise OSError(28, "No space left on device")
        source.replace(target)

    with monkeypatch.context() as patch, pytest.raises(InputError):
        patch.setattr(replacing, "rename_over", refuse)
        window.save()
    window.do(label("a"))
    path = window.crash()
    assert len(files(path)) == 1 and Window(path).hashes == window.hashes[-1:]


def test_a_disk_that_failed_is_tried_again(monkeypatch):
    window = Window()

    def refuse(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(journals.os, "fsync", refuse)
        window.do(CUT)
        time.sleep(0.4)
    window.do(label("a"))
    assert Window(window.crash()).hashes == window.hashes[-1:]


def test_a_recording_can_undo_what_came_before_it(tmp_path):
    window = Window()
    window.do(CUT)
    recorder = Recorder(window.simulation)
    window.do(Undo())
    write_recording(tmp_path / "a.recording", recorder.recording())
    tape = read_recording(tmp_path / "a.recording")
    assert replay(resume(tape.start), tape, lambda _: None) is None


@pytest.mark.skipif(not hasattr(os, "fork"), reason="each life is a fork")
@pytest.mark.parametrize("kills", [5, pytest.param(200, marks=pytest.mark.long)])
def test_a_game_that_is_killed_at_any_moment_opens_on_a_world_that_existed(kills, tmp_path):
    command = [sys.executable, "-m", "tests.storage.saves.killed_player", tmp_path, str(kills)]
    ended = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)
    assert ended.returncode == 0 and f"{kills} kills" in ended.stdout, ended.stderr
