"""Chooses which earlier versions of a save to keep. Every list here has the newest first.

Minutes, hours and days count only if they have a version, so time in which nothing was built
pushes nothing out, and neither does a clock that jumps.
"""

import math
from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import accumulate, groupby, pairwise, takewhile
from pathlib import Path
from typing import NamedTuple

BUDGET = 500 * 10**6
"""The versions of one save are thinned to this many bytes."""
MOMENTS = 48
MOMENTS_BUDGET = 150 * 10**6
"""Of the versions and their bytes, so many are kept for the time-lapse."""
FEW = 3
_MINUTE, _HOUR, _DAY = 60, 3600, 86400
_PERIODS = {_MINUTE: 5, 10 * _MINUTE: 6, _HOUR: 8, _DAY: 7, 7 * _DAY: 8}
"""For each length in seconds, how many periods of that length keep a version."""


class Occasion(StrEnum):
    """Why a version was kept. The values are part of the versions' file names."""

    SAVED = "saved"
    OPENED = "opened"
    BEFORE_LOSS = "loss"
    REPLACED = "replaced"
    ABANDONED = "abandoned"
    DELETED = "deleted"


class Version(NamedTuple):
    path: Path
    number: int
    written: float
    buildings: int
    plan: str
    """This digest is the same for two versions between which the factory only ran."""
    occasion: Occasion
    size: int


def is_big_loss(before: int, after: int) -> bool:
    """Whether going from one count of buildings to the other loses a tenth, or a thousand."""
    return before - after >= min(max(before / 10, 2), 1000)


def surplus(versions: Sequence[Version]) -> list[Version]:
    """The versions that can be deleted, now that the newest has been added."""
    kept = _landmarks(versions)
    alike = list(takewhile(lambda version: version.plan == versions[0].plan, versions))
    if len(alike) > 1:
        # Nothing was built, so the new version replaces only versions with the same plan.
        return [version for version in alike[1:-1] if version not in kept]
    kept.update(versions[:FEW])
    for length, count in _PERIODS.items():
        periods: dict[float, list[Version]] = {}
        for version in versions:
            periods.setdefault(version.written // length, []).append(version)
        kept.update(_largest(period)[0] for period in list(periods.values())[:count])
    kept |= (moments := moments_among(versions))
    affordable = _within_budget([version for version in versions if version in kept], moments)
    return [version for version in versions if version not in affordable]


def moments_among(versions: Sequence[Version]) -> set[Version]:
    """The versions that tell best how the factory was built.

    The one that leaves the smallest gap goes first, so all gaps stay alike as the story grows.
    Once bytes are short a gap counts by the byte, which spares the small versions of the beginning.
    """
    story = [next(alike) for _, alike in groupby(versions, lambda version: version.plan)]
    places, size = _places_in(story), sum(version.size for version in story)
    gaps = [later - earlier for earlier, later in zip(places, places[2:], strict=False)]
    while gaps and (len(story) > MOMENTS or size > MOMENTS_BUDGET):
        costs = gaps
        if size > MOMENTS_BUDGET:
            costs = [gap / max(each.size, 1) for gap, each in zip(gaps, story[1:], strict=False)]
        at = costs.index(min(costs))
        size -= story.pop(at + 1).size
        del places[at + 1], gaps[at]
        for beside in range(max(at - 1, 0), min(at + 1, len(gaps))):
            gaps[beside] = places[beside + 2] - places[beside]
    return set(story)


def stature(buildings: int) -> float:
    """A scale on which every doubling of a factory is a like step, but for the first few belts."""
    return math.log(buildings + 20)


def _places_in(story: Sequence[Version]) -> list[float]:
    """How far each lies from the first: half by the factory's growth, and half by the saves made.

    Saves follow edits, so their number measures the work done better than any clock does.
    """
    steps = (abs(stature(a.buildings) - stature(b.buildings)) for a, b in pairwise(story))
    grown = list(accumulate(steps, initial=0.0))
    saves = [story[0].number - version.number for version in story]
    growth, work = max(grown[-1], 1), max(saves[-1], 1)
    return [size / growth + saved / work for size, saved in zip(grown, saves, strict=True)]


def _landmarks(versions: Sequence[Version], each: int = FEW) -> set[Version]:
    """The versions that a player is most likely to look for."""
    kept = {versions[0], versions[-1]}
    for occasion in set(Occasion) - {Occasion.SAVED}:
        kept.update([version for version in versions if version.occasion == occasion][:each])
    kept.update(_largest(v for v in versions if v.occasion == Occasion.BEFORE_LOSS)[:each])
    # A script may replace one file many times in a row. The first version of such a series is
    # the player's work, and the others are the script's own.
    played = [
        version
        for version, older in pairwise(versions)
        if version.occasion == Occasion.REPLACED != older.occasion
    ]
    return kept.union(played[:each])


def _largest(versions: Iterable[Version]) -> list[Version]:
    return sorted(versions, key=lambda version: -version.buildings)


def _within_budget(versions: list[Version], moments: set[Version]) -> list[Version]:
    """The versions that lie closest in time to the one before go first, and landmarks last."""
    for spared in (_landmarks(versions), _landmarks(versions, each=1)):
        while sum(version.size for version in versions) > BUDGET:
            gaps = {v: abs(v.written - older.written) for v, older in pairwise(versions)}
            if not (others := gaps.keys() - spared - moments):
                break
            versions.remove(min(others, key=lambda version: (gaps[version], version.number)))
    return versions
