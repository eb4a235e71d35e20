"""Saves a world after an error, when it may be unsound."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from game.campaign.games import referee_of, resume
from game.shapes.codes import by_code
from game.sim.simulation import Simulation
from game.sim.state import State
from game.storage.saves.read_write import Save, write_save
from game.storage.saves.shelf import new_save_path


class Rescued(NamedTuple):
    path: Path
    is_whole: bool
    """A save that is not whole has the buildings and the goals, but no shapes or paint."""


def rescue(
    simulation: Simulation, name: str, save_of: Callable[[State], Save], mode: int | None
) -> Rescued:
    """Write the world to a new file, so that no good save is replaced.

    The buildings alone are written first. Reading the rest runs the engine, which may fail again.
    """
    path = new_save_path(f"{name} rescued")
    write_save(path, save_of(_emptied(simulation)), mode)
    try:
        state = simulation.state()
        resume(state).close()
        write_save(path, save_of(state))
    except Exception:
        return Rescued(path, is_whole=False)
    return Rescued(path, is_whole=True)


def _emptied(simulation: Simulation) -> State:
    world, ledger = simulation.world, simulation.ledger
    return State(
        seed=world.seed,
        rig=world.rig,
        tick=simulation.tick,
        belt_speed=simulation.belt_speed,
        speed_changes=(),
        delivered=by_code(ledger.delivered),
        trashed=by_code(ledger.trashed),
        layout=world.layout(),
        goals=simulation.goals,
        upgrades=world.upgrades,
        progress=referee_of(simulation).saved(),
        packs=world.packs,
    )
