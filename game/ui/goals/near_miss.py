"""Finds a shape arriving at the vortex that would be the goal's, if turned or painted."""

from typing import NamedTuple

from game.campaign.statistics import MINUTE, OTHERS, Statistics
from game.shapes.value import Shape
from game.ui.words.prospects import fault_of

_LATELY = 10
"""So many seconds count as lately. A second is one step of a minute's statistics."""


class NearMiss(NamedTuple):
    shape: Shape
    fault: str
    """These words follow a picture of the shape."""


def near_miss(wanted: Shape, statistics: Statistics) -> NearMiss | None:
    """Of several near misses, the one that began to arrive last is the player's latest try."""
    series = statistics.series(MINUTE)
    arriving = (
        shape for shape, counts in series.items() if any(counts[-_LATELY:]) and shape != OTHERS
    )
    misses = [NearMiss(shape, fault) for shape in arriving if (fault := fault_of(shape, wanted))]
    return max(misses, key=lambda miss: (_start(series[miss.shape]), miss.shape), default=None)


def _start(counts: list[int]) -> int:
    return next(step for step, count in enumerate(counts) if count)
