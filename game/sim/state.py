"""A world at one tick, by place and free of the engine's indices: what a save holds."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from game.kernels import Records
from game.shapes.value import SHAPE_FIELDS
from game.world.layout import Layout
from game.world.rig import Rig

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
    timers: Records
    cargo: Records
    paint: Records = field(default_factory=lambda: np.empty(0, PAINT))
    poured: dict[str, int] = field(default_factory=dict)
    """Paint that the rig has taken, in 1/3600 L by colour letter."""
    progress: dict[str, Any] | None = None
    """The referee's state: goals and statistics."""
