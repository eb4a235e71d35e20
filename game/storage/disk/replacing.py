"""Writes a file so that a crash or a full disk leaves either the old one or the new one, whole."""

import errno
import filecmp
import hashlib
import os
import secrets
import shutil
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from game.errors import InputError

_ABANDONED_SECONDS = 3600
_PAUSES = (0.02, 0.05, 0.1, 0.3, 0.5, 1)


@contextmanager
def replacing(path: Path, mode: int | None = None) -> Iterator[BinaryIO]:
    """Give a file to write, which takes the place of `path` once all of it is on the disk.

    It has the permissions of the file that it replaces, unless a `mode` is given.
    """
    target = Path(os.path.realpath(path))
    prefix = f".shapemill-{hashlib.sha256(os.fsencode(target.name)).hexdigest()[:8]}-"
    draft = target.parent / f"{prefix}{secrets.token_hex(4)}.tmp"
    sweep_drafts(target.parent, prefix)
    try:
        check_replaceable(target)
        if mode is None and target.exists():
            mode = stat.S_IMODE(target.stat().st_mode)
        with draft.open("xb") as file:
            if mode is not None:
                with suppress(OSError):  # some file systems have no permissions
                    draft.chmod(mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        rename_over(draft, target)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
    sync_folder(target.parent)


@contextmanager
def creating(path: Path) -> Iterator[BinaryIO]:
    """Like `replacing`, but it refuses a name that is taken, before the writing or after it."""
    check_unused(path)
    with replacing(path) as file:
        yield file
        check_unused(path)


def check_unused(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError("it exists already, and will not be replaced")


def copy_whole(source: Path, target: Path) -> None:
    """The copy is as private as the source, but never read-only, so that it can be deleted."""
    try:
        mode = stat.S_IMODE(source.stat().st_mode) | stat.S_IWUSR
        with source.open("rb") as original, replacing(target, mode) as copy:
            shutil.copyfileobj(original, copy)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None


def mode_for_copies(source: Path) -> int | None:
    """A new file that goes on from another is as private as that one, and only its owner's to
    change. A missing source gives None."""
    try:
        return source.stat().st_mode & 0o644 | stat.S_IRUSR | stat.S_IWUSR
    except OSError:
        return None


def is_read_only(path: Path) -> bool:
    """The system lets anyone rename over a read-only file, so the game has to check for itself."""
    try:
        return not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))
    except OSError:
        return False


def check_replaceable(path: Path) -> None:
    if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113
        raise InputError("cannot be written: it is a folder or a device")
    if is_read_only(path):
        raise InputError("cannot be written: it is read-only")


def rename_over(source: Path, target: Path) -> None:
    """Windows refuses while either file is open, as in a virus scanner, so this tries again."""
    for pause in _PAUSES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


def move_whole(source: Path, target: Path) -> None:
    """Between two disks, the source goes only once all of its copy is on the other."""
    try:
        rename_over(source, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        copy_whole(source, target)
        source.unlink()


def have_same_bytes(one: Path, other: Path) -> bool:
    """`filecmp` remembers its answers by size and time, and both can outlast a change."""
    filecmp.clear_cache()
    return filecmp.cmp(one, other, shallow=False)


def sweep_drafts(folder: Path, prefix: str = "") -> None:
    """Remove the drafts that killed processes left. One without the prefix goes only when old."""
    with suppress(OSError):
        for draft in folder.glob(".shapemill-*.tmp"):
            is_old = draft.stat().st_mtime < time.time() - _ABANDONED_SECONDS
            if is_old or draft.name.startswith(prefix):
                draft.unlink()


def sync_folder(folder: Path) -> None:
    """Make the new name survive a power cut, on the systems that can sync a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
