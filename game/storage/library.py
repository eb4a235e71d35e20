"""The player's blueprints: ordinary `.spz2bp` files in folders, each with a PNG beside it.

The files are all that there is, with no index, so what is dropped there by hand appears too.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from game.errors import InputError
from game.storage.disk.file_names import checked, claim_path, name_file, name_of
from game.storage.disk.replacing import replacing
from game.storage.disk.trash import copy_to_trash
from game.storage.saves.save_format import MAX_THUMBNAIL_BYTES
from game.storage.shapez2.exporting import blueprint_string
from game.storage.shapez2.importing import Imported, read_blueprint
from game.world.layout import Layout

SUFFIX = ".spz2bp"
TOP = ""
"""The name of the library's own folder."""


class NameTakenError(InputError):
    """The folder has a blueprint of that name, which the player may choose to replace."""


@dataclass(frozen=True)
class LibraryEntry:
    """A listed blueprint. Its file is read only when `buildings` or `problem` is first used."""

    name: str
    folder: str
    path: Path
    version: tuple[int, int] = field(repr=False)
    """The file's time and size, so an entry equals an earlier one only if it has not changed."""

    @property
    def buildings(self) -> int:
        return self._survey[0]

    @property
    def problem(self) -> str | None:
        """Why it cannot be loaded, if it cannot."""
        return self._survey[1]

    @property
    def thumbnail_png(self) -> bytes:
        """The bytes of its picture, or none."""
        picture = _picture(self.path)
        with suppress(OSError):
            if picture.is_file() and picture.stat().st_size <= MAX_THUMBNAIL_BYTES:
                return picture.read_bytes()
        return b""

    @cached_property
    def _survey(self) -> tuple[int, str | None]:
        try:
            return _read(self.path).layout.count, None
        except InputError as error:
            return 0, str(error)


