"""Paints the mine's ground: strata of rock, and the seams that glow in it."""

from typing import NamedTuple

import numpy as np

from game.kernels import Ints, fetch_and_add, inlined, kernel
from game.render.art.pictures import Pixels
from game.render.pixels.sharing import share
from game.render.pixels.vectors import LANES, glow
from game.render.scene.strata import GRID_INK, HEIGHTS, SEAM_INKS, Corners, Grid, Tables, strata_of
from game.render.scene.underground import PAINT_SEAM, Rock
from game.render.software.blitter import Canvas
from game.render.view.projection import Projection


class _Words(NamedTuple):
    """The `Tables`, with all that one height or one depth gives in one word."""

    rock: Pixels
    veined_rock: Ints
    glows: Ints


class RockPainter:
    def __init__(self) -> None:
        self._pixels = np.empty(0, np.uint32)
        self._words: tuple[Tables, _Words] | None = None

    def paint(self, projection: Projection, rock: Rock, parallel: bool = False) -> Canvas:
        """The next call draws over the canvas that this one returns."""
        corners, tables, grid, width, height, x, y = strata_of(projection, rock, parallel)
        if not self._words or self._words[0] is not tables:
            veins, glows, veined = (table.astype(np.uint32) for table in tables[1:])
            self._words = (
                tables,
                _Words(tables.rock, tables.rock | veins << 24, glows | veined << 8),
            )
        words, pitch = self._words[1], width + LANES
        if len(self._pixels) < pitch * height:
            self._pixels = np.empty(pitch * height * 9 // 8, np.uint32)
        lines = self._pixels[: pitch * height].reshape(height, pitch)
        share(lambda rows, _: _paint(corners, words, grid, lines, rows), lines.size, parallel)
        return Canvas(self._pixels, pitch, width, height, x, y)


@kernel
def _paint(corners: Corners, words: _Words, grid: Grid, lines: Pixels, claimed: Ints) -> None:
    """Each line has `LANES` pixels to spare."""
    shift = corners.shift
    while True:
        row = fetch_and_add(claimed, 1)
        if row >= len(lines) >> shift:
            return
        cells = lines[row << shift : row + 1 << shift]
        for column in range(corners.seams.shape[1] - 1):
            # A cell's few rows and columns unroll once their number is a constant.
            if shift == 2:
                _paint_cell(corners, words, row, column, 2, cells)
            elif shift == 3:
                _paint_cell(corners, words, row, column, 3, cells)
            else:
                _paint_cell(corners, words, row, column, shift, cells)
        for y in range(row << shift, row + 1 << shift):
            line = lines[y]
            for x in range(len(line) if grid.rows[y] else 0):
                line[x] = _mixed(line[x], GRID_INK, grid.shade)
            for x in grid.columns[: 0 if grid.rows[y] else len(line)]:
                line[np.uint64(x)] = _mixed(line[np.uint64(x)], GRID_INK, grid.shade)


@inlined
def _paint_cell(
    corners: Corners, words: _Words, row: int, column: int, shift: int, lines: Pixels
) -> None:
    """A seam's vectors may run on into the next cell, which is painted later."""
    seam = max(corners.seams[row, column], corners.seams[row + 1, column + 1])
    height, rise, sinks, tilts = _blend(corners.heights, row, column, shift)
    left, side, bits, last = column << shift, 1 << shift, 2 * shift, HEIGHTS - 1
    if not seam:
        for y in range(side):
            for x in range(side):
                place = np.uint64(height + rise * x >> bits & last)
                lines[np.uint64(y), np.uint64(left + x)] = words.rock[place]
            height, rise = height + sinks, rise + tilts
        return
    depth, slope, deepens, steepens = _blend(corners.depths, row, column, shift)
    rocks, glows, ink = words.veined_rock, words.glows[int(seam >= PAINT_SEAM)], SEAM_INKS[seam]
    for y in range(side):
        for x in range(0, side, LANES):
            at, high, deep = y * lines.shape[1] + left + x, height + rise * x, depth + slope * x
            glow(lines, at, bits, rocks, last, high, rise, glows, len(glows) - 1, deep, slope, ink)
        height, rise, depth, slope = height + sinks, rise + tilts, depth + deepens, slope + steepens


@inlined
def _blend(values: Ints, row: int, column: int, shift: int) -> tuple[int, int, int, int]:
    """A value at a cell's corner and its step along a row, then the step of each to the next row.

    All have 2 × `shift` further bits.
    """
    top, left, one = np.uint64(row), np.uint64(column), np.uint64(1)
    corner, below = values[top, left], values[top + one, left]
    along, under = values[top, left + one] - corner, values[top + one, left + one] - below
    return corner << 2 * shift, along << shift, below - corner << shift, under - along


@inlined
def _mixed(first: int, second: int, by: int) -> int:
    """`by` is out of 256."""
    a, b, more, less = np.int64(first), np.int64(second), np.int64(by), 256 - np.int64(by)
    ends = (a & 0xFF00FF) * less + (b & 0xFF00FF) * more >> 8 & 0xFF00FF
    return int(ends | (a & 0xFF00) * less + (b & 0xFF00) * more >> 8 & 0xFF00)
