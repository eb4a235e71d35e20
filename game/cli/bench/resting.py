"""`shapemill bench resting`: what a settled factory costs to run and to look at."""

import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Annotated

import numpy as np
from typer import Argument, Option

from game.catalog.kind import FLOORS
from game.cli.factories.running import measure, run_for
from game.cli.factories.scenes import medley
from game.cli.terminal.options import AsJson
from game.cli.terminal.output import Announce, Report, progress, show
from game.errors import InputError, naming
from game.sim.query.gather import Gatherer
from game.sim.simulation import Simulation
from game.sim.snapshot import Detail, View
from game.storage.shapez2.importing import read_blueprint
from game.world.area import Area
from game.world.layout import Layout
from game.world.rig import rig_for

SECONDS = 60
_SETTLING = 600
_TURN_SECONDS, _TRIAL_SECONDS = 5, 300
_ADDED = "handovers", "sim_cpu_seconds", "sim_wall_seconds"
_LOOKS = 200
_WIDEST = (240, 135)
"""So many tiles fill 1920×1080 at the furthest zoom at which shapes are drawn."""


def bench_resting(
    files: Annotated[list[Path], Argument(metavar="BLUEPRINT...", help="Laid side by side.")],
    buildings: Annotated[
        int, Option(min=1, max=20_000_000, help="They are repeated up to about so many.")
    ] = 1_000_000,
    as_json: AsJson = False,
) -> None:
    """Time many blueprints once they have settled, beside the same with no rest."""
    with progress() as announce:
        announce("Building", None)
        layouts = []
        for file in files:
            with naming(file):
                layouts.append(read_blueprint(file)[0])
        if not (layouts := [layout for layout in layouts if len(layout)]):
            raise InputError("there is no building to time")
        whole = medley(layouts, buildings)
        simulation = Simulation.on_rig(whole, rig_for(whole), threads=1)
        run_for(simulation, _SETTLING, False, announce, "Settling")
        waking = time_looks(simulation)
        report = {"buildings": simulation.world.count, **time_resting(simulation, announce)}
    show(report | waking, as_json)


def time_resting(simulation: Simulation, announce: Announce) -> Report:
    """The simulation is left with rest forbidden, on two threads."""
    resting, share = measure(simulation, SECONDS, False, announce), simulation.resting.share
    simulation.may_rest = False
    awake, shared = _in_turns([(simulation, 1), (simulation, 2)], SECONDS, announce)
    return {
        "resting": round(share, 4),
        "handovers_a_second": awake["handovers"] // SECONDS,
        "cpu_ms_a_second": ms_a_second(resting),
        "cpu_ms_a_second_no_rest": ms_a_second(awake),
        "cpu_ms_a_second_no_rest_two_threads": ms_a_second(shared),
        "two_thread_speedup": round(awake["sim_wall_seconds"] / shared["sim_wall_seconds"], 2),
    }


def time_trials(layout: Layout, announce: Announce) -> Report:
    """What a factory that never repeats pays for being tried, from its very first second."""
    tried, plain = (Simulation.on_rig(layout, rig_for(layout), threads=1) for _ in range(2))
    with closing(tried), closing(plain):
        plain.may_rest = False
        runs = _in_turns([(tried, 1), (plain, 1)], _TRIAL_SECONDS, announce)
    return {
        "cpu_against_no_rest": round(runs[0]["sim_cpu_seconds"] / runs[1]["sim_cpu_seconds"], 3)
    }


def _in_turns(
    runs: Sequence[tuple[Simulation, int]], seconds: int, announce: Announce
) -> list[Report]:
    """Each run has its number of threads. They take turns, so that the machine's drift cancels."""
    totals: list[Report] = [dict.fromkeys(_ADDED, 0) for _ in runs]
    for _ in range(seconds // _TURN_SECONDS):
        for (simulation, threads), total in zip(runs, totals, strict=True):
            simulation.use_threads(threads)
            turn = measure(simulation, _TURN_SECONDS, False, announce)
            total |= {name: total[name] + turn[name] for name in _ADDED}
    return totals


def time_looks(simulation: Simulation) -> Report:
    """The camera jumps to random buildings, and what it then sees is brought to the present."""
    rows, gatherer, times = simulation.world.layout().rows, Gatherer(simulation), []
    (width, height), rng = _WIDEST, np.random.default_rng(0)
    for x, y in rows[["x", "y"]][rng.integers(len(rows), size=_LOOKS)].tolist():
        simulation.advance(int(rng.integers(60)))
        area = Area(x - width // 2, y - height // 2, x + width // 2, y + height // 2)
        listed = gatherer.clusters_in(View(area, area, range(FLOORS), Detail.MIDDLE))
        began = time.perf_counter()
        simulation.catch_up(listed)
        times.append((time.perf_counter() - began) * 1000)
    return {"look_ms_p50": round(float(np.median(times)), 2), "look_ms_max": round(max(times), 2)}


def ms_a_second(measured: Report) -> float:
    return round(float(measured["sim_cpu_seconds"]) * 1000 / SECONDS, 2)
