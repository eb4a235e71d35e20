"""What was taken down and built between two moments, as a sequence that runs either way."""

import math

import numpy as np

from game.catalog.kind import MINE
from game.storage.saves.thinning import stature
from game.world.area import Area
from game.world.commands import Build
from game.world.layout import NO_BUILDINGS, Layout
from game.world.world import World

_AREAS = 24
"""The factory's extent is taken at so many points of the sequence, and at its end."""
_MOST_SAMPLED = 8000
_OUTERMOST = 0.1
"""One long railway would shrink all else to a dot, so this percentage is left out on each side."""


class Changes:
    """All that goes is taken down before anything comes, so every step is a world that can stand.

    A save lists its buildings roughly in the order built. They come in that order, and go in its
    reverse.
    """

    def __init__(self, world: World, later: Layout | None) -> None:
        self._going = self._coming = NO_BUILDINGS
        numbers = world.numbers()
        is_kept = np.full(world.buildings.used, later is None)
        if later is not None:
            found = world.number_under_each(later)
            is_there = (found > 0) & _are_alike(world, world.layout_of(found), later)
            is_kept[found[is_there]] = True
            self._going = world.layout_of(numbers[~is_kept[numbers]][::-1])
            self._coming = later.where(~is_there)
        self._before = len(numbers)
        kept = world.layout_of(numbers[is_kept[numbers]])
        self._areas = [self._area(kept, self.steps_at(n / _AREAS)) for n in range(_AREAS + 1)]

    def __len__(self) -> int:
        return len(self._going) + len(self._coming)

    def steps_at(self, share: float) -> int:
        """A factory grows by like factors in like times, so its first belts come one by one."""
        growth = stature(self._before + len(self)) - stature(self._before)
        return round(len(self) * math.expm1(growth * share) / math.expm1(growth)) if growth else 0

    def area_at(self, share: float) -> Area:
        return self._areas[round(share * _AREAS)]

    def edits(self, done: int, wanted: int) -> list[Build]:
        """They take a world from one number of steps to another."""
        first, last = sorted((done, wanted))
        lifted, placed = _part(self._going, first, last), self.built_between(first, last)
        if wanted < done:
            lifted, placed = placed, lifted
        return [Build(NO_BUILDINGS, removing=lifted)] * bool(lifted) + [Build(placed)] * bool(
            placed
        )

    def built_between(self, first: int, last: int) -> Layout:
        first, last = (max(steps - len(self._going), 0) for steps in (first, last))
        return _part(self._coming, first, last)

    def _area(self, kept: Layout, steps: int) -> Area:
        parts = kept.rows, self._going.rows[steps:], self.built_between(0, steps).rows
        stride = sum(map(len, parts)) // _MOST_SAMPLED + 1
        rows = np.concatenate([part[::stride] for part in parts])
        if not len(rows := rows[rows["floor"] != MINE]):
            return Area(0, 0, 0, 0)
        (left, right), (top, bottom) = (
            np.percentile(rows[axis], (_OUTERMOST, 100 - _OUTERMOST), method="nearest").tolist()
            for axis in "xy"
        )
        return Area(left, top, right + 1, bottom + 1)


def _part(layout: Layout, first: int, last: int) -> Layout:
    return Layout(layout.rows[first:last], layout.settings)


def _are_alike(world: World, standing: Layout, later: Layout) -> np.ndarray:
    settings = np.array([world.setting_number(text) for text in later.settings])
    alike = standing.rows["setting"] == settings[later.rows["setting"]]
    for name in ("x", "y", "floor", "rotation", "kind"):
        alike &= standing.rows[name] == later.rows[name]
    return np.asarray(alike)
