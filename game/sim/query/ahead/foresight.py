"""Says what will come out of a building, before anything flows.

It follows what is built and set, so an answer holds until the next edit. It takes no account of
rates, of jams, of shapes that are left over from before, or of whether a train finds its way.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from game.kernels import Ints
from game.shapes.colours import LETTERS
from game.shapes.value import Shape
from game.sim.core import Core
from game.sim.query.ahead.cargoes import Cargoes
from game.sim.query.ahead.ends import End, open_ends, streams_of
from game.sim.query.ahead.streams import MORE, WIRED, Plant
from game.sim.query.ahead.walk import Walk, advance, new_walk, restart
from game.sim.trunks.arms import Trunkwork
from game.world.area import Area
from game.world.rig import Rig
from game.world.world import rig_fields

SLICE = 16_000
"""So many steps take about a millisecond."""
TO_THE_END = 1 << 62
MOST_STREAMS = 1 << 20
"""What lies further upstream than so many outlets, inlets, pipes and lanes of trunk is unknown."""


class Prospect(NamedTuple):
    """All that can come. With nothing listed and no doubt, nothing will."""

    shapes: tuple[Shape, ...] = ()
    colours: tuple[str, ...] = ()
    """The letters of paints."""
    is_wired: bool = False
    """Whether wires decide which of them come."""
    has_more: bool = False
    """Whether there may be others, too many or too far upstream to tell."""

    @property
    def is_empty(self) -> bool:
        return not (self.shapes or self.colours or self.has_more)


class Foresight:
    """Each question takes a number of `steps` at most, and is answered None if they are too few.

    The work is kept until the next edit, so asking again goes on from where it stopped.
    """

    def __init__(self, simulation: Core) -> None:
        self._simulation, self._cargoes = simulation, Cargoes(simulation)
        self._revision = -1
        self._links: Ints = np.empty(0, np.int64)
        self._walk: Walk | None = None
        self._ends: tuple[object, list[End]] = None, []
        rig = simulation.world.rig
        self._feeds = rig_fields(rig or Rig())[: 4 if rig else 0]

    def at(self, x: int, y: int, floor: int, steps: int = TO_THE_END) -> Prospect | None:
        """What the building on a tile will give, or if it gives nothing, what it will take."""
        number = self._simulation.world.number_at(x, y, floor)
        found = self.of([streams_of(self._simulation, number) if number else ()], steps)
        return found[0] if found else None

    def ends_in(
        self, area: Area, floor: int | None, steps: int = TO_THE_END
    ) -> list[tuple[End, Prospect]] | None:
        """The open ends that something will come out of. With no floor, only the wide ones."""
        if self._ends[0] != (subject := (area, floor, self._simulation.revision)):
            self._ends = subject, open_ends(self._simulation, area, floor)
        ends = self._ends[1]
        if (found := self.of([end.streams for end in ends], steps)) is None:
            return None
        return [pair for pair in zip(ends, found, strict=True) if not pair[1].is_empty]

    def of(self, groups: Sequence[Sequence[int]], steps: int = TO_THE_END) -> list[Prospect] | None:
        """What each group of streams will carry together."""
        streams = np.array([stream for group in groups for stream in group], np.int32)
        if not len(streams):
            return [Prospect()] * len(groups)
        walk, found = self._current_walk(), np.empty(len(streams), np.int32)
        if not advance(self._plant(), walk, streams, found, steps):
            return None
        rows = walk.rows[found]
        columns = (rows[name].tolist() for name in ("low", "high", "count", "doubts"))
        each = zip(*columns, strict=True)
        return [_prospect([next(each) for _ in group]) for group in groups]

    def _current_walk(self) -> Walk:
        simulation, tables = self._simulation, self._simulation.tables
        if self._walk and self._revision == simulation.revision:
            return self._walk
        self._revision, self._links = simulation.revision, self._cargoes.links()
        # A lane has two ends, and an outlet with no lane is one of a machine's few.
        streams = 8 * tables.nodes.used + 2 * tables.lanes.used + 2 * tables.joints.used
        streams += 12 * tables.runs.used + 2 * len(self._links)
        rows = min(max(1 << streams.bit_length(), 1 << 12), MOST_STREAMS)
        if self._walk and len(self._walk.rows) == rows:
            restart(self._walk)
        else:
            self._walk = new_walk(rows)
        return self._walk

    def _plant(self) -> Plant:
        world, tables = self._simulation.world, self._simulation.tables
        return Plant(
            Trunkwork(world.grid.chunks, world.buildings.rows, tables.arms.rows),
            tables.pieces.rows,
            tables.lanes.rows,
            tables.nodes.rows,
            tables.joints.rows,
            tables.segments.rows,
            tables.terminals.rows,
            tables.runs.rows,
            tables.docks.rows,
            self._feeds,
            self._links,
        )


def _prospect(rows: list[tuple[list[int], list[int], int, int]]) -> Prospect:
    loads, doubts = set[Shape](), 0
    for low, high, count, own_doubts in rows:
        loads.update(zip(low[:count], high[:count], strict=True))
        doubts |= own_doubts
    ordered = sorted(loads)
    return Prospect(
        tuple(load for load in ordered if load[0]),
        tuple(LETTERS[colour] for low, colour in ordered if not low),
        bool(doubts & WIRED),
        bool(doubts & MORE),
    )