class Library:
    def __init__(self, folder: Path) -> None:
        self.root = folder
        self._known: dict[Path, LibraryEntry] = {}

    def folders(self) -> list[str]:
        """Name every folder but `TOP`. A folder inside another is named `outer/inner`."""
        return sorted({name for name, _, _ in self._walk()} - {TOP}, key=_alphabetical)

    def entries(self, folder_name: str | None = None, search: str = "") -> list[LibraryEntry]:
        """List the blueprints, in one folder or all, whose name or folder has each search word."""
        words = search.casefold().split()
        found = [
            entry
            for name, folder, files in self._walk()
            if folder_name in (None, name)
            for entry in (self._entry(folder / file, name) for file in files)
            if all(word in f"{entry.name} {name}".casefold() for word in words)
        ]
        return sorted(found, key=lambda e: (_alphabetical(e.folder), _alphabetical(e.name)))

    def load(self, entry: LibraryEntry) -> Imported:
        return _read(entry.path)

    def store(
        self,
        name: str,
        folder_name: str,
        layout: Layout,
        thumbnail_png: bytes = b"",
        *,
        replace: bool = False,
    ) -> LibraryEntry:
        """Keep a layout, in a new folder if need be. Only `replace` lets it take a used name."""
        text = blueprint_string(layout)
        old = self._named(name, folder_name)
        if old and not replace:
            raise _taken()
        with _explained("the blueprint cannot be stored"):
            path = old.path if old else claim_path(self.make_folder(folder_name), name, SUFFIX)
            with replacing(path) as file:
                file.write(text.encode())
                if path.is_file():
                    copy_to_trash(path)
        self._known.pop(path, None)
        entry = self._entry(path, folder_name)
        self.set_thumbnail(entry, thumbnail_png)
        return entry

    def set_thumbnail(self, entry: LibraryEntry, thumbnail_png: bytes) -> None:
        """A picture can be drawn again, so one that cannot be written is simply missing."""
        with suppress(OSError, InputError):
            _picture(entry.path).unlink(missing_ok=True)
            if thumbnail_png:
                with replacing(_picture(entry.path)) as file:
                    file.write(thumbnail_png)

    def rename(self, entry: LibraryEntry, name: str) -> LibraryEntry:
        return self._refile(entry, name, entry.folder)

    def move(self, entry: LibraryEntry, folder_name: str) -> LibraryEntry:
        return self._refile(entry, entry.name, folder_name)

    def delete(self, entry: LibraryEntry) -> None:
        with _explained("the blueprint cannot be deleted"):
            if entry.path.is_file():
                copy_to_trash(entry.path)
            entry.path.unlink(missing_ok=True)
        _forget(entry.path)

    def make_folder(self, folder_name: str) -> Path:
        """The path of the folder, which is made if there is none of that name."""
        with _explained("the folder cannot be made"):
            self.root.mkdir(parents=True, exist_ok=True)
            path = self._folder(folder_name) or claim_path(self.root, folder_name)
            path.mkdir(exist_ok=True)
        return path

    def delete_folder(self, folder_name: str) -> None:
        """Only an empty folder can be deleted."""
        if folder_name != TOP and (path := self._folder(folder_name)):
            with _explained("the folder cannot be deleted"):
                files = list(path.iterdir())
                if all(_is_litter(file) for file in files):
                    for file in files:
                        file.unlink()
                path.rmdir()
                name_file(path).unlink(missing_ok=True)

    def _refile(self, entry: LibraryEntry, name: str, folder_name: str) -> LibraryEntry:
        if (name, folder_name) == (entry.name, entry.folder):
            return entry
        if self._named(name, folder_name):
            raise _taken()
        picture = entry.thumbnail_png
        with _explained("the blueprint cannot be moved"):
            path = entry.path.rename(claim_path(self.make_folder(folder_name), name, SUFFIX))
        _forget(entry.path)
        moved = self._entry(path, folder_name)
        self.set_thumbnail(moved, picture)
        return moved

    def _named(self, name: str, folder_name: str) -> LibraryEntry | None:
        checked(name)
        return next((entry for entry in self.entries(folder_name) if entry.name == name), None)

    def _folder(self, folder_name: str) -> Path | None:
        return next((path for name, path, _ in self._walk() if name == folder_name), None)

    def _walk(self) -> Iterator[tuple[str, Path, list[str]]]:
        """Each folder's name, its path and its blueprints' file names."""
        names = {self.root: TOP}
        for place, inner, files in os.walk(self.root):
            folder = Path(place)
            inner[:] = sorted(name for name in inner if not name.startswith("."))
            prefix = names[folder] and names[folder] + "/"
            names |= {folder / name: prefix + name_of(folder / name) for name in inner}
            listed = [f for f in files if f.lower().endswith(SUFFIX) and not f.startswith(".")]
            yield names[folder], folder, sorted(listed)

    def _entry(self, path: Path, folder_name: str) -> LibraryEntry:
        """An unchanged file gets the entry that it had before, so it is not read again."""
        try:
            status = path.stat()
            version = status.st_mtime_ns, status.st_size
        except OSError:
            version = 0, 0
        entry = LibraryEntry(name_of(path, SUFFIX), folder_name, path, version)
        if self._known.get(path) != entry:
            self._known[path] = entry
        return self._known[path]


def _read(path: Path) -> Imported:
    if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113
        raise InputError("cannot be read: it is not an ordinary file")
    return read_blueprint(path)


def _picture(path: Path) -> Path:
    return path.with_name(path.name + ".png")


def _is_litter(path: Path) -> bool:
    """Finder and Explorer leave hidden files of their own in any folder that they show."""
    return path.name.casefold() in (".ds_store", "._.ds_store", "thumbs.db", "desktop.ini")


def _forget(path: Path) -> None:
    """Remove the files that go with a blueprint."""
    for companion in (_picture(path), name_file(path)):
        with suppress(OSError):
            companion.unlink()


def _alphabetical(name: str) -> tuple[str, str]:
    return name.casefold(), name


def _taken() -> NameTakenError:
    return NameTakenError("the folder already has a blueprint of that name")


@contextmanager
def _explained(outcome: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{outcome}: {error.strerror}") from None
