"""Chooses which earlier versions of a save to keep. Every list here has the newest first.

Minutes, hours and days count only if they have a version, so time in which nothing was built
pushes nothing out, and neither does a clock that jumps.
"""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import pairwise, takewhile
from pathlib import Path
from typing import NamedTuple

BUDGET = 500 * 10**6
"""The versions of one save are thinned to this many bytes."""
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
    affordable = _within_budget([version for version in versions if version in kept])
    return [version for version in versions if version not in affordable]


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


def _within_budget(versions: list[Version]) -> list[Version]:
    """The versions that lie closest in time to the one before go first, and landmarks last."""
    for spared in (_landmarks(versions), _landmarks(versions, each=1)):
        while sum(version.size for version in versions) > BUDGET:
            gaps = {v: abs(v.written - older.written) for v, older in pairwise(versions)}
            if not (others := gaps.keys() - spared):
                break
            versions.remove(min(others, key=lambda version: (gaps[version], version.number)))
    return versions
