from dataclasses import replace

import pytest

from game.errors import InputError
from game.sim.simulation import Simulation
from game.storage.saves.moments import read_story
from game.storage.saves.read_write import Save, write_save
from game.storage.saves.save_file import SaveFile
from game.storage.saves.versions import versions_of
from game.world.commands import Build
from game.world.layout import Building, Layout


def with_belts(count, seed=7):
    simulation = Simulation.new(seed, threads=1)
    simulation.execute(Build(Layout.of(Building("belt", 9 + x, 9) for x in range(count))))
    return Save(simulation.state(), played=count)


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setattr("game.storage.disk.folders.user_data_path", lambda *_, **__: tmp_path)
    file = SaveFile("Mill")
    for belts in range(1, 9):
        file.write(with_belts(belts))
    return file


def played(file):
    story = read_story(versions_of(file.path), file.path)
    return [moment.summary.played for moment in story.moments], story.damaged


def test_a_story_runs_from_the_first_save_to_the_latest_and_tells_each_plan_once(file):
    file.write(replace(with_belts(8), played=99))
    assert played(file) == ([1, 2, 3, 4, 5, 6, 7, 99], 0)


def test_damaged_and_vanished_files_are_counted_and_left_out(file):
    versions = versions_of(file.path)
    versions[2].path.write_bytes(b"PK")
    versions[-1].path.unlink()
    moments, damaged = read_story(versions, file.path)
    assert ([moment.summary.played for moment in moments], damaged) == ([2, 3, 4, 5, 7, 8], 2)


def test_a_factory_that_the_save_replaced_is_no_part_of_its_story(file):
    write_save(file.path, with_belts(20, seed=8))
    assert played(file) == ([20], 0)


def test_with_nothing_to_read_the_cause_is_given(file):
    file.path.write_bytes(b"")
    with pytest.raises(InputError, match="nothing in it"):
        read_story([], file.path)
