"""Surveys the mine's ground: strata of rock, and the seams that glow in it.

Two numbers are worked out at the corners of cells a few pixels wide: the *height* in the strata,
and the *depth* in a seam. Each pixel blends them and looks its colour up, so edges are sharp at any
zoom. The cells keep their places on the plane, so strips that are painted apart fit together.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from game.catalog.kind import BLOCK
from game.kernels import Ints, fetch_and_add, inlined, kernel
from game.render.art.pictures import Pixels
from game.render.art.seam_signs import GLOWS
from game.render.pixels.sharing import share
from game.render.pixels.vectors import ONE
from game.render.scene.ground import GRID_FADES, Inks
from game.render.scene.octaves import Octave
from game.render.scene.underground import Rock
from game.render.view.projection import Projection

_STRATA = np.array([0.0, 0.5, 0.2, 0.75, 1.0, 0.55, 0.8, 0.3])
"""How pale each stratum is. They repeat."""
_DARK, _PALE, _CRACK = (19, 16, 24), (38, 31, 43), (9, 7, 12)
HEIGHTS, DEPTHS = 1 << 14, 1 << 12
_RELIEF = np.array([(520, 26), (130, 7), (34, 1.7), (9, 0.4), (2.5, 0.09)])
"""The width of each size of facet in tiles, and its height in strata."""
_TURN = 0.8, 0.6
"""Each size of facet is turned further by this cosine and sine."""
_SLOPE = 0.012, 0.03
"""The strata rise so much for each tile east and south."""
_FINE = 1 << 30
"""The facets' heights are added up in these parts of a stratum."""
_STRATUM_TILES = 17
"""A stratum is about so wide."""
_SHORE, _SHORE_SLOPE = 0.42, 0.9 / BLOCK
"""The depth at a seam's edge, and about how fast it grows there for each tile."""
SEAM_INKS = np.array([0, *(r << 16 | g << 8 | b for r, g, b in GLOWS * 2)], np.uint32)
GRID_INK = 0xB8A8D0


class Tables(NamedTuple):
    rock: Pixels
    veins: Inks
    """These two are by height."""
    glow: Inks
    veined: Inks
    """[whether it is paint, depth]: how much of the seam's colour shows, and of its veins."""


class _Ground(NamedTuple):
    seams: Inks
    left: int
    top: int
    """The first block of `seams`."""
    seed: int
    size: float
    """Pixels a tile."""


class Corners(NamedTuple):
    heights: Ints
    depths: Ints
    seams: Inks
    """Each is by row and column."""
    left: int
    top: int
    """The first one's pixel, on the plane."""
    shift: int
    """A cell is 1 << shift pixels wide."""


class Grid(NamedTuple):
    columns: Ints
    """The pixels that have a line down them."""
    rows: np.ndarray
    """For each row of pixels, whether it has one."""
    shade: int


class Strata(NamedTuple):
    """The rock under a picture, in whole cells."""

    corners: Corners
    tables: Tables
    grid: Grid
    width: int
    height: int
    x: int
    y: int
    """The picture's corner lies so far into the cells, in pixels."""


def strata_of(projection: Projection, rock: Rock, parallel: bool, surveys: bool = True) -> Strata:
    """A back end that works the corners out by itself, from `facets_of`, needs no survey."""
    size, screen = projection.tile_size, projection.snapped().on_plane()
    shift = 4 if size >= 6 else 3 if size >= 0.4 else 2 if size >= 0.12 else 0
    left, top = (edge >> shift << shift for edge in screen[:2])
    columns, rows = (screen.right - left >> shift) + 2, (screen.bottom - top >> shift) + 2
    width, height = columns - 1 << shift, rows - 1 << shift
    heights, depths = np.empty((2, rows, columns), np.int64)
    corners = Corners(heights, depths, np.empty((rows, columns), np.uint8), left, top, shift)
    (cells, area, _), (faint, full) = rock.seams, GRID_FADES
    ground = _Ground(cells, area.left, area.top, rock.seed % 2**31, size)
    shade = round(rock.block_shade / 3 * min(max((size * BLOCK - faint) / (full - faint), 0), 1))
    across, down = _lines(projection.zoom, left, width), _lines(projection.zoom, top, height)
    grid = Grid(np.flatnonzero(across), down, shade)
    tables = _tables(2 ** (round(2 * math.log2(size)) / 2))  # a few serve every zoom
    if surveys:
        share(lambda claimed, _: _survey(corners, ground, claimed), width * height, parallel)
    return Strata(corners, tables, grid, width, height, screen.left - left, screen.top - top)


