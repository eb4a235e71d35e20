"""The file of an open factory. It is replaced only once what it holds is safe elsewhere."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from game.errors import InputError, naming
from game.storage.disk.locking import saves_locked
from game.storage.disk.replacing import check_replaceable, mode_for_copies, replacing
from game.storage.saves.journal import Journal
from game.storage.saves.read_write import Save, write_save
from game.storage.saves.shelf import delete_save, new_save_path, save_name
from game.storage.saves.thinning import Occasion, is_big_loss
from game.storage.saves.versions import keep_version, plan_of, versions_of


class Written(NamedTuple):
    path: Path
    avoided: Path | None = None
    """The file that was left alone, because something else had changed it."""


def digest_of(path: Path) -> str:
    """A digest shows changes that a file's time is too coarse for. A missing file's is empty."""
    with naming(path):
        try:
            if not path.is_file():
                return ""
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}") from None


class SaveFile:
    """Only one thread at a time may write through it."""

    def __init__(
        self, name: str, path: Path | None = None, digest: str = "", mode: int | None = None
    ) -> None:
        """Take `digest` before reading the file. With no path, the first write names a new save,
        whose permissions are `mode`."""
        self.name, self.path, self._digest, self._mode = name, path, digest, mode
        self.journal: Journal | None = None
        self._is_as_opened = True
        self._chosen: bytes | None = None
        """The bytes that the player last opened or saved, once an autosave has replaced them.

        They are empty if there was no file then, and None while no autosave has followed.
        """

    @property
    def has_chosen_save(self) -> bool:
        """Whether the player has opened or saved the file, and not only autosaves have made it."""
        return bool(self.path) and self._chosen != b""

    @property
    def mode_of_copies(self) -> int | None:
        """Every new file for this factory gets these permissions."""
        return (mode_for_copies(self.path) if self.path else None) or self._mode

    def write(
        self,
        save: Save,
        *,
        is_autosave: bool = False,
        as_copy: bool = False,
        commands: int = 0,
    ) -> Written:
        """A failure changes nothing here, so the next try goes to the same file. The save holds the
        outcome of so many `commands`, and the journal goes on from there."""
        with saves_locked():
            path, avoided, chosen = None if as_copy else self.path, None, self._chosen
            found = digest_of(path) if path else ""
            if path and found not in ("", self._digest):
                path, avoided = new_save_path(f"{save_name(path)} copy"), path
            elif path and found:
                self._keep_outgoing(path, save.state.layout.count)
            path = path or new_save_path(self.name)
            with naming(path):
                if is_autosave and chosen is None:
                    chosen = _bytes_of(path)
                is_chosen = not is_autosave or bool(avoided)
                self._replace(path, save, commands, is_chosen)
            self._chosen = None if is_chosen else chosen
            self.path, self._digest, self._is_as_opened = path, digest_of(path), False
            # Should this copy fail, the next write makes it before it replaces the save.
            with suppress(InputError):
                keep_version(path, Occasion.SAVED)
        return Written(path, avoided)

    def take_back_autosaves(self) -> None:
        """Put the file back as the player last opened or saved it. The autosaves stay a version."""
        path, chosen = self.path, self._chosen
        if not path or chosen is None:
            return
        with saves_locked():
            if digest_of(path) != self._digest:
                return
            if chosen:
                keep_version(path, Occasion.ABANDONED)
                with naming(path), replacing(path) as file:
                    file.write(chosen)
                self._digest, self._chosen = digest_of(path), None
                return
        delete_save(path)

    def _replace(self, path: Path, save: Save, commands: int, is_chosen: bool) -> None:
        mode, journal = None if path.exists() else self.mode_of_copies, self.journal
        if not journal:
            write_save(path, save, mode)
            return

        def follow(draft: Path) -> None:
            journal.follow(path, digest_of(draft), save.state.past, commands, tuple(save.markers))

        with journal.replacing_save(is_chosen):
            write_save(path, save, mode, follow)

    def _keep_outgoing(self, path: Path, buildings: int) -> None:
        with naming(path):
            check_replaceable(path)
        before, plan = plan_of(path)
        if is_big_loss(before, buildings):
            keep_version(path, Occasion.BEFORE_LOSS)
        elif self._is_as_opened:
            keep_version(path, Occasion.OPENED)
        elif plan not in [version.plan for version in versions_of(path)[:1]]:
            keep_version(path, Occasion.SAVED)


def _bytes_of(path: Path) -> bytes:
    try:
        return path.read_bytes() if path.is_file() else b""
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
