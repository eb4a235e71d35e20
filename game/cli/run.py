"""`shapemill run`: simulates with no window, as fast as it can, and reports."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import typer
from typer import Option

from game.campaign.games import referee_of
from game.cli.factories.opening import RigOptions, open_factory
from game.cli.factories.packs import packs_named
from game.cli.factories.running import measure, run_for
from game.cli.files.overwriting import check_save_target, keeping_old_save
from game.cli.terminal.options import AsJson, Copies, File, Packs, Threads, check_seconds
from game.cli.terminal.output import Report, progress, show
from game.cli.terminal.summary import summary
from game.errors import naming
from game.sim.measure import trial
from game.sim.measure.settling import Settling
from game.sim.simulation import Simulation
from game.sim.state import State
from game.sim.tick.live import HEADWAYS, TICKS_A_SECOND
from game.storage.saves.read_write import Save, write_save


class _Count(NamedTuple):
    """All that is shown or saved, taken at the end of the counted time."""

    report: Report
    found: trial.Trial | None
    state: State | None


def _check_speed(value: int | None) -> int | None:
    if value is not None and value not in HEADWAYS:
        raise typer.BadParameter(f"{value} is not 120, 150 or 180")
    return value


def run(
    file: File,
    seconds: Annotated[float, Option(callback=check_seconds, help="Game time to count.")] = 60,
    warmup: Annotated[
        float | None,
        Option(
            callback=check_seconds,
            help="Game time to run first: for a blueprint 300, or more until it settles; else 0.",
        ),
    ] = None,
    threads: Threads = None,
    every_tick: Annotated[
        bool, Option("--every-tick", help="Advance tick by tick, as if all were in view.")
    ] = False,
    no_rest: Annotated[
        bool, Option("--no-rest", help="Tick every cluster, even those that repeat.")
    ] = False,
    save: Annotated[Path | None, Option(help="Save the world here at the end.")] = None,
    copies: Copies = 1,
    feed: Annotated[
        list[str] | None, Option(metavar="[SIDE=]CODE", help="The rig's shape. Repeatable.")
    ] = None,
    paint: Annotated[
        list[str] | None, Option(metavar="[SIDE=]COLOUR", help="The rig's paint. Repeatable.")
    ] = None,
    belt_speed: Annotated[
        int | None, Option(callback=_check_speed, help="120, 150 or 180 shapes a minute.")
    ] = None,
    packs: Packs = None,
    as_json: AsJson = False,
) -> None:
    """Simulate with no window, as fast as possible, and report."""
    digest = check_save_target(save) if save else ""
    with progress() as announce:
        announce("Building", None)
        options = RigOptions(tuple(feed or ()), tuple(paint or ()), belt_speed, packs_named(packs))
        factory = open_factory(file, copies, threads, options)
        simulation = factory.simulation
        opened, simulation.may_rest = simulation.tick, not (no_rest or every_tick)

        def count(settling: Settling) -> _Count:
            warmed = (simulation.tick - opened) / TICKS_A_SECOND
            stopwatch = trial.Stopwatch(simulation)
            counted = measure(simulation, seconds, every_tick, announce, stopwatch, settling)
            nodes, clusters = simulation.census()
            report = {
                "buildings": simulation.world.count,
                "nodes": nodes,
                "clusters": clusters,
                "tick": simulation.tick,
                "hash": simulation.hash(),
                **counted,
                "settled": settling.settled(),
                "resting": round(simulation.resting.share, 4),
                "warmup": warmed,
                "stalled": simulation.stalled(),
                "skipped": factory.skipped,
                **_goals_of(simulation),
            }
            found = None if as_json else stopwatch.trial(report["settled"])
            return _Count(report, found, simulation.state() if save else None)

        if warmup is None and factory.is_blueprint and seconds:
            warming = partial(announce, "Warming up")
            report, found, state = trial.count_when_warm(simulation, count, every_tick, warming)
        else:
            warmup = trial.WARMUPS[0] * factory.is_blueprint if warmup is None else warmup
            run_for(simulation, warmup, every_tick, announce, "Warming up")
            report, found, state = count(Settling(simulation))
        if save and state:
            announce("Saving", None)
            with naming(save), keeping_old_save(save, file, digest):
                write_save(save, replace(factory.save or Save(state), state=state, events=b""))
    if found:
        print(summary(report, found, seconds))
    else:
        show(report, as_json)


def _goals_of(simulation: Simulation) -> Report:
    """Only a campaign has the key. Commissions are not named in it."""
    standing = referee_of(simulation).standing() if simulation.ledger.referee else None
    return {"finished": list(standing.finished_at)} if standing and standing.campaign else {}
