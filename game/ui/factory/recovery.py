"""Offers the newest good version of a save that cannot be opened."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from game.errors import InputError
from game.storage.saves.shelf import save_name
from game.storage.saves.versions import versions_of
from game.ui.factory.opening import Opening, resume


class Damaged(NamedTuple):
    cause: str
    version: Opening
    """The earlier version is saved under a new name, so the damaged file is kept."""
    written: float


def or_earlier_version(path: Path, opener: Callable[[], Opening]) -> Opening | Damaged:
    """A version counts as good if it opens, down to the last shape on a belt."""
    try:
        return opener()
    except InputError as error:
        for version in versions_of(path):
            with suppress(InputError, OSError):
                name = f"{save_name(path)} recovered"
                opening = replace(resume(version.path), name=name)
                return Damaged(str(error), opening, version.written)
        raise
