"""Lets a command write over a file, after keeping what the file holds."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path

from game.cli.terminal.output import tell
from game.errors import InputError, naming
from game.storage.disk.locking import saves_locked
from game.storage.disk.replacing import check_replaceable, copy_whole, replacing
from game.storage.disk.trash import copy_to_trash
from game.storage.saves.read_write import is_save
from game.storage.saves.recordings import is_recording
from game.storage.saves.save_file import digest_of
from game.storage.saves.thinning import Occasion
from game.storage.saves.versions import keep_version


def write_output(path: Path, content: bytes) -> None:
    """Writing the same bytes again keeps nothing, since nothing is lost."""
    with replacing(path) as file:
        file.write(content)
        if path.is_file() and (path.stat().st_size != len(content) or path.read_bytes() != content):
            keep_old_file(path)


def keep_old_file(path: Path) -> None:
    _tell_where(path, _keep(path, copy_to_trash))


@contextmanager
def keeping_old_save(path: Path, source: Path, digest: str) -> Iterator[None]:
    """The old save becomes an earlier version. The user is told unless it is also the source.

    `digest` is the save's from when the command began. A window may have saved there since.
    """
    with saves_locked():
        has_changed = digest_of(path) != digest
        kept = _keep(path, partial(keep_version, occasion=Occasion.REPLACED))
        yield
    if kept and has_changed:
        tell(f"another program saved {path} meanwhile, and its save is kept as {kept}")
    elif path.resolve() != source.resolve():
        _tell_where(path, kept)


def _keep(path: Path, copy: Callable[[Path], Path]) -> Path | None:
    check_replaceable(path)
    if not (path.is_file() and path.stat().st_size):
        return None
    try:
        return copy(path)
    except InputError:
        # A script may run with no folder for user data that it can write to.
        besides = (path.with_name(f"{path.name}.~{number}~") for number in count(1))
        copy_whole(path, beside := next(other for other in besides if not other.exists()))
        return beside


def _tell_where(path: Path, kept: Path | None) -> None:
    """Only a terminal is told, so that a script's second run prints what its first did."""
    if kept and sys.stderr.isatty():
        tell(f"the old {path} is kept as {kept}")


def check_save_target(path: Path) -> str:
    """Refuse a bad target before the long run, and never replace a file that is not a save.

    It gives the digest that `keeping_old_save` takes.
    """
    with naming(path):
        if not path.parent.is_dir():
            raise InputError("its folder does not exist")
        check_replaceable(path)
        if path.is_file() and path.stat().st_size and (not is_save(path) or is_recording(path)):
            raise InputError("it is not a save, so it will not be replaced by one")
    return digest_of(path)
