"""`shapemill bench`: every benchmark, on the built-in scenes."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from game.cli.bench import resting
from game.cli.bench.edits import time_edits
from game.cli.bench.endgame import time_endgame
from game.cli.bench.frames import FRAMES, time_frames
from game.cli.bench.fresh import time_saving, time_start
from game.cli.bench.trains import time_trains
from game.cli.bench.trunk_frames import time_trunk_frames
from game.cli.bench.trunks import time_trunks
from game.cli.bench.window import FULL_HD
from game.cli.factories.running import measure, run_for
from game.cli.factories.scenes import SCENES, pipelines
from game.cli.terminal.options import MAX_BUILDINGS
from game.cli.terminal.output import Announce, Report, progress, show
from game.errors import InputError
from game.sim.simulation import Simulation
from game.storage.settings import Settings
from game.ui.factory.opening import Opening
from game.world.layout import Layout
from game.world.rig import rig_for

_SECONDS, _SETTLING = 20, 150
_PIPE_LENGTHS = (10, 100, 1000)
_FLOWN_OVER = ("mixed", "mesh")
_LARGER = 10


def run_suite(only: Sequence[str], buildings: int, endgame: Path | None, as_json: bool) -> None:
    if unknown := [name for name in only if name not in PARTS]:
        raise InputError(f"--only: {unknown[0]!r} is none of {', '.join(PARTS)}")
    parts = PARTS | {"endgame": partial(_bench_endgame, endgame)}
    with progress() as announce:
        report = {name: parts[name](buildings, _naming(name, announce)) for name in only or PARTS}
    show(report, as_json)


def _naming(part: str, announce: Announce) -> Announce:
    return lambda doing, share: announce(f"{part}: {doing.lower()}", share)


def _bench_endgame(save: Path | None, _buildings: int, announce: Announce) -> Report:
    return time_endgame(save, FRAMES, announce)


def _bench_scene(name: str, buildings: int, announce: Announce, speed: float = 1) -> Report:
    layout, simulation = _running(SCENES[name], buildings, announce)
    with closing(simulation):
        report = _time_running(simulation, announce) | time_saving(simulation, announce)
        # Opening a game wakes the whole factory, so it settles after that.
        opening, simulation.may_rest = Opening(simulation, "Bench"), True
        run_for(simulation, _SETTLING, False, announce, "Settling")
        if name in _FLOWN_OVER:
            report["frames"] = time_frames(
                opening, layout, FULL_HD, Settings(), FRAMES, False, announce, speed=speed
            )
        return report | time_edits(simulation, announce)


def _bench_restless(buildings: int, announce: Announce) -> Report:
    report = _bench_scene("restless", buildings, announce)
    return report | resting.time_trials(SCENES["restless"](buildings), announce)


def _bench_scale(buildings: int, announce: Announce) -> Report:
    """The mixed scene, ten times as large and flown over at ten times the speed."""
    return _bench_scene("mixed", min(buildings * _LARGER, MAX_BUILDINGS), announce, _LARGER)


def _bench_segments(buildings: int, announce: Announce) -> Report:
    """The same number of segments, short and long."""
    count = max(buildings // max(_PIPE_LENGTHS), 1)
    report: Report = {"count": count}
    for length in _PIPE_LENGTHS:
        _, simulation = _running(partial(pipelines, count), length, announce)
        with closing(simulation):
            simulation.may_rest = False
            cpu = measure(simulation, _SECONDS, False, announce)["sim_cpu_seconds"]
        report[f"cpu_ms_a_second_{length}_tiles"] = _ms_a_second(cpu)
    return report


def _running(
    scene: Callable[[int], Layout], size: int, announce: Announce
) -> tuple[Layout, Simulation]:
    announce("Building", None)
    layout = scene(size)
    simulation = Simulation.on_rig(layout, rig_for(layout), threads=1)
    run_for(simulation, _SETTLING, False, announce, "Warming up")
    return layout, simulation


def _time_running(simulation: Simulation, announce: Announce) -> Report:
    report = resting.time_looks(simulation) | resting.time_resting(simulation, announce)
    count, memory = simulation.world.count, simulation.bytes_used()
    simulation.use_threads(1)
    every_tick = measure(simulation, _SECONDS, True, announce)
    simulation.use_threads(2)
    return report | {
        "nodes_a_building": round(simulation.census()[0] / count, 3),
        "handovers_a_building_a_second": round(report["handovers_a_second"] / count, 3),
        "cpu_ms_a_second_every_tick": _ms_a_second(every_tick["sim_cpu_seconds"]),
        "bytes_a_building": round(memory / count, 1),
    }


def _ms_a_second(seconds: float) -> float:
    return round(seconds * 1000 / _SECONDS, 2)


PARTS: dict[str, Callable[[int, Announce], Report]] = {
    "endgame": partial(_bench_endgame, None),
    **{name: partial(_bench_scene, name) for name in SCENES},
    "restless": _bench_restless,
    "scale": _bench_scale,
    "segments": _bench_segments,
    "trains": lambda buildings, say: time_trains(buildings // 10, buildings // 1000, say),
    "trunks": lambda buildings, say: time_trunks(buildings // 100, say),
    "trunk-frames": lambda buildings, say: time_trunk_frames(buildings // 100, FRAMES, say),
    "start": lambda _, announce: time_start(announce),
}
