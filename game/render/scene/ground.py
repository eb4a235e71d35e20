"""What the ground shows: the relief, the grid, the fields' shores and the presence map."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.catalog.kind import BLOCK
from game.render.art.files import COLOURS
from game.render.view.projection import overlap
from game.sim.snapshot import CELL, Presence
from game.world.area import Area

Inks = NDArray[np.uint8]

TILE_SHADE, BLOCK_SHADE, BOLD_SHADE = 24, 42, 127
"""Those of the lines between tiles, and between blocks: as they usually are, and while wanted."""
SHAPE_INK = 1
PAINT_INK = SHAPE_INK + len(COLOURS)
"""A field's ink is one of these plus a colour's number. Bare land has 0."""
GRID_FADES = (6, 30)
"""Grid lines fade in between these spacings, in pixels. """
GRID_SPACINGS = (1, 4, BLOCK, 4 * BLOCK, 16 * BLOCK)
"""In tiles."""
SHORE = 112
"""A field ends where its depth, which is blended between the cells' middles, falls to this."""


class Tilemap(NamedTuple):
    """Cells of `step` × `step` tiles that cover an area, by row and column."""

    cells: Inks
    area: Area
    step: int


NO_TILEMAP = Tilemap(np.zeros((0, 0), np.uint8), Area(0, 0, 0, 0), 1)
NO_SHORES = Tilemap(np.zeros((0, 0, 2), np.uint8), Area(0, 0, 0, 0), 1)
NO_PRESENCE = Presence(np.zeros((0, 0), CELL), Area(0, 0, 0, 0), 1)


class Ground(NamedTuple):
    """All that a back end needs to draw the ground under a draw list."""

    seed: int | None
    """That of the relief. The rig has none."""
    shores: Tilemap
    """Each cell has a depth, and the ink of the field that it is in or beside."""
    shore_opacity: float
    presence: Presence
    presence_opacity: float
    block_shade: int
    """With 0 there is no grid."""
    patterned: bool
    fading: Presence = NO_PRESENCE
    fading_opacity: float = 0
    """While one map fades into another, the fainter lies under `presence`. It is less than half
    opaque, and so marks no pixel with a level."""


def changed_between(before: Presence, now: Presence) -> Area:
    """The tiles round all cells that differ, of those that two maps of one step both have."""
    both, step = overlap(before.area, now.area), now.step
    old, new = (
        cells[(both.top - area.top) // step :, (both.left - area.left) // step :][
            : both.height // step, : both.width // step
        ].view(np.uint16)
        for cells, area, _, _ in (before, now)
    )
    differs = old != new
    if not len(rows := np.flatnonzero(differs.any(1))):
        return Area(0, 0, 0, 0)
    columns = np.flatnonzero(differs[rows].any(0)) // (CELL.itemsize // 2)
    edges = columns[0], rows[0], columns[-1] + 1, rows[-1] + 1
    return Area(*(both[side % 2] + int(edge) * step for side, edge in enumerate(edges)))
