"""`shapemill bench`: every benchmark, on the built-in scenes."""

from contextlib import closing
from typing import Annotated

import typer

from game.cli.bench_edits import time_edits
from game.cli.bench_frames import FRAMES, time_frames
from game.cli.bench_trains import time_trains
from game.cli.output import Announce, AsJson, Report, progress, show
from game.cli.run import measure, run_for
from game.cli.scenes import SCENES, pipelines, strips
from game.errors import InputError
from game.sim.simulation import Simulation
from game.storage.settings import Settings
from game.ui.opening import Opening
from game.world.layout import Layout
from game.world.rig import rig_for

_WARMUP_SECONDS = 60
_SECONDS = 20
_PIPE_LENGTHS = (10, 100, 1000)


def bench(
    context: typer.Context,
    buildings: Annotated[
        int, typer.Option(min=1, max=20_000_000, help="About how many each scene has.")
    ] = 1_000_000,
    as_json: AsJson = False,
) -> None:
    """Run every benchmark on the built-in scenes, or one of the commands below."""
    if context.invoked_subcommand and as_json:
        raise InputError(f"put --json after {context.invoked_subcommand}")
    if context.invoked_subcommand is None:
        with progress() as announce:
            report = {name: _bench_scene(name, buildings, announce) for name in SCENES}
            report["segments"] = _bench_segments(max(buildings // max(_PIPE_LENGTHS), 1), announce)
            report["frames"] = _bench_frames(buildings, announce)
            report["trains"] = time_trains(buildings // 10, buildings // 1000, announce)
        show(report, as_json)


def _bench_scene(name: str, buildings: int, announce: Announce) -> Report:
    def say(doing: str, share: float | None) -> None:
        announce(f"{name}: {doing.lower()}", share)

    say("Building", None)
    layout = SCENES[name](buildings)
    simulation = _running(layout, 1, say)
    alone = measure(simulation, _SECONDS, False, say)
    every_tick = measure(simulation, _SECONDS, True, say)
    memory = simulation.bytes_used()
    simulation.use_threads(2)
    shared = measure(simulation, _SECONDS, False, say)
    edits = time_edits(simulation, say)
    simulation.close()
    return {
        **edits,
        "handovers_a_second": alone["handovers"] // _SECONDS,
        "cpu_ms_a_second": _ms_a_second(alone["sim_cpu_seconds"]),
        "cpu_ms_a_second_two_threads": _ms_a_second(shared["sim_cpu_seconds"]),
        "cpu_ms_a_second_every_tick": _ms_a_second(every_tick["sim_cpu_seconds"]),
        "two_thread_speedup": round(alone["sim_wall_seconds"] / shared["sim_wall_seconds"], 2),
        "bytes_a_building": round(memory / len(layout), 1),
    }


def _bench_segments(count: int, announce: Announce) -> Report:
    """The same number of segments, short and long."""
    report: Report = {"count": count}
    for length in _PIPE_LENGTHS:
        with closing(_running(pipelines(count, length), 1, announce)) as simulation:
            cpu = measure(simulation, _SECONDS, False, announce)["sim_cpu_seconds"]
        report[f"cpu_ms_a_second_{length}_tiles"] = _ms_a_second(cpu)
    return report


def _bench_frames(buildings: int, announce: Announce) -> Report:
    layout = strips(buildings)
    opening = Opening(_running(layout, None, announce), "Strips")
    return time_frames(opening, layout, (1920, 1080), Settings(), FRAMES, False, announce)


def _running(layout: Layout, threads: int | None, announce: Announce) -> Simulation:
    simulation = Simulation.on_rig(layout, rig_for(layout), threads=threads)
    run_for(simulation, _WARMUP_SECONDS, False, announce, "Warming up")
    return simulation


def _ms_a_second(seconds: float) -> float:
    return round(seconds * 1000 / _SECONDS, 2)
