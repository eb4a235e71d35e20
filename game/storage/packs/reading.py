"""Reads a pack from a folder or a zip. Sizes are checked first, and nothing is unpacked to disk."""

import stat
from itertools import islice
from pathlib import Path, PureWindowsPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from game.catalog.pack import (
    FOLDERS,
    HEADER,
    MOST_FILE_BYTES,
    Pack,
    check_sizes,
    is_content,
    pack_of,
)
from game.errors import InputError
from game.storage.saves.archive import read_member

MOST_ZIP_BYTES = 16 * 2**20
MOST_ENTRIES = 5_000
"""In a zip or one folder, counting the files that the game does not read."""

_MACOS_EXTRAS = "__MACOSX/"
_ENCRYPTED = 1


def read_pack(path: Path) -> Pack:
    """Its campaigns are not looked at. Messages leave naming the pack to the caller."""
    try:
        return pack_of(_from_folder(path) if path.is_dir() else _from_zip(path))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None


def _from_folder(root: Path) -> dict[str, bytes]:
    """Unpacking a zip often puts the pack's folder inside another."""
    inner = [each for each in _listed(root) if (each / HEADER).exists()]
    top = inner[0] if len(inner) == 1 and not (root / HEADER).exists() else root
    listed = [file for folder in ("", *FOLDERS) for file in _listed(top / folder)]
    paths = {file.relative_to(top).as_posix(): file for file in listed}
    files = {path: file for path, file in paths.items() if is_content(path)}
    for path, file in files.items():
        if not (file.is_file() and file.resolve().is_relative_to(root.resolve())):
            raise InputError(f"{path!r:.120}: it is not a plain file inside the pack")
    check_sizes({path: file.stat().st_size for path, file in files.items()})
    return {path: file.read_bytes() for path, file in files.items()}


def _listed(folder: Path) -> list[Path]:
    entries = list(islice(folder.iterdir(), MOST_ENTRIES + 1)) if folder.is_dir() else []
    _check_count(len(entries))
    return entries


def _from_zip(path: Path) -> dict[str, bytes]:
    if path.stat().st_size > MOST_ZIP_BYTES:
        raise InputError(f"it is larger than {MOST_ZIP_BYTES >> 20} MB, the limit")
    if not path.is_file():
        raise InputError("it is neither a folder nor a zip")
    try:
        archive = ZipFile(path)
    except (BadZipFile, EOFError, OverflowError, RuntimeError, ValueError):
        raise InputError("it is neither a folder nor a whole zip") from None
    with archive:
        _check_count(len(archive.infolist()))
        members = _content_of({_path_of(entry): entry for entry in archive.infolist()})
        check_sizes({path: entry.file_size for path, entry in members.items()})
        for name, entry in members.items():
            if stat.S_ISLNK(entry.external_attr >> 16):
                raise InputError(f"{name}: it is a link, and not a plain file inside the pack")
            if entry.flag_bits & _ENCRYPTED:
                raise InputError(f"{name}: it has a password")
        return {
            name: bytes(read_member(archive, entry.filename, MOST_FILE_BYTES))
            for name, entry in members.items()
        }


def _path_of(entry: ZipInfo) -> str:
    """Some of Windows's own tools put backslashes between folders."""
    path = PureWindowsPath(entry.filename)
    if path.anchor or ".." in path.parts:
        raise InputError(f"{entry.filename!r:.120}: its path leads out of the pack")
    return path.as_posix()


def _content_of(members: dict[str, ZipInfo]) -> dict[str, ZipInfo]:
    """The pack is the folder that has the header, however deep the zip has it."""
    headers = (p for p in members if f"/{p}".endswith(f"/{HEADER}"))
    tops = [p.removesuffix(HEADER) for p in headers if not p.startswith(_MACOS_EXTRAS)]
    top = min(tops, key=len, default="")
    if not all(other.startswith(top) for other in tops):
        raise InputError("it holds several packs: unpack it, or zip each by itself")
    inside = {p.removeprefix(top): entry for p, entry in members.items() if p.startswith(top)}
    return {path: entry for path, entry in inside.items() if is_content(path)}


def _check_count(entries: int) -> None:
    if entries > MOST_ENTRIES:
        raise InputError(f"it holds more than {MOST_ENTRIES:,} files of all kinds, the limit")
