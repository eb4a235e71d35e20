"""The benchmarks' main scene: the factory with which autoplay finishes the campaign."""

from contextlib import closing
from pathlib import Path

from game.autoplay.player import Player, StuckError
from game.autoplay.playing import play
from game.campaign.games import new_game
from game.cli.bench import resting
from game.cli.bench.edits import time_edits
from game.cli.bench.frames import time_frames
from game.cli.bench.window import FULL_HD
from game.cli.factories.opening import open_factory
from game.cli.factories.running import measure, run_for
from game.cli.terminal.output import Announce, Report
from game.errors import InputError, naming
from game.sim.simulation import Simulation
from game.storage.saves.read_write import is_save
from game.storage.settings import Settings
from game.ui.factory.opening import Opening

_SEED = 1
_SETTLING = 600
"""The last of autoplay's lines is still filling for some minutes, and cannot rest until then."""


def time_endgame(save: Path | None, frames: int, announce: Announce) -> Report:
    """Without a save, it first plays the campaign."""
    with closing(_opened(save) if save else _played(announce)) as simulation:
        filling = measure(simulation, resting.SECONDS, False, announce)
        run_for(simulation, _SETTLING, False, announce, "Settling")
        report = resting.time_looks(simulation) | resting.time_resting(simulation, announce)
        simulation.may_rest = True
        run_for(simulation, resting.SECONDS, False, announce, "Settling")
        opening, layout = Opening(simulation, "Bench"), simulation.world.layout()
        return {
            "shapes_a_minute": sum(filling["delivered"].values()) * 60 // resting.SECONDS,
            "cpu_ms_a_second_at_first": resting.ms_a_second(filling),
            **report,
            "frames": time_frames(opening, layout, FULL_HD, Settings(), frames, False, announce),
            **time_edits(simulation, announce),
        }


def _opened(save: Path) -> Simulation:
    with naming(save):
        if not is_save(save):
            raise InputError("--endgame takes a save, such as `autoplay --save` writes")
    simulation = open_factory(save, threads=1).simulation
    if simulation.world.count < 2:
        with naming(save):
            raise InputError("there is no factory to time")
    return simulation


def _played(announce: Announce) -> Simulation:
    player = Player(new_game(_SEED, threads=1))
    try:
        list(play(player, beginning=lambda goal: announce(f"Playing {goal.title}", None)))
    except StuckError as error:
        raise InputError(f"autoplay is stuck at {error}") from None
    return player.simulation