class Facets(NamedTuple):
    """What `_survey` adds up, from the first corner on."""

    octaves: list[Octave]
    base: int
    """The first corner's height on the strata's slope, less whole repeats of them."""
    slope: tuple[float, float, float]
    """What is left of that height, and its growth for a column and for a row."""
    block: tuple[int, int]
    """The first corner's block, in the map of seams."""
    within: tuple[float, float, float]
    """Where it lies in that block, and the width of a cell in blocks."""


def facets_of(corners: Corners, rock: Rock, size: float) -> Facets:
    def skewed(point: complex) -> complex:
        return point + point.imag / 2

    first, side = complex(corners.left + 0.5, corners.top + 0.5) / size, (1 << corners.shift) / size
    entries, octaves = HEIGHTS / len(_STRATA), []
    for octave, (tiles, strata) in enumerate(_RELIEF.tolist()):
        if tiles * size > 2 << corners.shift:
            turn = complex(*_TURN) ** octave / tiles
            at, across, down = (skewed(point * turn) for point in (first, side, side * 1j))
            octaves.append(Octave.of(at, across, down, strata * entries, rock.seed % 2**31))
    height = (_SLOPE[0] * first.real + _SLOPE[1] * first.imag) * entries
    # Heights are rounded towards zero, so a large one must keep its sign.
    base = math.floor(height)
    near = base if abs(base) < 2**26 else base % HEIGHTS + (2**26 if base > 0 else -(2**26))
    (column, east), (row, south) = (divmod(part / BLOCK, 1) for part in (first.real, first.imag))
    return Facets(
        octaves,
        near,
        (height - base, _SLOPE[0] * side * entries, _SLOPE[1] * side * entries),
        (int(column) - rock.seams.area.left, int(row) - rock.seams.area.top),
        (east, south, side / BLOCK),
    )


