"""Writes a file so that a crash or a full disk leaves either the old one or the new one, whole."""

import hashlib
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from game.errors import InputError

_ABANDONED_SECONDS = 3600


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Give a file to write, which takes the place of `path` once all of it is on the disk."""
    target = Path(os.path.realpath(path))
    prefix = f".shapemill-{hashlib.sha256(os.fsencode(target.name)).hexdigest()[:8]}-"
    draft = target.parent / f"{prefix}{secrets.token_hex(4)}.tmp"
    _sweep(target.parent, prefix)
    try:
        if target.exists() and not target.is_file():
            raise InputError("cannot be written: it is a folder or a device")
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
    _sync_folder(target.parent)


def _sweep(folder: Path, prefix: str) -> None:
    """Remove the drafts that killed processes left: this file's at once, and others' when old."""
    with suppress(OSError):
        for draft in folder.glob(".shapemill-*.tmp"):
            is_old = draft.stat().st_mtime < time.time() - _ABANDONED_SECONDS
            if is_old or draft.name.startswith(prefix):
                draft.unlink()


def _sync_folder(folder: Path) -> None:
    """Make the new name survive a power cut. Windows and some file systems cannot, nor need to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
