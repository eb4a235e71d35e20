"""Offers the newest good autosave of a save that cannot be opened."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from game.errors import InputError
from game.storage.autosaves import autosaves_of
from game.storage.shelf import save_name
from game.ui.opening import Opening, resume


class Damaged(NamedTuple):
    cause: str
    autosave: Opening
    """It is saved under a new name, so the damaged file is kept."""
    written: float


def or_autosave(path: Path, opener: Callable[[], Opening]) -> Opening | Damaged:
    """Good means that it opens, down to the last shape on a belt."""
    try:
        return opener()
    except InputError as error:
        for autosave in autosaves_of(path):
            with suppress(InputError, OSError):
                name = f"{save_name(path)} recovered"
                opening = replace(resume(autosave), name=name, is_copy=False)
                return Damaged(str(error), opening, autosave.stat().st_mtime)
        raise
