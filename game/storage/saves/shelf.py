"""The player's saves, under whatever names the player gives them."""

from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from game.errors import InputError
from game.storage.disk.file_names import MAX_NAME_LENGTH, claim_path, name_file, name_of
from game.storage.disk.folders import saves_folder
from game.storage.disk.locking import saves_locked
from game.storage.saves.read_write import SUFFIX
from game.storage.saves.versions import move_versions, retire, versions_of


class Shelved(NamedTuple):
    name: str
    path: Path
    written: float


def shelved_saves() -> list[Shelved]:
    """The newest comes first. No save is opened."""
    found = []
    for path in saves_folder().glob("*"):
        with suppress(OSError):
            if path.suffix.lower() == SUFFIX and path.is_file() and not _is_resource_fork(path):
                found.append(Shelved(save_name(path), path, path.stat().st_mtime))
    return sorted(found, key=lambda save: (-save.written, save.name))


def save_name(path: Path) -> str:
    return name_of(path, path.suffix)


def new_save_path(name: str) -> Path:
    """Add the first number to the name that no save has, and that no versions are kept under."""
    taken = {save.name.casefold() for save in shelved_saves()}
    names = (f"{name[: MAX_NAME_LENGTH - 20]} {number}" for number in count(1))
    paths = (claim_path(saves_folder(), n, SUFFIX) for n in names if n.casefold() not in taken)
    try:
        return next(path for path in paths if not versions_of(path))
    except OSError as error:
        raise InputError(f"the saves folder cannot be read: {error.strerror}") from None


def rename_save(save: Shelved, name: str) -> None:
    if name == save.name:
        return
    if any(other.name == name for other in shelved_saves()):
        raise InputError("another save has that name")
    with saves_locked():
        try:
            renamed = save.path.rename(claim_path(save.path.parent, name, SUFFIX))
        except OSError as error:
            raise InputError(f"it cannot be renamed: {error.strerror}") from None
        move_versions(save.path, renamed)
    _forget_name(save.path)


def delete_save(path: Path) -> None:
    """The save is not erased: it joins its earlier versions, which `versions.strays` lists."""
    with saves_locked():
        try:
            retire(path)
        except OSError as error:
            raise InputError(f"it cannot be deleted: {error.strerror}") from None
    _forget_name(path)


def _is_resource_fork(path: Path) -> bool:
    """macOS puts one beside each file that it copies to a foreign disk."""
    return path.name.startswith("._")


def _forget_name(path: Path) -> None:
    with suppress(OSError):
        name_file(path).unlink()
