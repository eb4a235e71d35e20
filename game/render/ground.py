"""The ground: one tilemap node with the grid, the fields' colours and the presence map."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.kernels import Ints, inner
from game.render.art import COLOURS, FAMILY_COLOURS, GRID, GROUND
from game.render.pictures import Pixels
from game.render.projection import Projection
from game.render.tints import Colour, mixed
from game.world.area import Area

Inks = NDArray[np.uint8]
"""Places in `PALETTE`. Where several meet, the highest shows."""

_GRID_SHADES = 32
SHAPE_INK = _GRID_SHADES
PAINT_INK = SHAPE_INK + len(COLOURS)
FAMILY_INK = PAINT_INK + len(COLOURS)
_GRID_FADES = (6, 30)
"""The spacings in pixels between which a set of lines appears. The next is four times as wide."""


def _pixels(colours: list[Colour]) -> Pixels:
    return np.array([red << 16 | green << 8 | blue for red, green, blue in colours], np.uint32)


PALETTE = _pixels(
    [mixed(GROUND, GRID, shade / (_GRID_SHADES - 1)) for shade in range(_GRID_SHADES)]
    + [mixed(GROUND, colour, 0.24) for colour in COLOURS]
    + [mixed(GROUND, colour, 0.42) for colour in COLOURS]
    + [mixed(GROUND, FAMILY_COLOURS[0], 0.62), *FAMILY_COLOURS[1:]]  # machines stand out from belts
)


class Tilemap(NamedTuple):
    """Cells of `step` × `step` tiles that cover an area, by row and column."""

    cells: Inks
    area: Area
    step: int


NO_TILEMAP = Tilemap(np.zeros((0, 0), np.uint8), Area(0, 0, 0, 0), 1)


class _Sampled(NamedTuple):
    cells: Inks
    columns: Pixels
    rows: Pixels
    """The cell under each pixel, or a number past the last."""


class Ground(NamedTuple):
    land: _Sampled
    presence: _Sampled
    grid_columns: Inks
    grid_rows: Inks
    palette: Pixels


def ground_under(projection: Projection, land: Tilemap, presence: Tilemap) -> Ground:
    """`land` holds inks, and `presence` is that of a `Still`."""
    columns, rows = projection.columns(before=1), projection.rows(before=1)

    def sampled(tilemap: Tilemap) -> _Sampled:
        cells, area, step = tilemap
        places = (columns[1:] - area.left) // step, (rows[1:] - area.top) // step
        return _Sampled(_plain(cells), places[0].astype(np.uint32), places[1].astype(np.uint32))

    lines = (_grid(tiles, projection.tile_size) for tiles in (columns, rows))
    return Ground(sampled(land), sampled(presence), next(lines), next(lines), PALETTE)


def _plain(cells: Inks) -> Inks:
    """Kernels are compiled for one kind of array."""
    return np.require(cells, np.uint8, ["C", "W"])


def _grid(tiles: Ints, tile_size: float) -> Inks:
    """The shade at each pixel but the first. A line lies where a multiple of its step begins."""
    faint, full = _GRID_FADES
    shades = np.zeros(len(tiles) - 1, np.uint8)
    power, shade = 0, 0.0
    while shade < 1:
        shade = min((tile_size * 2**power - faint) / (full - faint), 1)
        if shade > 0:
            blocks = tiles >> power
            shades[blocks[1:] != blocks[:-1]] = round(shade * (_GRID_SHADES - 1))
        power += 2
    return shades


NO_GROUND = ground_under(Projection(1, 0, 0, 0, 0), NO_TILEMAP, NO_TILEMAP)


@inner
def paint_ground(ground: Ground, top: int, rows: int, band: Pixels, at: int, pitch: int) -> None:
    """Most rows are the same as the one above, and are copied."""
    land, presence, width = ground.land, ground.presence, len(ground.grid_columns)
    above = (-1, -1, -1)
    for y in range(top, top + rows):
        line = band[at:]
        land_row = min(int(land.rows[y]), len(land.cells))
        presence_row = min(int(presence.rows[y]), len(presence.cells))
        grid = int(ground.grid_rows[y])
        if above[0] == land_row and above[1] == presence_row and above[2] == grid:
            previous = band[at - pitch :]
            for x in range(width):
                line[x] = previous[x]
        else:
            for x in range(width):
                line[x] = max(ground.grid_columns[x], grid)
            _overlay(line, land, land_row, 0)
            _overlay(line, presence, presence_row, FAMILY_INK - 1)
            for x in range(width):
                line[x] = ground.palette[line[x]]
        above, at = (land_row, presence_row, grid), at + pitch


@inner
def _overlay(line: Pixels, tilemap: _Sampled, row: int, first_ink: int) -> None:
    if row < len(tilemap.cells):
        cells, columns = tilemap.cells[row], tilemap.columns
        for x in range(len(columns)):
            if columns[x] < len(cells) and cells[columns[x]]:
                line[x] = first_ink + cells[columns[x]]
