"""Lets one process at a time change the saves. The system frees the lock of one that dies."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO

from game.errors import InputError
from game.storage.disk.folders import data_folder

PATIENCE = 60
"""A process waits this many seconds for the lock: several times what the largest save takes."""
_FAR = 2**31 - 2


@contextmanager
def saves_locked() -> Iterator[None]:
    """Where the folder cannot hold a lock, saving without one is better than not saving."""
    with ExitStack() as stack:
        with suppress(OSError):
            data_folder().mkdir(parents=True, exist_ok=True)
            file = stack.enter_context((data_folder() / "saves.lock").open("ab"))
            deadline = time.monotonic() + PATIENCE
            while not try_lock(file):
                if time.monotonic() > deadline:
                    raise InputError("another Shapemill is still busy saving")
                time.sleep(0.02)
            stack.callback(_unlock, file)
        yield


def try_lock_readable(file: BinaryIO) -> bool:
    """Lock a file until it is closed. Windows lets nobody read the byte that is locked, so that is
    one far past the end."""
    here = file.tell()
    file.seek(_FAR)
    is_locked = try_lock(file)
    file.seek(here)
    return is_locked


if sys.platform == "win32":
    import msvcrt

    def try_lock(file: BinaryIO) -> bool:
        try:
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        return True

    def _unlock(file: BinaryIO) -> None:
        msvcrt.locking(file.fileno(), msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    def try_lock(file: BinaryIO) -> bool:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def _unlock(file: BinaryIO) -> None:
        fcntl.flock(file, fcntl.LOCK_UN)
