"""What the ground shows: the grid, the fields' colours and the presence map."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.catalog.kind import BLOCK, Family
from game.render.art.files import COLOURS, FAMILY_COLOURS, GRID, GROUND
from game.render.art.pictures import Pixels
from game.render.art.tints import WHITE, Colour, mixed
from game.world.area import Area

Inks = NDArray[np.uint8]
"""An ink is an index into `PALETTE`. Where several cover a pixel, the highest shows."""

GRID_SHADES = 128
TILE_SHADE, BLOCK_SHADE, BOLD_SHADE = 24, 42, GRID_SHADES - 1
"""Those of the lines between tiles, and between blocks: as they usually are, and while wanted."""
SHAPE_INK = GRID_SHADES
PAINT_INK = SHAPE_INK + len(COLOURS)
FAMILY_INK = PAINT_INK + len(COLOURS)
TRUNK_INK = FAMILY_INK + len(FAMILY_COLOURS)
"""A trunk's on the minimap, and after it a main's."""
GRID_FADES = (6, 30)
"""Grid lines fade in between these spacings, in pixels. """
GRID_SPACINGS = (1, 4, BLOCK, 4 * BLOCK, 16 * BLOCK)
"""In tiles."""


def _pixels(colours: list[Colour]) -> Pixels:
    return np.array([red << 16 | green << 8 | blue for red, green, blue in colours], np.uint32)


PALETTE = _pixels(
    [mixed(GROUND, GRID, shade / TILE_SHADE) for shade in range(GRID_SHADES)]
    + [mixed(GROUND, colour, 0.24) for colour in COLOURS]
    + [mixed(GROUND, colour, 0.42) for colour in COLOURS]
    + [mixed(GROUND, FAMILY_COLOURS[0], 0.62), *FAMILY_COLOURS[1:]]  # machines stand out from belts
    + [mixed(FAMILY_COLOURS[family], WHITE, 0.35) for family in (Family.TRANSPORT, Family.PAINT)]
)


class Tilemap(NamedTuple):
    """Cells of `step` × `step` tiles that cover an area, by row and column."""

    cells: Inks
    area: Area
    step: int


NO_TILEMAP = Tilemap(np.zeros((0, 0), np.uint8), Area(0, 0, 0, 0), 1)


class Ground(NamedTuple):
    """All that a back end needs to draw the ground under a draw list."""

    land: Tilemap
    """Its cells are inks."""
    presence: Tilemap
    """Its cells are those of `AreaSnapshot.presence`: 0, or one more than a family's number."""
    block_shade: int = BLOCK_SHADE
