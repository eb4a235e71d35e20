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
"""How many are kept of one path: the first, and the latest others."""


def trash_folder() -> Path:
    return data_folder() / "trash"


def copy_to_trash(path: Path) -> Path:
    """Gives the copy, which has the file's own name inside a numbered folder."""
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
    for repeat in [old for old in earlier if any(old.glob("[!.]*"))][1 : 2 - _REPEATS]:
        shutil.rmtree(repeat, ignore_errors=True)
    expire(trash_folder().iterdir())
    return folder / path.name


def expire(folders: Iterable[Path]) -> None:
    """While they are over the budget, remove the oldest, but none that changed lately."""
    found = []
    for folder in folders:
        with suppress(OSError):
            size = sum(file.stat().st_size for file in folder.iterdir())
            found.append((folder.stat().st_mtime, size, folder))
    total = sum(size for _, size, _ in found)
    for changed, size, folder in sorted(found):
        if total > BUDGET and changed < time.time() - SAFE_DAYS * 86400:
            shutil.rmtree(folder, ignore_errors=True)
            total -= size


def _number(folder: Path) -> int:
    digits = folder.name.rpartition("-")[2]
    return int(digits) if digits.isdecimal() else 0
