"""What the simulation thread hands to the main thread, which never reads live state."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.kernels import Records
from game.shapes.value import SHAPE, SHAPE_FIELDS
from game.world.area import Area
from game.world.layout import NO_BUILDINGS, Layout

ITEM = np.dtype(
    [
        *SHAPE_FIELDS,
        ("x", np.float32),  # its centre, in tiles from the top left corner of the view's area
        ("y", np.float32),
        ("rise", np.float32),  # 0 on a belt, 1 at the top of a throw
        ("floor", np.int8),
        ("is_worked", np.bool_),  # an open machine has taken it in, and `Snapshot.work` has it too
    ],
    align=True,
)
_BUILDING = [
    ("x", np.int32),  # its origin tile, counted from the top left corner of the view's area
    ("y", np.int32),
    ("floor", np.int8),
    ("rotation", np.int8),
    ("kind", np.int16),
]
MACHINE = np.dtype(
    [
        *_BUILDING,
        ("phase", np.float32),  # runs from 0 to 1 over each period, and rests at 1
        ("cluster", np.int32),
        ("stall", np.int8),
        ("order", np.int64),  # within a cluster, lower runs first
    ],
    align=True,
)
TAKEN, MADE, LEAVING, HELD = 0, 2, 4, 5
"""An open machine's shapes: two from its inlets, their two results, and the result before them."""
DONE = 0.7
"""An open machine's parts have this phase when it fires. They come to rest as the result leaves."""
WORK = np.dtype(
    [
        *_BUILDING,
        ("low", np.int64, (HELD,)),  # 0 where it has no such shape
        ("high", np.uint32, (HELD,)),
        ("come", np.float32, (2,)),  # for each inlet, from 0 at the edge to 1 at the tile's centre
        ("progress", np.float32),  # runs from 0 to 1, at which the machine fires if it has room
        ("gone", np.float32),  # of the shape that is leaving, from 0 at the centre to 1 at the edge
        ("phase", np.float32),  # of its parts
    ],
    align=True,
)
PANES = 3
"""The most places at which one building shows paint.

A pipe or tank has one, for its segment. A machine that doses shapes has one for its own tank and
one for its segment. A well, mixer or pump has one for each connector, intakes first.
"""
# A pipe or tank gives its segment's figures. A machine gives its own tank's: the outlet's, if any.
PAINT = np.dtype(
    [
        *_BUILDING,
        ("level", np.float32),  # from 0 to 1
        ("litres", np.float32),  # for a pipe or tank, its own share by volume
        ("flow", np.float32),  # litres a minute, in the last window
        ("fills", np.float32, (PANES,)),  # how full each pane looks; undefined past its last
        ("colours", np.int8, (PANES,)),
        ("colour", np.int8),  # means nothing while both level and flow are 0
    ],
    align=True,
)
SIGNAL = np.dtype(
    [
        *_BUILDING,
        # A signal for each terminal: a wire has one, a bridge has one for west to east and one for
        # north to south, and the rest have one for each wire connector. Undefined past its last.
        ("low", np.int64, (4,)),
        ("high", np.int64, (4,)),
    ],
    align=True,
)
# Shapes or paint in bulk. `low` is 0 for paint, whose colour is in `high`.
_LOAD = [*SHAPE_FIELDS, ("fill", np.float32)]  # from 0, when the rest means nothing, to 1
STATION = np.dtype([*_BUILDING, *_LOAD], align=True)
CAR = np.dtype(
    [
        *_LOAD,
        ("x", np.float32),  # its centre, in tiles from the top left corner of the view's area
        ("y", np.float32),
        ("heading", np.float32),  # radians clockwise from east; an engine's nose points this way
        ("floor", np.int8),
        ("engine", np.bool_),  # a train has one at each end, and each car is a tile long
    ],
    align=True,
)
TRAIN = np.dtype(
    [
        ("x", np.float64),  # its middle, in tiles from the world's origin
        ("y", np.float64),
        ("depot_x", np.int32),  # these three name it
        ("depot_y", np.int32),
        ("floor", np.int8),
        ("status", np.int8),  # a `Journey`
    ],
    align=True,
)
# A shape on a trunk, or a packet of paint, for which `low` is 0 and the colour is in `high`.
CARRIED = np.dtype(
    [
        *SHAPE_FIELDS,
        ("piece", np.int32),  # among `AreaSnapshot.blocks`
        ("along", np.float32),  # from 0 at the start of its arm to 1 at the end
        ("arm", np.int8),
        ("lane", np.int8),
    ],
    align=True,
)
MOST_ARMS, SAMPLES = 4, 4
DOCKED, OPEN = 1, 1 << MOST_ARMS
"""Shifted by an arm's index, these are bits of `AreaSnapshot.ends`: a port or a station faces the
arm, or nothing does."""


class Passage(IntEnum):
    """How cargo passes along an arm of a trunk."""

    EMPTY = 0
    MOVING = 1
    JAMMED = 2
    DEAD_END = 3  # the jam begins here


class Traffic(NamedTuple):
    """What trunks show from afar. It is made anew after each stride, and never changes."""

    passages: NDArray[np.int8]
    """[piece, arm]"""
    runs: NDArray[np.int32]
    """[piece, arm]: its row of `loads`."""
    loads: Records
    """[run, sample]: different things that it carries, with the first repeated if they are few."""


NO_TRAFFIC = Traffic(
    np.zeros((0, MOST_ARMS), np.int8),
    np.zeros((0, MOST_ARMS), np.int32),
    np.zeros((0, SAMPLES), SHAPE),
)


class Figure(IntEnum):
    """What a cell of the presence map shows."""

    NOTHING = 0
    BELT = 1
    PIPE = 2
    WIRE = 3
    RAIL = 4
    MACHINE = 5  # one for each `Family`


