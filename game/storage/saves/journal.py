"""Appends each command to a file, so that a crash costs only what the disk had not yet taken.

A journal lies among the versions of its save, and is named after the digest of the very bytes that
it goes on from. A window locks its own, so one that is not locked was left by a window that ended.
"""

import os
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, NamedTuple

from game.storage.disk.locking import try_lock_readable
from game.storage.disk.replacing import sync_folder
from game.storage.saves.journal_format import (
    MAX_BYTES,
    Entry,
    PastPacker,
    packed_entry,
    unpack_journal,
)
from game.storage.saves.save_format import Marker
from game.storage.saves.versions import folder_beside
from game.world.commands import Command
from game.world.history import NO_PAST, Past

KEPT_DAYS = 30
"""A journal that goes on from no present save is deleted after so long."""
_PAUSE = 0.25
"""The disk is synced at most once in so many seconds."""
_DIGITS = 24
"""A journal's name begins with so many digits of its save's digest."""


class Found(NamedTuple):
    """What a journal on the disk holds."""

    past: Past = NO_PAST
    entries: tuple[Entry, ...] = ()
    path: Path | None = None
    """It is None unless the journal's window has ended."""


NOTHING_FOUND = Found()


def find_journal(save: Path, digest: str, known: dict[str, int]) -> Found:
    """The one with the most entries. Of a window that is still open, only the history is taken."""
    best = NOTHING_FOUND, (-1, 0.0)
    for path in folder_beside(save).glob(f"{digest[:_DIGITS]}-*.journal"):
        with suppress(OSError), path.open("rb") as file:
            has_ended, status = _has_ended(path), os.fstat(file.fileno())
            if read := unpack_journal(file.read(min(status.st_size, MAX_BYTES)), known):
                found = Found(read[0], tuple(read[1]), path) if has_ended else Found(read[0])
                rank = len(found.entries), status.st_mtime
                best = (found, rank) if rank > best[1] else best
    return best[0]


@dataclass(eq=False)
class _Sequel:
    """The journal of one save: the history that it had, and the entries that came after it."""

    folder: Path
    digest: str
    past: Past
    entries: list[tuple[int, Entry]]
    """Each has the number of commands that had been given by then."""
    recovered: int = 0
    """So many of the entries came from an earlier window, and were there when this one opened."""
    start: bytes = b""
    """The history, once it has been packed."""
    file: BinaryIO | None = None
    written: int = 0
    """So many of the entries are in that file."""
    paths: list[Path] = field(default_factory=list)
    """Its files. All but the last go once that holds every entry."""

    @property
    def is_behind(self) -> bool:
        lacks_history = bool(self.past.done or self.past.undone) and not self.paths
        return lacks_history or self.written < len(self.entries)


