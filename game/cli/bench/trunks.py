"""`shapemill bench trunks`: what full trunks cost to run, and a long one to lay."""

import time
from contextlib import closing
from statistics import median
from typing import Annotated

from typer import Option

from game.catalog.kind import BLOCK, NORTH, SOUTH
from game.cli.factories.running import measure, run_for
from game.cli.terminal.options import AsJson
from game.cli.terminal.output import Announce, Report, progress, show
from game.planning.building import lay
from game.planning.tools import Drag, Tool
from game.planning.trunks.laying import LONGEST_TRUNK
from game.sim.simulation import Simulation
from game.world.blocks import in_block, port
from game.world.commands import Build, Undo
from game.world.layout import Building, Layout
from game.world.rig import Rig

_SECONDS = 60
_BETWEEN_JUNCTIONS = 100
_SECONDS_A_BLOCK = 2
_DRAGGED, _DRAGS = 500, 9
_BETWEEN_OBSTACLES = 25


def bench_trunks(
    blocks: Annotated[int, Option(min=200, max=1_000_000, help="How many to run.")] = 10_000,
    as_json: AsJson = False,
) -> None:
    """Time full trunks with a junction in every hundred blocks, and a drag of 500 blocks."""
    with progress() as announce:
        report = time_trunks(blocks, announce)
    show(report, as_json)


def time_trunks(blocks: int, announce: Announce) -> Report:
    return {
        "running": _time_running(blocks, announce),
        "drag_in_the_open": _time_drag([], announce),
        "drag_through_a_factory": _time_drag(_obstacles(), announce),
    }


def full_trunks(blocks: int) -> Layout:
    """Lines that the rig feeds and empties. Each has a merger, and later a splitter."""
    pieces = []
    for y in range(max(blocks // (2 * _BETWEEN_JUNCTIONS), 1)):
        kinds = ["trunk"] * (2 * _BETWEEN_JUNCTIONS)
        kinds[1], kinds[-2] = "trunk-merger", "trunk-splitter"
        pieces += [in_block(kind, x, 2 * y) for x, kind in enumerate(kinds)]
    return Layout.of(pieces)


def _time_running(blocks: int, announce: Announce) -> Report:
    announce("Building", None)
    layout = full_trunks(blocks)
    with closing(Simulation.on_rig(layout, Rig(), threads=1)) as simulation:
        filling = 2 * _BETWEEN_JUNCTIONS * _SECONDS_A_BLOCK + _SECONDS
        run_for(simulation, filling, False, announce, "Filling")
        before = simulation.ledger.delivered.total()
        cpu = measure(simulation, _SECONDS, False, announce)["sim_cpu_seconds"]
        delivered = simulation.ledger.delivered.total() - before
    return {
        "blocks": len(layout),
        "junctions": len(layout) // _BETWEEN_JUNCTIONS,
        "shapes_a_minute": delivered * 60 // _SECONDS,
        "cpu_ms_a_second": round(cpu * 1000 / _SECONDS, 2),
    }


def _obstacles() -> list[Building]:
    """A building to rise over and a port to join, in turn."""
    found = []
    for x in range(_BETWEEN_OBSTACLES, _DRAGGED, _BETWEEN_OBSTACLES):
        found += [Building("belt", x * BLOCK, 20 * BLOCK)]
        found += (
            port("catcher", x - 10, 21, SOUTH) if x % 2 else port("launcher", x - 10, 21, NORTH)
        )
    return found


def _time_drag(standing: list[Building], announce: Announce) -> Report:
    """The time is for planning the drag and running its command."""
    announce("Dragging", None)
    drag = Drag.at((0, 20 * BLOCK), 0)._replace(reach=LONGEST_TRUNK, grain=BLOCK)
    drag, times = drag.to(((_DRAGGED - 1) * BLOCK, 20 * BLOCK), 0), []
    with closing(Simulation.new(1, threads=1)) as simulation:
        simulation.execute(Build(Layout.of(standing)))
        for _ in range(_DRAGS):
            began = time.process_time()
            placed = lay(Tool("trunk"), drag, simulation).placed
            times.append((time.process_time() - began) * 1000)
            simulation.execute(Undo())
    return {"blocks": len(placed), "cpu_ms": round(median(times), 1)}
