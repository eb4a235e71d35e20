"""Where each moment lies in the time-lapse, and how far it has played."""

from bisect import bisect_left, bisect_right
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from game.storage.saves.moments import Moment, Story
from game.storage.saves.thinning import stature

_LEAST_SECONDS = 0.7
_GROWTH_SECONDS = 2.2
"""A step of `stature` takes so long."""
_BUILDINGS_A_SECOND = 300_000
"""The way from a large moment lasts long enough for the next one to be read meanwhile."""


class Leg(NamedTuple):
    """The way from one moment to the next. The first begins on bare land, and the last stays."""

    start: Moment | None
    end: Moment | None


class Timeline:
    def __init__(self, story: Story) -> None:
        self.moments, self.damaged = list(story.moments), story.damaged
        self.time = 0.0
        self.marks = _marks_of(self.moments)
        """The time of the bare land, and then that of each moment."""

    @property
    def length(self) -> float:
        return self.marks[-1]

    @property
    def chosen(self) -> int:
        """The place in `moments` of the one that is shown, or else being built."""
        return max(bisect_left(self.marks, self.time) - 1, 0)

    @property
    def is_at_moment(self) -> bool:
        return self.time == self.marks[self.chosen + 1]

    def played_in(self, leg: Leg) -> float:
        """The time played at that point of a leg which is nearest to the present."""
        start, end = (moment.summary.played if moment else 0 for moment in leg)
        return start + (end - start) * self.share_of(leg)

    def legs(self) -> list[Leg]:
        """The present one, and those to come."""
        return [Leg(*ends) for ends in pairwise([None, *self.moments, None])][self._passed :]

    def share_of(self, leg: Leg, later: float = 0) -> float:
        """How much of a leg lies behind, now or so many seconds later."""
        if not leg.end or leg.end not in self.moments:
            return 0.0
        at = self.moments.index(leg.end)
        return float(np.interp(self.time + later, self.marks[at : at + 2], (0, 1)))

    def go_to(self, time: float) -> None:
        self.time = min(max(time, 0), self.length)

    def advance(self, seconds: float) -> None:
        """It stops at the next moment, so that none is passed over."""
        self.time = min(self.time + seconds, self._next_mark())

    def step(self, way: int) -> None:
        before = self.marks[max(bisect_left(self.marks, self.time) - 1, 0)]
        self.time = self._next_mark() if way > 0 else before

    def leave_out(self, moment: Moment) -> None:
        """The time keeps its place between the moments that remain."""
        at = self.moments.index(moment)
        del self.moments[at], self.marks[at + 1]
        marks = _marks_of(self.moments)
        self.time, self.marks = float(np.interp(self.time, self.marks, marks)), marks
        self.damaged += 1

    @property
    def _passed(self) -> int:
        return bisect_right(self.marks, self.time) - 1

    def _next_mark(self) -> float:
        return self.marks[min(self._passed + 1, len(self.moments))]


def _marks_of(moments: list[Moment]) -> list[float]:
    seconds = (
        _LEAST_SECONDS
        + _GROWTH_SECONDS * abs(stature(after) - stature(before))
        + before / _BUILDINGS_A_SECOND
        for before, after in pairwise([0, *(moment.summary.buildings for moment in moments)])
    )
    return list(accumulate(seconds, initial=0.0))