class Journal:
    """No thread that notes anything waits for the disk. A disk that fails is tried again."""

    def __init__(self, save: Path | None, digest: str, found: Found = NOTHING_FOUND) -> None:
        """A factory that has no file yet is journalled from its first save on."""
        self._entries = [(0, entry) for entry in found.entries]
        """Those since the last save, which its sequel shares."""
        self._sequels: list[_Sequel] = []
        self._chosen: _Sequel | None = None
        """That of the save which the player last opened or saved, and not an autosave's."""
        if save:
            folder, left = folder_beside(save), [found.path] if found.path else []
            count = len(found.entries)
            self._chosen = _Sequel(folder, digest, found.past, self._entries, count, paths=left)
            self._sequels.append(self._chosen)
        self._noted: list[tuple[int, Entry]] = []
        self._markers: tuple[Marker, ...] | None = None
        self._packer, self._disk = PastPacker(), threading.Lock()
        self._is_due, self._is_closed = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="journal", daemon=True)
        self._thread.start()

    def note_command(self, number: int, tick: int, command: Command) -> None:
        self._noted.append((number, Entry(tick, command)))
        self._is_due.set()

    def note_markers(self, markers: tuple[Marker, ...]) -> None:
        self._markers = markers
        self._noted.append((0, Entry(0, markers)))
        self._is_due.set()

    @contextmanager
    def replacing_save(self, is_chosen: bool) -> Iterator[None]:
        """Within this, `follow` is told of a save that is about to take its place. Until it has,
        the old save and the new one both have a whole journal."""
        before = list(self._sequels)
        try:
            yield
        except BaseException:
            self._drop(lambda sequel: sequel not in before)
            raise
        self._drop(lambda sequel: sequel in before)
        with self._disk:
            for sequel in self._sequels:
                self._entries, self._chosen = sequel.entries, sequel if is_chosen else self._chosen
                _expire(sequel.folder, sequel.digest)

    def follow(
        self, save: Path, digest: str, past: Past, commands: int, markers: tuple[Marker, ...]
    ) -> None:
        """Start the journal of a new save, which has these markers and the outcome of so many
        commands."""
        with self._disk:
            start = self._packer.packed(past)
            self._take_notes()
            later = [each for each in self._entries if each[0] > commands]
            if self._markers not in (None, markers):
                later.append((0, Entry(0, self._markers or ())))
            sequel = _Sequel(folder_beside(save), digest, past, later, start=start)
            self._sequels.append(sequel)
            if sequel.is_behind and not self._write(sequel):
                self._is_due.set()
            if self._is_closed.is_set():  # a rescue does not wait for a save that is under way
                _close(sequel)

    def close(self, is_abandoned: bool = False) -> None:
        """After a player has left without saving, what was done since the save is not played again.
        The save that they last opened or saved has the journal back that it had then."""
        if self._is_closed.is_set():
            return
        self._is_closed.set()
        self._is_due.set()
        self._thread.join()
        with self._disk:
            self._take_notes()
            if is_abandoned and self._chosen and self._chosen not in self._sequels:
                self._sequels.append(self._chosen)
            for sequel in self._sequels:
                if is_abandoned and len(sequel.entries) > sequel.recovered:
                    _close(sequel)
                    del sequel.entries[sequel.recovered :]
                    if not self._write(sequel) and not sequel.recovered:
                        _delete(sequel.paths)
                elif sequel.is_behind:
                    self._write(sequel)
                _close(sequel)

    def _run(self) -> None:
        while not self._is_closed.is_set():
            self._is_due.clear()
            with self._disk:
                self._take_notes()
                due = [each for each in self._sequels if each.is_behind]
                has_failed = not all([self._write(each) for each in due])  # noqa: C419
            self._is_closed.wait(_PAUSE * (8 if has_failed else 1))
            if not has_failed and not self._is_closed.is_set():
                self._is_due.wait()

    def _take_notes(self) -> None:
        taken = self._noted[:]
        del self._noted[: len(taken)]
        self._entries += taken
        for sequel in self._sequels:
            if sequel.entries is not self._entries:
                sequel.entries += taken

    def _write(self, sequel: _Sequel) -> bool:
        """After a failure the end of its file cannot be trusted, so the next try begins another."""
        is_new = not sequel.file
        try:
            file = sequel.file or self._begin(sequel)
            for _, entry in sequel.entries[sequel.written :]:
                file.write(packed_entry(entry))
            file.flush()
            os.fsync(file.fileno())
        except OSError:
            is_begun = is_new and sequel.file
            _close(sequel)
            if is_begun:
                _delete([sequel.paths.pop()])
            return False
        sequel.written = len(sequel.entries)
        if is_new:
            sync_folder(sequel.folder)
            _delete(sequel.paths[:-1])
            del sequel.paths[:-1]
        return True

    def _begin(self, sequel: _Sequel) -> BinaryIO:
        sequel.start = sequel.start or self._packer.packed(sequel.past)
        sequel.folder.mkdir(parents=True, exist_ok=True)
        path = sequel.folder / f"{sequel.digest[:_DIGITS]}-{secrets.token_hex(4)}.journal"
        file = sequel.file = open(path, "xb", opener=_privately)  # noqa: SIM115
        sequel.paths.append(path)
        with suppress(OSError):  # some file systems have no locks
            try_lock_readable(file)
        file.write(sequel.start)
        return file

    def _drop(self, is_spent: Callable[[_Sequel], bool]) -> None:
        with self._disk:
            for sequel in list(filter(is_spent, self._sequels)):
                self._sequels.remove(sequel)
                _close(sequel)
                _delete(sequel.paths)
                sequel.paths, sequel.start = [], b""


def _has_ended(path: Path) -> bool:
    """The lock is let go at once, or another reader would take this process for the journal's own.

    Where there are no locks, a crash is likelier than a second window.
    """
    with suppress(OSError), path.open("rb") as file:
        return try_lock_readable(file)
    return True


def _privately(path: str, flags: int) -> int:
    """It holds whatever the player has deleted."""
    return os.open(path, flags, 0o600)


def _close(sequel: _Sequel) -> None:
    if sequel.file:
        with suppress(OSError):
            sequel.file.close()
    sequel.file, sequel.written = None, 0


def _delete(paths: list[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()


def _expire(folder: Path, digest: str) -> None:
    for path in folder.glob("*.journal"):
        with suppress(OSError):
            is_old = path.stat().st_mtime < time.time() - KEPT_DAYS * 86_400
            if is_old and not path.name.startswith(digest[:_DIGITS]):
                path.unlink()
