"""The kept moments of a factory, which its time-lapse passes through. Each is a whole save."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from game.errors import InputError
from game.storage.saves.read_write import Summary, read_summary
from game.storage.saves.thinning import Version


class Moment(NamedTuple):
    path: Path
    written: float
    summary: Summary


class Story(NamedTuple):
    moments: list[Moment]
    """The oldest comes first, and there is at least one."""
    damaged: int
    """So many files could not be read."""


def read_story(versions: Sequence[Version], save: Path | None = None) -> Story:
    """Of files between which the factory only ran, the latest stands for all.

    A command can replace a save by another factory, so only those on the latest one's map count.
    """
    files = [(version.path, version.written) for version in reversed(versions)]
    if save:
        with suppress(OSError):
            files.append((save, save.stat().st_mtime))
    found, cause = [], "it is no longer there"
    for path, written in files:
        try:
            found.append(Moment(path, written, read_summary(path)))
        except InputError as error:
            cause = str(error)
    if not found:
        raise InputError(cause)
    own = [moment for moment in found if _map_of(moment) == _map_of(found[-1])]
    runs = groupby(own, lambda moment: moment.summary.plan)
    return Story([list(alike)[-1] for _, alike in runs], len(files) - len(found))


def _map_of(moment: Moment) -> tuple[int, bool]:
    return moment.summary.seed, moment.summary.on_rig
