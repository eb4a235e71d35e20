"""Runs a factory with no window, and shows the progress."""

from functools import partial

from game.cli.terminal.output import Announce, Report
from game.sim.measure import trial
from game.sim.measure.settling import Settling
from game.sim.simulation import Simulation


def run_for(
    simulation: Simulation, seconds: float, every_tick: bool, announce: Announce, doing: str
) -> None:
    trial.run_for(simulation, seconds, every_tick, lambda share: announce(doing, share))


def measure(
    simulation: Simulation,
    seconds: float,
    every_tick: bool,
    announce: Announce,
    stopwatch: trial.Stopwatch | None = None,
    settling: Settling | None = None,
) -> Report:
    """Run for some game time, and report what the factory made and how long that took."""
    stopwatch = stopwatch or trial.Stopwatch(simulation)
    told = partial(announce, "Running")
    cpu, wall = trial.run_for(simulation, seconds, every_tick, told, settling)
    return {
        **dict(
            zip(("delivered", "trashed", "paint", "handovers"), stopwatch.counts(), strict=True)
        ),
        "sim_cpu_seconds": round(cpu, 6),
        "sim_wall_seconds": round(wall, 6),
    }
