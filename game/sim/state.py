"""A world at one tick, by place and free of the engine's indices: what a save holds."""

from dataclasses import dataclass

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
