"""Paints the ground's tilemaps and grid into rows of pixels."""

from typing import NamedTuple

import numpy as np

from game.catalog.kind import BLOCK
from game.kernels import inner, kernel
from game.render.art.pictures import Pixels
from game.render.pixels.vectors import ONE
from game.render.scene.ground import (
    FAMILY_INK,
    GRID_FADES,
    GRID_SPACINGS,
    NO_TILEMAP,
    PALETTE,
    TILE_SHADE,
    Ground,
    Inks,
)
from game.render.view.projection import Projection


class _Sampled(NamedTuple):
    cells: Inks
    columns: Pixels
    rows: Pixels
    """These give the cell under each pixel, or a number past the last cell where there is none."""


class SampledGround(NamedTuple):
    land: _Sampled
    presence: _Sampled
    grid_columns: Inks
    grid_rows: Inks
    palette: Pixels


def sample_ground(projection: Projection, tilemaps: Ground) -> SampledGround:
    """Finds the cells and the grid's shade for each column and each row of pixels."""
    land, presence, bold = tilemaps
    zoom, x, y, width, height = projection
    columns, rows = np.empty((2, width), np.uint32), np.empty((2, height), np.uint32)
    ground = SampledGround(
        _Sampled(_contiguous(land.cells), columns[0], rows[0]),
        _Sampled(_contiguous(presence.cells), columns[1], rows[1]),
        np.empty(width, np.uint8),
        np.empty(height, np.uint8),
        PALETTE,
    )
    steps = land.step, presence.step
    _sample_axis(
        zoom, x, (land.area.left, presence.area.left), steps, bold, columns, ground.grid_columns
    )
    _sample_axis(zoom, y, (land.area.top, presence.area.top), steps, bold, rows, ground.grid_rows)
    return ground


def _contiguous(cells: Inks) -> Inks:
    """A strided or read-only array would make the kernels compile again."""
    return np.require(cells, np.uint8, ["C", "W"])


@kernel
def _sample_axis(
    zoom: int,
    offset: int,
    edges: tuple[int, ...],
    steps: tuple[int, ...],
    block_shade: int,
    cells: Pixels,
    grid: Inks,
) -> None:
    """For each pixel along one axis, find the cell of each tilemap and the grid's shade."""
    before, cell = (-1 - offset) // zoom, (0, 0)
    for pixel in range(len(grid)):
        tile = ((pixel + 1) * ONE - 1 - offset) // zoom
        if tile != before or not pixel:
            cell = (tile - edges[0]) // steps[0], (tile - edges[1]) // steps[1]
        cells[0, pixel], cells[1, pixel] = cell
        grid[pixel], before = _grid_shade(before, tile, zoom / ONE, block_shade), tile


@inner
def _grid_shade(before: int, tile: int, tile_size: float, block_shade: int) -> int:
    """The shade of the grid line between two tiles, which is the strongest grid's through it."""
    (faint, full), shade = GRID_FADES, 0.0
    for spacing in GRID_SPACINGS:
        if before // spacing == tile // spacing:
            break
        strength = min(max((tile_size * spacing - faint) / (full - faint), 0), 1)
        shade = max(shade, strength * (block_shade if spacing == BLOCK else TILE_SHADE))
    return round(shade)


_UNSAMPLED = _Sampled(NO_TILEMAP.cells, PALETTE[:0], PALETTE[:0])
NO_GROUND = SampledGround(
    _UNSAMPLED, _UNSAMPLED, np.empty(0, np.uint8), np.empty(0, np.uint8), PALETTE
)


@inner
def paint_ground(
    ground: SampledGround, top: int, rows: int, band: Pixels, at: int, pitch: int
) -> None:
    """Paint rows into a band. Most rows are the same as the one above, and are copied."""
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