def _lines(zoom: int, first: int, count: int) -> np.ndarray:
    return np.diff((np.arange(first, first + count + 1) * ONE - 1) // (zoom * BLOCK)) > 0


def _ramp(values: np.ndarray) -> np.ndarray:
    return np.asarray(np.clip(values, 0, 1))


@lru_cache(maxsize=32)
def _tables(size: float) -> Tables:
    """Strata fade into their mean as they become too narrow to draw."""
    height, pixels = np.arange(HEIGHTS) * len(_STRATA) / HEIGHTS, size * _STRATUM_TILES
    strength = min(max((pixels - 4) / 14, 0), 1)
    swell = 0.5 - 0.4 * min(pixels / 4, 1) * np.cos(height * 2 * math.pi / len(_STRATA))
    within, apart = height % 1, np.abs((height + 0.5) % 1 - 0.5) * pixels
    ledge = 0.3 * (1 - within) ** 3 - 0.25 * within**6
    paleness = swell + strength * (_STRATA[height.astype(int)] + ledge - swell)
    crack = strength * _ramp(1.1 + 0.05 * size - apart)
    rock = _DARK + paleness[:, None] * np.subtract(_PALE, _DARK)
    rock += 0.8 * crack[:, None] * (_CRACK - rock)
    veins = 0.9 * crack + strength * 0.3 * (1 - within) ** 4 + 0.2 * _ramp(paleness)

    depth = np.arange(DEPTHS + 1) / DEPTHS
    inland = (depth - _SHORE) / _SHORE_SLOPE * size
    inside, rim = _ramp(inland + 0.5), _ramp(0.9 + 0.14 * size - abs(inland))
    halo = 0.2 * _ramp(depth / _SHORE) ** 2.5
    shallows = _ramp((1 - depth) / (1 - _SHORE)) ** 3
    fills = np.array([0.1 + 0.22 * shallows, 0.24 + 0.2 * shallows])
    glow = np.maximum(halo + inside * (fills - halo), 0.85 * rim)
    veined = np.outer([0.3, 0.06], inside * (1 - rim))
    packed = np.rint(rock).astype(np.uint32) @ np.array([1 << 16, 1 << 8, 1], np.uint32)
    veins, glow, veined = (np.rint(_ramp(a) * 255).astype(np.uint8) for a in (veins, glow, veined))
    return Tables(packed, veins, glow, veined)


@kernel
def _survey(corners: Corners, ground: _Ground, claimed: Ints) -> None:
    seed, size = ground.seed, ground.size
    while True:
        row = fetch_and_add(claimed, 1)
        if row >= corners.heights.shape[0]:
            return
        heights, y = corners.heights[row], (corners.top + (row << corners.shift) + 0.5) / size
        heights[:], cos, sin = 0, 1.0, 0.0
        for octave in range(len(_RELIEF)):
            width, rise = _RELIEF[octave, 0], _RELIEF[octave, 1] * _FINE
            if width * size > 2 << corners.shift:
                _add_facets(corners, heights, y * size, (cos, sin), width * size, rise, seed)
            cos, sin = _TURN[0] * cos - _TURN[1] * sin, _TURN[1] * cos + _TURN[0] * sin
        for column in range(len(heights)):
            x = (corners.left + (column << corners.shift) + 0.5) / size
            height = _SLOPE[1] * y + _SLOPE[0] * x + heights[column] * (1 / _FINE)
            heights[column] = int(height * (HEIGHTS / len(_STRATA)))
            depth, seam = _depth(ground, x * (1 / BLOCK), y * (1 / BLOCK))
            corners.depths[row, column], corners.seams[row, column] = int(depth * DEPTHS), seam


@inlined
def _add_facets(
    corners: Corners,
    heights: Ints,
    y: float,
    turn: tuple[float, float],
    width: float,
    rise: float,
    seed: int,
) -> None:
    """Add noise that is flat over triangles, which makes the strata angular. Lengths are pixels."""
    cos, sin, square = turn[0] / width, turn[1] / width, (math.nan, math.nan)
    first = upper = lower = last = 0.0
    for at in range(len(heights)):
        x = corners.left + (at << corners.shift) + 0.5
        v = sin * x + cos * y
        u = cos * x - sin * y + v / 2
        # Most corners lie in the same pair of triangles as the one before.
        if (np.floor(u), np.floor(v)) != square:
            square = np.floor(u), np.floor(v)
            column, row = int(square[0]), int(square[1])
            first, upper = _roll(column, row, seed), _roll(column + 1, row, seed)
            lower, last = _roll(column, row + 1, seed), _roll(column + 1, row + 1, seed)
        east, south = u - square[0], v - square[1]
        between = upper if east > south else lower
        facet = first + (between - first) * max(east, south) + (last - between) * min(east, south)
        heights[at] += int(rise * (facet - 0.5))


@inlined
def _roll(x: int, y: int, seed: int) -> float:
    bits = (x * 0x2545F491 + y * 0x1B873593 + seed) & 0xFFFFFFFF
    bits = (bits ^ bits >> 15) * 0x2C1B3C6D & 0xFFFFFFFF
    return ((bits ^ bits >> 13) * 0x297A2D39 >> 16 & 0xFFFF) * (1 / 0xFFFF)


@inlined
def _depth(ground: _Ground, x: float, y: float) -> tuple[float, int]:
    """The blocks round a point are blurred, and the heaviest says which seam it is."""
    # The map's corner is taken from whole blocks only, so that it cannot change any rounding.
    column, row = math.floor(x) - ground.left, math.floor(y) - ground.top
    seams, east, south = ground.seams, x - np.floor(x), y - np.floor(y)
    depth, heaviest, seam = 0.0, 0.0, 0
    if 1 <= row < seams.shape[0] - 1 and 1 <= column < seams.shape[1] - 1:
        around = 0
        for near in range(9):
            around |= seams[np.uint64(row + near // 3 - 1), np.uint64(column + near % 3 - 1)]
        if not around:
            return 0.0, 0
        for dy in range(-1, 2):
            for dx in range(-1, 2):
                found = seams[np.uint64(row + dy), np.uint64(column + dx)] + 0
                weight = _weight(east, dx) * _weight(south, dy) * (found > 0)
                depth, seam = depth + weight, found if weight > heaviest else seam
                heaviest = max(heaviest, weight)
    return min(depth, 1.0), seam


@inlined
def _weight(within: float, step: int) -> float:
    """A quadratic B-spline."""
    if step:
        return (within if step > 0 else 1 - within) ** 2 / 2
    return 0.75 - (within - 0.5) ** 2
