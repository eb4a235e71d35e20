"""`shapemill bench edits`: times edits in a running factory, from command to rebuilt simulation."""

import time

import numpy as np

from game.catalog.tables import TRAITS
from game.cli.factories.opening import open_factory
from game.cli.factories.running import run_for
from game.cli.factories.scenes import copies_of
from game.cli.terminal.options import AsJson, Copies, File, Threads
from game.cli.terminal.output import Announce, Report, progress, show
from game.errors import InputError, naming
from game.sim.simulation import Simulation
from game.world.commands import Build, Command, Outcome, Remove, Undo
from game.world.layout import Layout

WARMUP_SECONDS = 60
_SINGLE_EDITS = 500
_PASTED = 10_000
_PASTES = 5


def bench_edits(
    file: File, copies: Copies = 1, threads: Threads = None, as_json: AsJson = False
) -> None:
    """Time removing and replacing single buildings, and pasting, deleting and undoing 10,000."""
    with progress() as announce:
        announce("Building", None)
        simulation = open_factory(file, copies, threads).simulation
        run_for(simulation, WARMUP_SECONDS, False, announce, "Warming up")
        with naming(file):
            report = time_edits(simulation, announce)
    show(report, as_json)


def time_edits(simulation: Simulation, announce: Announce) -> Report:
    """A tick passes between edits. Nothing is in view, so each edit pays for catching up."""
    layout = simulation.world.layout()
    layout = layout.where(TRAITS["fixed"][layout.rows["kind"]] == 0)
    if not len(layout):
        raise InputError("there is no building to edit")
    nodes, clusters = simulation.census()
    singles = []
    for done, row in enumerate(np.random.default_rng(0).integers(len(layout), size=_SINGLE_EDITS)):
        announce("Editing", done / _SINGLE_EDITS)
        one = layout.where(np.array([row]))
        singles += [_timed(simulation, Remove(one))[0], _timed(simulation, Build(one))[0]]
    block = _block(layout)
    simulation.execute(Remove(block))
    pastes, undos, deletes = [], [], []
    for _ in range(_PASTES):
        milliseconds, outcome = _timed(simulation, Build(block))
        pastes.append(milliseconds)
        undos.append(_timed(simulation, Undo())[0])
        simulation.execute(Build(block))
        deletes.append(_timed(simulation, Remove(block))[0])
    return {
        "buildings": len(layout),
        "nodes": nodes,
        "clusters": clusters,
        "edit_ms_p50": round(float(np.percentile(singles, 50)), 3),
        "edit_ms_p99": round(float(np.percentile(singles, 99)), 3),
        "edit_ms_max": round(max(singles), 3),
        "pasted": len(outcome.placed),
        "paste_ms": round(float(np.median(pastes)), 3),
        "delete_ms": round(float(np.median(deletes)), 3),
        "undo_ms": round(float(np.median(undos)), 3),
    }


def _block(layout: Layout) -> Layout:
    """The buildings in the middle of a large factory, or copies of a small one."""
    if len(layout) < _PASTED:
        return copies_of(layout, -(-_PASTED // len(layout))).where(np.arange(_PASTED))
    x, y = layout.rows["x"], layout.rows["y"]
    distance = np.maximum(np.abs(x - np.median(x)), np.abs(y - np.median(y)))
    return layout.where(np.argsort(distance, kind="stable")[:_PASTED])


def _timed(simulation: Simulation, command: Command) -> tuple[float, Outcome]:
    simulation.advance(1)
    began = time.perf_counter()
    outcome = simulation.execute(command)
    return (time.perf_counter() - began) * 1000, outcome
