"""Takes a save on to where its player left off."""

import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from game.campaign import games
from game.catalog.kinds import numbers_of
from game.errors import InputError
from game.sim.simulation import Simulation
from game.storage.saves.journal import NOTHING_FOUND, Found, find_journal
from game.storage.saves.journal_format import Entry
from game.storage.saves.read_write import Save, read_save
from game.storage.saves.save_file import digest_of

PATIENCE = 120.0
"""Hours of play can lie between a save and an edit. The factory is run for at most so many seconds,
and the edits that are left are then made at once."""


class Resumed(NamedTuple):
    simulation: Simulation
    save: Save
    """It has the latest markers."""
    digest: str
    found: Found
    """Its entries are those that have been played, with the ticks at which they were."""


def resume_save(path: Path) -> Resumed:
    """Play what the journal has after the save, which is nothing unless its window crashed."""
    digest, save = digest_of(path), read_save(path)
    found = find_journal(path, digest, numbers_of(save.state.packs))
    if found is not NOTHING_FOUND and digest_of(path) != digest:
        found = NOTHING_FOUND  # Another window has saved meanwhile, so this may be a later world.
    simulation, played = games.resume(replace(save.state, past=found.past)), []
    games.watch(simulation)
    deadline = time.monotonic() + PATIENCE
    with suppress(InputError):
        for tick, what in found.entries:
            if isinstance(what, tuple):
                save = replace(save, markers=what)
            else:
                while simulation.tick < tick and time.monotonic() < deadline:
                    simulation.step(tick)
                simulation.execute(what)
            played.append(Entry(simulation.tick, what))
    return Resumed(simulation, save, digest, found._replace(entries=tuple(played)))
