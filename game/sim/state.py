"""A world at one tick, by place and free of the engine's indices: what a save holds."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from game.catalog.pack import Pack
from game.kernels import Records
from game.shapes.value import SHAPE_FIELDS
from game.sim.tick.live import BROADCAST, GOALS
from game.world.history import NO_PAST, Past
from game.world.layout import Layout
from game.world.rig import Rig
from game.world.upgrades import NO_UPGRADES, Upgrades

TIMER = np.dtype(
    [
        ("building", np.int32),  # a row of the layout
        ("wait", np.int16),  # ticks until its period has passed
        ("turn", np.int8),  # the connector that a splitter or merger tries first
    ]
)
CARGO = np.dtype(
    [
        *SHAPE_FIELDS,
        ("building", np.int32),
        ("piece", np.int16),  # which of a machine's belt connectors; 0 on a belt
        ("travelled", np.int16),  # ticks of travel since the start of that piece
    ]
)
PAINT = np.dtype(
    [
        ("amount", np.int64),  # in 1/3600 L; a segment or tank that is empty has no row
        ("building", np.int32),
        ("joint", np.int8),  # which paint connector of a mixer or pump; else 0
        ("own", np.int8),  # 1 for the machine's own tank, 0 for the segment that begins here
        ("colour", np.int8),
    ]
)
OUTPUT = np.dtype(
    [
        ("low", np.int64),  # a signal that a gate writes; null has no row
        ("high", np.int64),
        ("building", np.int32),
        ("terminal", np.int8),  # which of its wire connectors
    ]
)
STOCK = np.dtype(
    [
        *SHAPE_FIELDS,  # for paint, 0 and its colour
        ("amount", np.int32),  # in 1/3600 L; a shape counts as 10 L
        ("building", np.int32),  # a station for shapes, or a train's depot
        ("rank", np.int8),  # among its loads
    ]
)
JOURNEY = np.dtype(
    [
        ("elapsed", np.int64),  # ticks since it left a station or came to one
        ("building", np.int32),  # its depot
        ("length", np.int32),  # of its route, in tiles
        ("stop", np.int8),
        ("status", np.int8),
    ]
)
# A corner of a train's route, and how many tiles along it that is.
CORNER = np.dtype([(name, np.int32) for name in ("building", "x", "y", "along")])
FREIGHT = np.dtype(
    [
        *SHAPE_FIELDS,  # for a packet of paint, 0 and its colour
        ("building", np.int32),  # a piece of trunk or main
        ("arm", np.int8),  # which of its connectors
        ("lane", np.int8),
        ("spot", np.int8),  # 4 × the cells from the arm's end, plus its rank in its cell
    ]
)
# Which arm one lane of a junction tries first. The first has no row.
TURN = np.dtype([("building", np.int32), ("lane", np.int8), ("turn", np.int8)])
# A slot of a dock. One that is empty and free to use has no row.
DOCKED = np.dtype(
    [
        *SHAPE_FIELDS,
        ("building", np.int32),
        ("rank", np.int8),  # counted from the next one to be taken
        ("is_full", np.int8),
        ("wait", np.int8),  # ticks until the trunk may use it
    ]
)
TABLES = {
    "timers": TIMER,
    "cargo": CARGO,
    "paint": PAINT,
    "signals": OUTPUT,
    "stock": STOCK,
    "journeys": JOURNEY,
    "corners": CORNER,
    "broadcasts": BROADCAST,
    "freight": FREIGHT,
    "turns": TURN,
    "docked": DOCKED,
}
"""The fields of a `State` that are arrays."""


@dataclass(frozen=True, eq=False)
class State:
    seed: int
    rig: Rig | None
    """A world on the rig has no terrain and no vortex."""
    tick: int
    belt_speed: int
    speed_changes: tuple[tuple[int, int], ...]
    """Those still to land: the tick and the shapes a minute."""
    delivered: dict[str, int]
    trashed: dict[str, int]
    layout: Layout
    """Every building, the vortex included."""
    timers: Records = field(default_factory=lambda: np.empty(0, TIMER))
    cargo: Records = field(default_factory=lambda: np.empty(0, CARGO))
    paint: Records = field(default_factory=lambda: np.empty(0, PAINT))
    signals: Records = field(default_factory=lambda: np.empty(0, OUTPUT))
    stock: Records = field(default_factory=lambda: np.empty(0, STOCK))
    journeys: Records = field(default_factory=lambda: np.empty(0, JOURNEY))
    corners: Records = field(default_factory=lambda: np.empty(0, CORNER))
    freight: Records = field(default_factory=lambda: np.empty(0, FREIGHT))
    turns: Records = field(default_factory=lambda: np.empty(0, TURN))
    docked: Records = field(default_factory=lambda: np.empty(0, DOCKED))
    broadcasts: Records = field(default_factory=lambda: np.empty(0, BROADCAST))
    """What is heard on the channels in this window and those to come."""
    goals: tuple[str, ...] = ("",) * GOALS
    """The codes that goal receivers give. A blank is none."""
    goal_changes: tuple[tuple[int, str], ...] = ()
    upgrades: Upgrades = NO_UPGRADES
    poured: dict[str, int] = field(default_factory=dict)
    """Paint that the rig has taken, in 1/3600 L by colour letter."""
    progress: dict[str, Any] | None = None
    """The referee's state: goals and statistics."""
    packs: tuple[Pack, ...] = ()
    """The players' packs that it was started with."""
    past: Past = NO_PAST
    """What can be undone. It is no part of the hash, and a save's journal keeps it."""
