"""Times frames over a map that is paved with full trunks."""

import math
from collections.abc import Iterator
from contextlib import closing

from game.catalog.kind import EAST, NORTH, SOUTH
from game.cli.bench.frames import time_frames
from game.cli.bench.window import FULL_HD
from game.cli.factories.running import run_for
from game.cli.terminal.output import Announce, Report
from game.sim.simulation import Simulation
from game.storage.settings import Settings
from game.ui.factory.opening import Opening
from game.world.blocks import in_block
from game.world.layout import Building, Layout
from game.world.rig import Rig

_BAND = 10
_FEEDS = ("CrCrCrCr", "SgSgSgSg", "RbRbRbRb:CyCyCyCy", "WcWcWcWc")
_SECONDS_A_BLOCK = 4
"""A winding trunk crosses two blocks for each that it advances."""


def time_trunk_frames(blocks: int, frames: int, announce: Announce) -> Report:
    announce("Building", None)
    side = max(math.isqrt(blocks) // _BAND, 1) * _BAND
    layout = Layout.of(_paving(side))
    with closing(Simulation.on_rig(layout, Rig(_FEEDS), threads=1)) as simulation:
        run_for(simulation, side * _SECONDS_A_BLOCK, False, announce, "Warming up")
        opening = Opening(simulation, "Bench")
        return time_frames(opening, layout, FULL_HD, Settings(), frames, False, announce)


def _paving(side: int) -> Iterator[Building]:
    """Of each ten rows, two wind, two part and join again, and six are straight. A raised main
    crosses them in every fifth column."""
    for y in range(0, side, _BAND):
        for x in range(0, side, 2):
            yield in_block("trunk-corner-mirrored", x, y, 0, EAST)
            yield in_block("trunk-corner", x, y + 1, 0, SOUTH)
            yield in_block("trunk-corner", x + 1, y + 1, 0, EAST)
            yield in_block("trunk-corner-mirrored", x + 1, y, 0, NORTH)
        for x in range(0, side, _BAND):
            yield in_block("trunk-splitter-mirrored", x, y + 2)
            yield in_block("trunk-corner", x, y + 3, 0, SOUTH)
            yield from (in_block("trunk", x + n, y + m) for n in range(1, 9) for m in (2, 3))
            yield in_block("trunk-corner", x + 9, y + 3)
            yield in_block("trunk-merger", x + 9, y + 2)
        yield from (in_block("trunk", x, y + m) for m in range(4, _BAND) for x in range(side))
    yield from (in_block("main", x, y, 1, SOUTH) for x in range(2, side, 5) for y in range(side))
