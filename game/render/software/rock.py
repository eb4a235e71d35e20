"""Paints the mine's ground: strata of rock, and the seams that glow in it."""

import numpy as np

from game.kernels import Ints, fetch_and_add, inlined, kernel
from game.render.art.pictures import Pixels
from game.render.pixels.sharing import share
from game.render.scene.strata import GRID_INK, HEIGHTS, SEAM_INKS, Corners, Grid, Tables, strata_of
from game.render.scene.underground import PAINT_SEAM, Rock
from game.render.software.blitter import Canvas
from game.render.view.projection import Projection


class RockPainter:
    def __init__(self) -> None:
        self._pixels = np.empty(0, np.uint32)

    def paint(self, projection: Projection, rock: Rock, parallel: bool = False) -> Canvas:
        """The next call draws over the canvas that this one returns."""
        corners, tables, grid, width, height, x, y = strata_of(projection, rock, parallel)
        if len(self._pixels) < width * height:
            self._pixels = np.empty(width * height, np.uint32)
        pixels = self._pixels[: width * height]
        share(lambda rows, _: _paint(corners, tables, grid, pixels, rows), len(pixels), parallel)
        return Canvas(pixels, width, width, height, x, y)


@kernel
def _paint(corners: Corners, tables: Tables, grid: Grid, pixels: Pixels, claimed: Ints) -> None:
    shift, width = corners.shift, len(pixels) // len(grid.rows)
    while True:
        row = fetch_and_add(claimed, 1)
        if row >= len(grid.rows) >> shift:
            return
        for part in range(1 << shift):
            y = (row << shift) + part
            line = pixels[y * width :]
            _paint_line(corners, tables, row, part, line)
            for x in range(width if grid.rows[y] else 0):
                line[x] = _mixed(line[x], GRID_INK, grid.shade)
            for x in grid.columns[: 0 if grid.rows[y] else width]:
                line[x] = _mixed(line[x], GRID_INK, grid.shade)


@inlined
def _paint_line(corners: Corners, tables: Tables, row: int, part: int, line: Pixels) -> None:
    shift, seams, rock = corners.shift, corners.seams, tables.rock
    for column in range(seams.shape[1] - 1):
        height, rise = _blend(corners.heights, row, column, part, shift)
        seam = max(seams[row, column], seams[row + 1, column + 1])
        if not seam:
            for x in range(column << shift, column + 1 << shift):
                line[np.uint64(x)] = rock[np.uint64(height >> 2 * shift & HEIGHTS - 1)]
                height += rise
            continue
        depth, slope = _blend(corners.depths, row, column, part, shift)
        is_paint, ink = np.uint64(seam >= PAINT_SEAM), SEAM_INKS[seam]
        for x in range(column << shift, column + 1 << shift):
            at, deep = np.uint64(height >> 2 * shift & HEIGHTS - 1), np.uint64(depth >> 2 * shift)
            vein = np.int64(tables.veined[is_paint, deep]) * tables.veins[at] >> 8
            line[np.uint64(x)] = _mixed(rock[at], ink, tables.glow[is_paint, deep] + vein)
            height, depth = height + rise, depth + slope


@inlined
def _blend(values: Ints, row: int, column: int, part: int, shift: int) -> tuple[int, int]:
    """A value at the start of a cell's row, and its step. Both have 2 × `shift` further bits."""
    rest = (1 << shift) - part
    first = values[row, column] * rest + values[row + 1, column] * part
    last = values[row, column + 1] * rest + values[row + 1, column + 1] * part
    return first << shift, last - first


@inlined
def _mixed(first: int, second: int, by: int) -> int:
    """`by` is out of 256."""
    a, b, more, less = np.int64(first), np.int64(second), np.int64(by), 256 - np.int64(by)
    ends = (a & 0xFF00FF) * less + (b & 0xFF00FF) * more >> 8 & 0xFF00FF
    return int(ends | (a & 0xFF00) * less + (b & 0xFF00) * more >> 8 & 0xFF00)
