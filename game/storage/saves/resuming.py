"""Takes a save on to where its player left off."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from game.campaign import games
from game.catalog.kinds import numbers_of
from game.errors import InputError
from game.sim.simulation import Simulation
from game.storage.saves.journal import Found, find_journal
from game.storage.saves.read_write import Save, read_save
from game.storage.saves.save_file import digest_of


class Resumed(NamedTuple):
    simulation: Simulation
    save: Save
    """It has the latest markers."""
    digest: str
    found: Found
    """Its entries are those that have been played."""


def resume_save(path: Path) -> Resumed:
    """Play what the journal has after the save, which is nothing unless its window crashed."""
    digest, save = digest_of(path), read_save(path)
    found = find_journal(path, digest, numbers_of(save.state.packs))
    simulation, played = games.resume(replace(save.state, past=found.past)), 0
    games.watch(simulation)
    with suppress(InputError):
        for tick, what in found.entries:
            if isinstance(what, tuple):
                save = replace(save, markers=what)
            else:
                simulation.advance(tick - simulation.tick)
                simulation.execute(what)
            played += 1
    return Resumed(simulation, save, digest, found._replace(entries=found.entries[:played]))
