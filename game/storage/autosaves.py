"""The last few autosaves of each save, to fall back on if the save itself is damaged."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

from game.errors import InputError, naming
from game.storage.file_names import stem_for
from game.storage.folders import data_folder
from game.storage.replacing import replacing
from game.storage.saves import SUFFIX

KEPT = 5

_NAME = re.compile(rf"autosave-([0-9]+){re.escape(SUFFIX)}")


def autosaves_of(save: Path) -> list[Path]:
    """Newest first. They go by number, since a clock can be set back."""
    try:
        found = [path for path in _folder_of(save).iterdir() if _number(path)]
    except OSError:
        return []
    return sorted(found, key=_number, reverse=True)


def is_autosave(path: Path) -> bool:
    return path.resolve().parent.parent == (data_folder() / "autosaves").resolve()


def add_autosave(save: Path) -> None:
    """Copy a save that was just written. The oldest goes only once the copy is whole."""
    earlier = autosaves_of(save)
    path = _folder_of(save) / f"autosave-{max(map(_number, earlier), default=0) + 1}{SUFFIX}"
    with naming(path):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with save.open("rb") as source, replacing(path) as copy:
                shutil.copyfileobj(source, copy)
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}") from None
    for old in earlier[KEPT - 1 :]:
        with suppress(OSError):
            old.unlink()


def move_autosaves(save: Path, renamed: Path) -> None:
    """Any that the new name has are of another factory, whose save was removed by hand."""
    delete_autosaves(renamed)
    with suppress(OSError):
        _folder_of(save).rename(_folder_of(renamed))


def delete_autosaves(save: Path) -> None:
    shutil.rmtree(_folder_of(save), ignore_errors=True)


def _folder_of(save: Path) -> Path:
    parent = save.parent.resolve()
    is_shelved = save.suffix == SUFFIX and parent == (data_folder() / "saves").resolve()
    name = save.name if is_shelved else stem_for(f"{save.name} in {parent}")
    return data_folder() / "autosaves" / name


def _number(path: Path) -> int:
    named = _NAME.fullmatch(path.name)
    return int(named[1]) if named else 0
