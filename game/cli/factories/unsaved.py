"""Tells when a command works on an older world than the game would open."""

from pathlib import Path

from game.catalog.kinds import numbers_of
from game.cli.terminal.output import tell
from game.storage.saves.journal import find_journal
from game.storage.saves.read_write import Save
from game.storage.saves.save_file import digest_of


def tell_of_unsaved_edits(path: Path, save: Save) -> None:
    """Only the window plays the journal that a crash has left."""
    if edits := len(find_journal(path, digest_of(path), numbers_of(save.state.packs)).entries):
        tell(
            f"{path}: left out the unsaved edits in its crash journal ({edits:,}). "
            "To include them, open it in the game and save"
        )