class Motion(IntEnum):
    IDLE = 0
    MOVING = 1
    STUCK = 2


CELL_PHASES, PULSE_PHASES = 16, 64
"""A phase grows by the first across one cell downstream, and wraps round at the second."""
NO_COLOUR = -1
CELL = np.dtype(
    [
        ("figure", np.int8),
        ("motion", np.int8),
        ("colour", np.int8),  # of what it carries or makes
        # A line has a bit for each side by which it comes, and four more for those by which it
        # goes. A machine has a bit for each side on which it carries on in the next cell.
        ("ways", np.uint8),
        ("phase", np.uint8),
        ("is_dim", np.bool_),  # it is on another floor than the player's
    ]
)


class Presence(NamedTuple):
    """The factory from afar, in cells of `step` × `step` tiles. It never changes."""

    cells: Records
    """[row, column]"""
    area: Area
    step: int
    stations: Layout = NO_BUILDINGS
    """All that the world has."""


class Journey(IntEnum):
    STARTING = 0  # it is about to look for a route
    TRAVELLING = 1
    AT_STATION = 2
    NO_STOPS = 3
    NO_ROUTE = 4


class Detail(IntEnum):
    NEAR = 0
    MIDDLE = 1
    FAR = 2


class Above(IntEnum):
    """What a view has of the floor above its highest."""

    NOTHING = 0
    BUILDINGS = 1
    ITEMS = 2  # and buildings


class Stall(IntEnum):
    NONE = 0
    NO_INPUT = 1
    BLOCKED = 2
    NOTHING_TO_GIVE = 3
    NO_PAINT = 4
    OTHER_COLOUR = 5
    SHUT = 6


STALL_REASONS = {
    Stall.NO_INPUT: "no input",
    Stall.BLOCKED: "output blocked",
    Stall.NOTHING_TO_GIVE: "nothing to give",
    Stall.NO_PAINT: "no paint",
    Stall.OTHER_COLOUR: "another colour in the pipe",
    Stall.SHUT: "shut by its wire",
}


class View(NamedTuple):
    """What the main thread wants to see."""

    area: Area
    """The tiles on screen, whose items and machines are gathered."""
    still_area: Area
    """The tiles whose buildings are wanted. They are gathered anew only after a change."""
    floors: range
    """The mine is never in view with any other."""
    detail: Detail
    step: int = 1
    """The tiles along one side of a presence cell: a power of two that divides the edges of
    `still_area`."""
    lowest_moving: int = 0
    """Items and machines on floors below this one are too faint to see, and are not gathered."""
    patience: int = 0
    """Items and machines gathered less than this many ticks ago will do, from the area or more."""
    above: Above = Above.NOTHING
    blends: bool = False
    """The presence map is wanted though the detail is not far, as the one fades into the other."""


@dataclass(frozen=True, eq=False)
class AreaSnapshot:
    """The buildings of an area. It never changes, so it may be kept."""

    area: Area
    floors: range
    revision: int
    """Counts the world's edits."""
    buildings: Layout
    """Those with a tile in the area on one of the floors, once each. Empty at far detail."""
    blocks: Layout = NO_BUILDINGS
    """Those that fill a block in the area or beside it, on every level and at every detail.
    From afar there may be more."""
    ends: NDArray[np.uint8] = field(default_factory=lambda: np.empty(0, np.uint8))
    """For each of the blocks, `DOCKED` and `OPEN` bits."""
    overhead: Layout | None = None
    """Those that stand on the floor above, if the view asked for them."""


@dataclass
class Snapshot:
    """One frame's view of the world. Its arrays are reused two exchanges later."""

    view: View
    """As asked for, except that with `patience` its area may be larger."""
    still: AreaSnapshot
    time: float = 0.0
    """In ticks, with the fraction that makes motion smooth."""
    belt_travel: float = 0.0
    """How far a belt's surface has moved, in tiles, modulo 1."""
    items: Records = field(default_factory=lambda: np.empty(0, ITEM))
    """Empty at far detail."""
    machines: Records = field(default_factory=lambda: np.empty(0, MACHINE))
    """Extractors, machines, splitters, mergers, wells, mixers and pumps. Empty at far detail."""
    paint: Records = field(default_factory=lambda: np.empty(0, PAINT))
    """Every building with a paint connector. Empty at far detail."""
    signals: Records = field(default_factory=lambda: np.empty(0, SIGNAL))
    """Every building with a wire connector. Empty at far detail."""
    stations: Records = field(default_factory=lambda: np.empty(0, STATION))
    """Those with a hold. One for pipes is a tank. Empty at far detail."""
    cars: Records = field(default_factory=lambda: np.empty(0, CAR))
    """Empty at far detail."""
    trains: Records = field(default_factory=lambda: np.empty(0, TRAIN))
    """Every train in the world."""
    edits: tuple[tuple[int, Area], ...] = ()
    """The latest edits: the revision that each made and the area that it touched."""
    deliveries: int = 0
    """How many shapes the vortex or the rig has taken since the factory was opened."""
    buildings: int = 0
    game_speed: float = 1.0
    """Game time per wall time, as measured over the last second."""
    overloaded: bool = False
    step_ms: float = 0.0
    """The wall time of the simulation thread's latest step."""
    carried: Records = field(default_factory=lambda: np.empty(0, CARRIED))
    """Empty at far detail."""
    traffic: Traffic = NO_TRAFFIC
    trunk_travel: float = 0.0
    """How far a trunk's cargo has moved, in blocks, modulo 1."""
    work: Records = field(default_factory=lambda: np.empty(0, WORK))
    """Every open machine. Empty but at near detail."""
    presence: Presence | None = None
    """At far detail, or if the view `blends`. The mine has none."""
