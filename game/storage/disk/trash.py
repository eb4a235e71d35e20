"""Keeps the blueprints, pictures and recordings that are replaced or deleted."""

import hashlib
import os
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from game.errors import InputError, naming
from game.storage.disk.file_names import name_file
from game.storage.disk.folders import data_folder
from game.storage.disk.replacing import copy_whole

BUDGET = 10**9
SAFE_DAYS = 30
_REPEATS = 10
"""A crowded trash keeps this many files from one path: the first, and the latest others."""
MAX_FILES = 1000
"""The trash is crowded when it is past its budget or holds more files than this."""


def trash_folder() -> Path:
    return data_folder() / "trash"


def copy_to_trash(path: Path) -> Path:
    """Return the copy, which has the file's own name inside a numbered folder."""
    origin = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:8]
    with naming(trash_folder()):
        try:
            trash_folder().mkdir(parents=True, exist_ok=True)
            earlier = sorted(trash_folder().glob(f"????-??-?? {origin}-[0-9]*"), key=_number)
            number = _number(earlier[-1]) + 1 if earlier else 1
            folder = trash_folder() / f"{time.strftime('%Y-%m-%d')} {origin}-{number}"
            folder.mkdir(exist_ok=True)
            for file in (path, name_file(path)):
                if file.is_file():
                    copy_whole(file, folder / file.name)
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}") from None
    with suppress(OSError):
        _thin_repeats(earlier)
        expire(trash_folder().iterdir())
    return folder / path.name


def expire(folders: Iterable[Path]) -> None:
    """Remove the oldest folders while all exceed the budget, but none that changed lately."""
    found = _surveyed(folders)
    total = sum(size for _, size, _ in found)
    for changed, size, folder in sorted(found):
        if total > BUDGET and changed < time.time() - SAFE_DAYS * 86400:
            shutil.rmtree(folder, ignore_errors=True)
            total -= size


def _thin_repeats(earlier: list[Path]) -> None:
    """A script that writes one path again and again must not fill the disk.

    Any of the files may still be a player's only copy, so none goes while there is room.
    """
    found = _surveyed(trash_folder().iterdir())
    sizes = {folder: size for _, size, folder in found}
    for repeat in [old for old in earlier if any(old.glob("[!.]*"))][1 : 2 - _REPEATS]:
        if len(sizes) > MAX_FILES or sum(sizes.values()) > BUDGET:
            shutil.rmtree(repeat, ignore_errors=True)
            sizes.pop(repeat, None)


def _surveyed(folders: Iterable[Path]) -> list[tuple[float, int, Path]]:
    """For each folder: when it last changed, the bytes that it holds, and its path."""
    found = []
    for folder in folders:
        with suppress(OSError):
            size = sum(file.stat().st_size for file in folder.iterdir())
            found.append((folder.stat().st_mtime, size, folder))
    return found


def _number(folder: Path) -> int:
    digits = folder.name.rpartition("-")[2]
    return int(digits) if digits.isdecimal() else 0
