"""How far a player has come. It is plain integers, and names goals instead of counting them, so
that a save outlives the adding of milestones."""

from typing import Annotated

import msgspec

from game.sim.tick.live import TICKS_A_SECOND

Whole = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]

MINUTE = 60
_PACE_SECONDS = 24
"""A multiple of every machine's period at every belt speed, so a steady pace reads steady."""
_LONGEST_PERIOD = 3


class Score(msgspec.Struct, forbid_unknown_fields=True):
    """What an open goal has received."""

    total: Whole = 0
    recent: list[tuple[Whole, Whole]] = []
    """Seconds of the last minute in which any came, the oldest first, and how many."""

    def add(self, tick: int, count: int) -> None:
        self.total += count
        second = tick // TICKS_A_SECOND
        if self.recent and self.recent[-1][0] == second:
            count += self.recent.pop()[1]
        self.recent.append((second, count))
        self.age(tick)

    def age(self, tick: int) -> None:
        while self.recent and self.recent[0][0] <= tick // TICKS_A_SECOND - MINUTE:
            del self.recent[0]

    def last_minute(self) -> int:
        return sum(count for _, count in self.recent)

    def pace(self, tick: int) -> float:
        """Shapes a minute, lately. A young line is timed from its first shape to its latest."""
        end = tick // TICKS_A_SECOND
        start, seconds = end - _PACE_SECONDS, [second for second, _ in self.recent if second < end]
        if seconds and seconds[0] >= start:
            start = seconds[0] + 1
            end = seconds[-1] + 1 if end - seconds[-1] <= _LONGEST_PERIOD else end
        lately = sum(count for second, count in self.recent if start <= second < end)
        return lately * MINUTE / max(end - start, 1)


class Run(msgspec.Struct, forbid_unknown_fields=True):
    """The present order of a goal whose orders change."""

    since: Whole
    """The tick at which it was placed, from which its shape follows."""
    filled: Whole = 0
    """How many in a row have been filled before it."""
    touched: bool = False
    """Something has been built or removed since it was placed, so it will not count."""


class Progress(msgspec.Struct, forbid_unknown_fields=True):
    finished: dict[str, Whole] = {}
    """The tick of the delivery that finished each milestone or side goal."""
    endless: Whole = 0
    """How many endless goals are finished,"""
    endless_at: Whole = 0
    """and the tick at which the last one was."""
    scores: dict[str, Score] = {}
    runs: dict[str, Run] = {}
    levels: dict[str, Annotated[int, msgspec.Meta(ge=2, le=64)]] = {}
    """Of the standing orders that are past level 1."""
    studied: list[str] = []
    achieved: dict[str, Whole] = {}
    """The tick of each achievement."""
