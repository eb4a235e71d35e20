"""Finds a shape arriving at the vortex that would be the goal's, if turned or painted."""

from typing import NamedTuple

from game.campaign.statistics import MINUTE, OTHERS, Statistics
from game.shapes.codes import shape_layers
from game.shapes.value import Shape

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


def fault_of(shape: Shape, wanted: Shape) -> str:
    """Say what is wrong, unless the shape is right or needs more than one sort of step to mend."""
    have, want = shape_layers(shape), shape_layers(wanted)
    if have == want:
        return ""
    if any([layer[by:] + layer[:by] for layer in have] == want for by in (1, 2, 3)):
        return "points the wrong way"
    return "is the wrong colour" if _forms(have) == _forms(want) else ""


def _forms(layers: list[list[str]]) -> list[str]:
    return [part[0] for layer in layers for part in layer]


def _start(counts: list[int]) -> int:
    return next(step for step, count in enumerate(counts) if count)
