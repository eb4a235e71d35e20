"""The earlier versions of each save, as whole copies in a folder of its own under `autosaves`.

A version's file name holds all that thinning needs, so there is no index to fall out of step, and
a backup that loses the files' times loses nothing.
"""

import re
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from game.errors import InputError, naming
from game.storage.disk.file_names import name_of, stem_for
from game.storage.disk.folders import data_folder
from game.storage.disk.replacing import (
    copy_whole,
    have_same_bytes,
    move_whole,
    rename_over,
    replacing,
    sweep_drafts,
)
from game.storage.disk.trash import expire
from game.storage.saves.read_write import SUFFIX, read_summary
from game.storage.saves.thinning import Occasion, Version, surplus

_NAME = re.compile(rf"([0-9]+)-([0-9]+)-([0-9]+)-(\w+)-({'|'.join(Occasion)})\{SUFFIX}")
_NUMBERED_NAME = re.compile(rf"autosave-([0-9]+)\{SUFFIX}")
"""Shapemill 0.1.0 named versions by number alone, and players' folders still hold those."""
_TITLE = "name.txt"


class Stray(NamedTuple):
    """The versions of a save that was deleted, or that lies outside the saves folder."""

    name: str
    folder: Path
    newest: Version


def versions_of(save: Path) -> list[Version]:
    return versions_in(_folder_of(save))


def versions_in(folder: Path) -> list[Version]:
    """The newest comes first. They are ordered by number, since a clock can be set back."""
    found = []
    for path in _listing(folder):
        with suppress(OSError):
            if version := _version_at(path):
                found.append(version)
    return sorted(found, key=lambda version: -version.number)


def folder_beside(save: Path) -> Path:
    """The folder of a save's versions, or the one that a version lies in."""
    return save.parent if is_version(save) else _folder_of(save)


def is_version(path: Path) -> bool:
    return _is_same(path.resolve().parent.parent, _root())


def title_of_versions(folder: Path) -> str:
    """The name of the save whose versions are in the folder."""
    shelved = data_folder() / "saves" / folder.name
    with suppress(OSError, UnicodeError):
        if not shelved.is_file():
            return (folder / _TITLE).read_bytes().decode(errors="surrogatepass")
    return name_of(shelved, SUFFIX) if _has_suffix(shelved) else folder.name.partition("~")[0]


def has_strays() -> bool:
    return any(versions_in(folder) for folder in _stray_folders())


def strays() -> list[Stray]:
    """The one that was written last comes first."""
    found = [
        Stray(title_of_versions(folder), folder, versions[0])
        for folder in _stray_folders()
        if (versions := versions_in(folder))
    ]
    return sorted(found, key=lambda stray: (-stray.newest.written, stray.name))


def keep_version(save: Path, occasion: Occasion) -> Path:
    """Copy the save as it is now. Other versions go only once the copy is whole.

    The caller holds the lock on the saves, so any draft in the folder is a dead process's.
    """
    folder = _folder_of(save)
    sweep_drafts(folder)
    earlier = versions_in(folder)
    with naming(folder):
        try:
            if not earlier:
                expire(_stray_folders())
                _entitle(folder, save)
            path = _next_path(save, earlier, occasion)
            if not (earlier and have_same_bytes(save, earlier[0].path)):
                copy_whole(save, path)
            elif occasion != Occasion.SAVED and earlier[0].occasion != Occasion.BEFORE_LOSS:
                try:
                    rename_over(earlier[0].path, path)
                except PermissionError:  # Windows cannot rename a file that a program has open.
                    copy_whole(save, path)
            else:
                return earlier[0].path
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}") from None
    if versions := versions_in(folder):
        for old in surplus(versions):
            with suppress(OSError):
                old.path.unlink()
    return path


def retire(save: Path) -> None:
    """Make the save its own last version. It is moved, so this works on a full disk too."""
    folder = _folder_of(save)
    earlier = versions_in(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with suppress(InputError):
        _entitle(folder, save)
    if save.is_symlink():
        keep_version(save, Occasion.DELETED)
        save.unlink()
    elif save.exists():
        is_kept = earlier and have_same_bytes(save, earlier[0].path)
        move_whole(save, _next_path(save, earlier, Occasion.DELETED))
        if is_kept:
            with suppress(OSError):
                earlier[0].path.unlink()
    with suppress(OSError):
        _set_aside(folder)


def move_versions(save: Path, renamed: Path) -> None:
    """Let a save's versions follow it to its new name.

    Versions that already have that name belong to another factory, whose save was removed by hand.
    They are set aside.
    """
    with suppress(OSError):
        if _folder_of(renamed).exists():
            _set_aside(_folder_of(renamed))
        _folder_of(save).rename(_folder_of(renamed))
        with suppress(InputError):
            _entitle(_folder_of(renamed), renamed)


def erase(stray: Stray) -> None:
    try:
        for path in _listing(stray.folder):
            if not path.is_symlink():
                path.chmod(0o700)  # Windows does not delete a read-only file
        shutil.rmtree(stray.folder)
    except OSError as error:
        raise InputError(f"it cannot be deleted: {error.strerror}") from None


def plan_of(save: Path) -> tuple[int, str]:
    """The number of buildings and the plan. A damaged save has a plan that is like no other."""
    try:
        summary = read_summary(save)
    except InputError:
        return 0, f"damaged{save.stat().st_mtime_ns:x}"
    return summary.buildings, summary.plan


def _version_at(path: Path) -> Version | None:
    if named := _NAME.fullmatch(path.name):
        number, written, buildings = map(int, named.groups()[:3])
        occasion = Occasion(named[5])
        return Version(path, number, written, buildings, named[4], occasion, path.stat().st_size)
    if named := _NUMBERED_NAME.fullmatch(path.name):
        status = path.stat()
        number, (buildings, plan) = int(named[1]), plan_of(path)
        return Version(
            path, number, status.st_mtime, buildings, plan, Occasion.SAVED, status.st_size
        )
    return None


def _next_path(save: Path, earlier: list[Version], occasion: Occasion) -> Path:
    number = earlier[0].number + 1 if earlier else 1
    written, (buildings, plan) = max(int(save.stat().st_mtime), 0), plan_of(save)
    return _folder_of(save) / f"{number}-{written}-{buildings}-{plan}-{occasion}{SUFFIX}"


def _entitle(folder: Path, save: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / _TITLE) as file:
        file.write(name_of(save, save.suffix).encode(errors="surrogatepass"))


def _set_aside(folder: Path) -> None:
    """Free the folder's name for another save."""
    paths = (folder.with_name(f"{folder.stem[:80]}~deleted {number}") for number in count(1))
    folder.rename(next(path for path in paths if not path.exists()))


def _stray_folders() -> list[Path]:
    saves = data_folder() / "saves"
    return [path for path in _listing(_root()) if not (saves / path.name).is_file()]


def _folder_of(save: Path) -> Path:
    parent = save.parent.resolve()
    is_shelved = _has_suffix(save) and _is_same(parent, data_folder() / "saves")
    return _root() / (save.name if is_shelved else stem_for(f"{save.name} in {parent}"))


def _root() -> Path:
    return data_folder() / "autosaves"


def _has_suffix(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def _is_same(folder: Path, other: Path) -> bool:
    """Two different paths can name one folder on a file system that ignores case."""
    try:
        return folder.samefile(other)
    except OSError:
        return folder.resolve() == other.resolve()


def _listing(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except OSError:
        return []
