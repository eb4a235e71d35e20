from itertools import count, pairwise
from pathlib import Path

import pytest

from game.storage.saves.thinning import (
    BUDGET,
    MOMENTS,
    MOMENTS_BUDGET,
    Occasion,
    Version,
    is_big_loss,
    moments_among,
    surplus,
)

MINUTE, HOUR, DAY = 60, 3600, 86400


class History:
    def __init__(self, size=1):
        self.versions, self.now, self.size, self._numbers = [], 10**9, size, count()

    def add(self, after, buildings=100, occasion=Occasion.SAVED, edited=True):
        self.now += after
        number = next(self._numbers)
        plan = str(number) if edited else self.versions[0].plan
        new = Version(Path(), number, self.now, buildings, plan, occasion, self.size)
        gone = surplus([new, *self.versions])
        self.versions = [version for version in (new, *self.versions) if version not in gone]
        return new


def test_versions_lie_further_apart_the_older_they_are():
    history = History()
    for step, times in ((HOUR, 70 * 24), (MINUTE, 600), (5, 120)):
        for _ in range(times):
            history.add(step)
    ages = [history.now - version.written for version in history.versions]
    bounds = 1, MINUTE, 5 * MINUTE, HOUR, 8 * HOUR, 7 * DAY, 56 * DAY
    assert all(sum(low <= age < high for age in ages) >= 2 for low, high in pairwise(bounds))
    moments = moments_among(history.versions)
    assert len(moments) == MOMENTS and len(set(history.versions) - moments) <= 34


def test_a_world_that_only_runs_pushes_nothing_out_however_long_or_often_it_is_open():
    history = History()
    for _ in range(200):
        history.add(10 * MINUTE)
    before = set(history.versions)
    for _ in range(100):
        history.add(DAY, occasion=Occasion.OPENED, edited=False)
        last = history.add(HOUR, edited=False)
    assert before < set(history.versions) and history.versions[0] == last
    assert len(history.versions) <= len(before) + 4


@pytest.mark.parametrize("size", [1, BUDGET // 12, BUDGET * 2])
def test_the_version_before_the_biggest_loss_outlasts_months_of_smaller_ones(size):
    history = History(size)
    history.add(0)
    whole = history.add(MINUTE, 50_000, Occasion.BEFORE_LOSS)
    for turn in range(500):
        history.add(6 * HOUR, 100 + turn, Occasion.BEFORE_LOSS if turn % 5 else Occasion.SAVED)
    assert whole in history.versions
    assert len(history.versions) <= max(BUDGET // size, 4)


def test_a_factory_that_is_taken_down_bit_by_bit_is_kept_at_its_largest():
    history = History()
    history.add(0)
    whole = history.add(DAY, 5000)
    for buildings in range(4990, 0, -10):
        history.add(5, buildings)
    assert whole in history.versions


def test_a_script_that_writes_one_save_all_day_does_not_push_out_what_was_played():
    history = History()
    history.add(0, 500)
    played = history.add(5, 10, Occasion.REPLACED)
    for _ in range(300):
        history.add(5 * MINUTE, 500, Occasion.REPLACED)
    assert played in history.versions


def thirty_hours(largest):
    """With a save each minute. The first hour ends with 300 buildings."""
    history = History()
    for minute in range(30 * 60):
        late = max(minute - 60, 0) / (29 * 60)
        buildings = 1 + 5 * min(minute, 60) + round(largest * late**3)
        history.size = 50_000 + 6 * buildings
        history.add(MINUTE, buildings)
    return history.versions[::-1]


def test_a_long_game_keeps_moments_of_its_first_hour_and_of_every_later_stretch():
    versions = thirty_hours(500_000)
    minutes = [version.number for version in versions]
    assert minutes[0] == 0 and sum(minute < 60 for minute in minutes) >= 6
    assert max(later - earlier for earlier, later in pairwise(minutes)) < 100
    assert all(b.buildings + 20 < 2.5 * (a.buildings + 20) for a, b in pairwise(versions))


def test_a_huge_factory_keeps_its_beginning_within_the_bytes_that_are_stated():
    versions = thirty_hours(10_000_000)
    moments = moments_among(versions[::-1])
    assert sum(version.size for version in versions) <= BUDGET
    assert sum(moment.size for moment in moments) <= MOMENTS_BUDGET
    assert sum(moment.number < 60 for moment in moments) >= 6


def test_a_factory_that_is_rebuilt_at_one_size_keeps_moments_evenly():
    history = History()
    for _ in range(1000):
        history.add(5)
    gaps = [a.number - b.number for a, b in pairwise(history.versions)]
    assert max(gaps) < 2 * 1000 / MOMENTS


def test_what_counts_as_a_big_loss():
    assert all(is_big_loss(*pair) for pair in [(3, 1), (500, 450), (10**6, 10**6 - 1000)])
    assert not any(is_big_loss(*pair) for pair in [(3, 2), (500, 451), (0, 0), (5, 50)])
