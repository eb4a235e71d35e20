"""Appends each command to a file, so that a crash costs only what the disk had not yet taken.

A journal lies among the versions of its save, and is named after the digest of the very bytes that
it goes on from. A window locks its own, so one that is not locked was left by a window that ended.
"""

import os
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, NamedTuple

from game.storage.disk.locking import try_lock_readable
from game.storage.disk.replacing import sync_folder
from game.storage.saves.journal_format import Entry, PastPacker, packed_entry, read_entries
from game.storage.saves.save_format import Marker
from game.storage.saves.versions import folder_beside
from game.world.commands import Command
from game.world.history import NO_PAST, Past

KEPT_DAYS = 30
"""A journal that goes on from no present save is deleted after so long."""
_PAUSE = 0.25
"""The disk is synced at most once in so many seconds."""
_DIGITS = 24


class Found(NamedTuple):
    past: Past = NO_PAST
    entries: tuple[Entry, ...] = ()
    path: Path | None = None
    """It is None unless the journal's window has ended."""


NOTHING_FOUND = Found()


def find_journal(save: Path, digest: str, known: dict[str, int]) -> Found:
    """The one with most to tell. Of a window that is still open, only the history is taken."""
    best = NOTHING_FOUND, (-1, 0.0)
    for path in folder_beside(save).glob(f"{digest[:_DIGITS]}-*.journal"):
        with suppress(OSError), path.open("rb") as file:
            has_ended = _has_ended(file)
            if read := read_entries(file.read(), known):
                found = Found(read[0], tuple(read[1]), path) if has_ended else Found(read[0])
                rank = len(found.entries), path.stat().st_mtime
                best = (found, rank) if rank > best[1] else best
    return best[0]


@dataclass(eq=False)
class _Sequel:
    """What goes on from one save."""

    folder: Path
    digest: str
    past: Past
    entries: list[tuple[int, Entry]]
    """Each has the number of commands that had been given by then."""
    start: bytes = b""
    file: BinaryIO | None = None
    written: int = 0
    paths: list[Path] = field(default_factory=list)
    """Its files. All but the last go once that holds every entry."""


class Journal:
    """No thread that notes anything waits for the disk. A disk that fails is tried again."""

    def __init__(self, save: Path | None, digest: str, found: Found = NOTHING_FOUND) -> None:
        """A factory that has no file yet is journalled from its first save on."""
        self._entries = [(0, entry) for entry in found.entries]
        self._sequels: list[_Sequel] = []
        if save:
            left = [found.path] if found.path else []
            sequel = _Sequel(folder_beside(save), digest, found.past, self._entries, paths=left)
            self._sequels.append(sequel)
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
    def replacing_save(self) -> Iterator[None]:
        """Within this, `follow` is told of a save that is about to take its place. Until it has,
        the old save and the new one both have a whole journal."""
        before = list(self._sequels)
        try:
            yield
        except BaseException:
            self._drop([each for each in self._sequels if each not in before])
            raise
        self._drop(before)
        with self._disk:
            for sequel in self._sequels:
                self._entries = sequel.entries
                _expire(sequel.folder, sequel.digest)

    def follow(
        self, save: Path, digest: str, past: Past, commands: int, markers: tuple[Marker, ...]
    ) -> None:
        """The save has the markers given, and the outcome of so many commands."""
        with self._disk:
            start = self._packer.packed(past)
            self._take_notes()
            later = [each for each in self._entries if each[0] > commands]
            if self._markers not in (None, markers):
                later.append((0, Entry(0, self._markers or ())))
            self._sequels.append(sequel := _Sequel(folder_beside(save), digest, past, later, start))
            if later or past.done or past.undone:
                self._write(sequel)

    def close(self, keeps_entries: bool = True) -> None:
        """Unless it `keeps_entries`, the save will open as it is, with its undo history."""
        self._is_closed.set()
        self._is_due.set()
        self._thread.join()
        with self._disk:
            self._take_notes()
            for sequel in self._sequels:
                if not keeps_entries and sequel.entries:
                    _close(sequel)
                    sequel.entries = []
                    if not self._write(sequel):
                        _delete(sequel.paths)
                elif sequel.written < len(sequel.entries):
                    self._write(sequel)
                _close(sequel)
            self._sequels.clear()

    def _run(self) -> None:
        while not self._is_closed.is_set():
            self._is_due.clear()
            with self._disk:
                self._take_notes()
                due = [each for each in self._sequels if each.written < len(each.entries)]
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

    def _drop(self, sequels: list[_Sequel]) -> None:
        with self._disk:
            for sequel in sequels:
                self._sequels.remove(sequel)
                _close(sequel)
                _delete(sequel.paths)


def _has_ended(file: BinaryIO) -> bool:
    """Where there are no locks, a crash is likelier than a second window."""
    try:
        return try_lock_readable(file)
    except OSError:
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
